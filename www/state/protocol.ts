/** Turns settings into the package's options, as far as the network in hand allows. */

import type {
	Candidates,
	EvaluateOptions,
	Method,
	MethodId,
	MethodInfo,
	ScoreOptions,
	Summary,
} from "linkcast";
import type { Profile } from "./dataset.js";
import { catalogue, nextCatalogue } from "./engine.js";
import { settings } from "./settings.js";

export const idOf = (method: Method): MethodId =>
	typeof method === "string" ? method : method.id;
export const infoOf = (method: Method): MethodInfo | undefined =>
	[...catalogue.value, ...nextCatalogue.value].find(
		(info) => info.id === idOf(method),
	);

/** A method's name, with any parameters that were set. */
export function nameOf(method: Method): string {
	const parameters =
		typeof method === "string"
			? []
			: Object.entries(method).filter(([name]) => name !== "id");
	const name = infoOf(method)?.name ?? idOf(method);
	return parameters.length
		? `${name} (${parameters.map((entry) => entry.join(" ")).join(", ")})`
		: name;
}

/** Why a method cannot be used on a network, if it cannot. */
export function obstacle(id: string, summary: Profile): string | undefined {
	return summary.unsuited.find((method) => method.id === id)?.reason;
}

function suits(method: Method, summary: Profile): boolean {
	// A blend suits wherever its index does.
	const ids =
		typeof method !== "string" && "index" in method && method.index
			? ["synchrony", method.index]
			: [idOf(method)];
	return ids.every((id) => !obstacle(id, summary));
}

/** A method that was chosen for an earlier network gives way to `auto` if it does not suit this one. */
export const usable = (method: Method, summary: Profile): Method =>
	suits(method, summary) ? method : "auto";

/** The shares of the events that a time cut may hide, as a slider's range. */
export const FUTURE_RANGE = { min: 0.02, max: 0.8, step: 0.01 };

export const asksFuture = (summary: Summary): boolean =>
	settings.value.question === "next" && summary.time !== undefined;

export const asksEvent = (summary: Summary): boolean =>
	settings.value.question === "event" && summary.time !== undefined;

export function candidatesFor(summary: Summary): Candidates {
	const { candidates } = settings.value;
	return (candidates === "all" && !asksFuture(summary)) ||
		(candidates === "two-hop" && summary.bipartite)
		? "unlinked"
		: candidates;
}

export function comparedMethods(summary: Profile): Method[] {
	const chosen = settings.value.methods.filter((method) =>
		suits(method, summary),
	);
	if (chosen.length) return chosen;
	return [
		"auto",
		...(candidatesFor(summary) === "all"
			? summary.rivalsForRepeated
			: summary.rivals),
	];
}

/** The split and candidates of the current question, for one run. */
export function oneSplit(
	summary: Summary,
): Required<Pick<EvaluateOptions, "split" | "candidates" | "seed">> {
	const { hidden, future, seed } = settings.value;
	const split = asksFuture(summary)
		? ({ kind: "time", fraction: future } as const)
		: ({ kind: "random", fraction: hidden } as const);
	return { split, candidates: candidatesFor(summary), seed };
}

export function oneEvaluation(summary: Summary): EvaluateOptions {
	return {
		...oneSplit(summary),
		...(settings.value.knownActivity && summary.time
			? { knownActivity: true }
			: {}),
	};
}

/** The length of each node's list, where nodes are judged one by one. */
export const LIST_LENGTH = 10;

export function fullEvaluation(summary: Summary): EvaluateOptions {
	const { repeats, cuts, hardNegatives, perNode } = settings.value;
	const options = oneEvaluation(summary);
	if (options.split?.kind === "random")
		options.split = { ...options.split, repeats };
	if (options.split?.kind === "time" && cuts > 1)
		options.split = { ...options.split, cuts };
	if (hardNegatives) options.negatives = "hard";
	if (perNode) options.perNode = { k: LIST_LENGTH };
	return options;
}

/** Options for scoring the whole network. A learned method is told which question it is for. */
export function scoring(
	method: Method,
	summary: Summary,
): Required<Omit<ScoreOptions, "model" | "type" | "side">> {
	const asked = summary.time && !asksFuture(summary) && infoOf(method)?.learned;
	const told = asked
		? ({
				forecast: false,
				...(typeof method === "string" ? { id: method } : method),
			} as Method)
		: method;
	return {
		method: told,
		candidates: candidatesFor(summary),
		seed: settings.value.seed,
	};
}
