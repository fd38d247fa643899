/** The lessons' sentences that state a result. Each is worded from the figures that it speaks of. */

import type { Decisions, Prediction } from "linkcast";
import { fixed, percent } from "../format.js";

/** Scores that differ by less than this share are equal but for rounding. */
const ROUNDING = 1e-9;

/** "AUC rises from 0.700 to 0.800", as far as the figures shown tell them apart. */
export function change(
	what: string,
	from: number,
	to: number,
	shown: (value: number) => string = fixed,
): string {
	if (shown(from) === shown(to)) return `${what} stays at ${shown(to)}`;
	return `${what} ${to > from ? "rises" : "falls"} from ${shown(from)} to ${shown(to)}`;
}

/** "0.800, ahead of Salton's 0.700" */
export function standing(own: number, rival: string, theirs: number): string {
	if (fixed(own) === fixed(theirs)) return `${fixed(own)}, level with ${rival}`;
	return `${fixed(own)}, ${own > theirs ? "ahead of" : "behind"} ${rival} at ${fixed(theirs)}`;
}

/** Every pair that has the best score, of a list that is best first. None if that score is 0. */
export function favourites(ranked: Prediction[]): Prediction[] {
	const best = ranked[0]?.score ?? 0;
	return ranked.filter(
		({ score }) => score > 0 && score >= best * (1 - ROUNDING),
	);
}

export const pairName = ({ source, target }: Prediction): string =>
	`${source}–${target}`;

/** `lists` has each index's favourites. */
export function agreement(lists: Prediction[][]): string {
	const names = lists.map((list) => list.map(pairName));
	if (names.every((list) => list.length === 0))
		return "Right now no index has a favourite.";
	const shared =
		names[0]?.filter((name) => names.every((list) => list.includes(name))) ??
		[];
	if (shared.length === 0)
		return "Right now the indices disagree: no pair is a favourite of them all.";
	return `Right now ${shared.join(" and ")} ${shared.length === 1 ? "is a favourite" : "are favourites"} of every index.`;
}

export interface Judged {
	auc: number;
	precision: number;
}

export function growth(small: Judged, large: Judged): string {
	return `${change("AUC", small.auc, large.auc)}, and ${change("precision", small.precision, large.precision, percent)}.`;
}

/** AUCs closer than this differ by no more than they do from split to split in the lessons. */
const SLIGHT = 0.01;

export function learningGain(
	learned: number,
	index: string,
	alone: number,
): string {
	const gain = learned - alone;
	let verdict =
		"So here learning adds next to nothing to picking the right index.";
	if (gain > SLIGHT)
		verdict = "So here learning adds something that no single index has.";
	if (gain < -SLIGHT) verdict = "So here the right index alone beats learning.";
	return `On links it has never seen, LSDN has an AUC of ${fixed(learned)}. The best of its indices, ${index}, has ${fixed(alone)} by itself. ${verdict}`;
}

export function withoutBalancing(
	balanced: Decisions,
	plain: Decisions,
): string {
	const changes = [
		change("recall", balanced.recall, plain.recall, percent),
		change("accuracy", balanced.accuracy, plain.accuracy, percent),
		change("AUC", balanced.auc, plain.auc),
	];
	return `Without balancing, ${changes[0]}, ${changes[1]}, and ${changes[2]}.`;
}
