/** The closer looks below the table: the α sweep, LSDN's stages and what `auto` learned. */

import type { Fit, Method, MethodResult, MethodSettings } from "linkcast";
import type { JSX } from "preact";
import { GROUP_COLOURS, groupLegend } from "../../charts/colours.js";
import { AlphaChart, alphaOf, BarChart, bestOf } from "../../charts/results.js";
import {
	ClassBalance,
	Confusion,
	Correlations,
	Loss,
	Merits,
} from "../../charts/stages.js";
import { fixed, percent } from "../../format.js";
import { Select, Slider } from "../../parts/controls.js";
import { Message, Notes, Outcome } from "../../parts/job.js";
import type { Dataset } from "../../state/dataset.js";
import { type Job, pool, useJob } from "../../state/engine.js";
import type { Settings } from "../../state/link.js";
import {
	comparedMethods,
	idOf,
	infoOf,
	nameOf,
	oneEvaluation,
} from "../../state/protocol.js";
import { settings, slide, update } from "../../state/settings.js";

type Blend = Extract<MethodSettings, { id: "lstv" }>;

/** The method as it is set up for the comparison, if it is there. */
const asCompared = (data: Dataset, id: "lsdn" | "auto"): Method =>
	comparedMethods(data.summary).find((method) => idOf(method) === id) ?? id;

function useRun(
	data: Dataset,
	method: Method,
): Job<(MethodResult & { beatsChance: boolean }) | undefined> {
	const options = { ...oneEvaluation(data.summary), methods: [method] };
	return useJob(["run", data.key, options], async (controls) => {
		const report = await data.network.evaluate({ ...options, ...controls });
		const [result] = report.results;
		const { beatsChance } = await pool.compare(report);
		return result && { ...result, beatsChance: beatsChance[0] === true };
	});
}

const BLENDS: string[] = ["lstv", "lstdv", "lsthv"];

export function AlphaPanel({ data }: { data: Dataset }): JSX.Element {
	const { bipartite } = data.summary;
	const methods = comparedMethods(data.summary);
	const place = methods.findIndex((method) => BLENDS.includes(idOf(method)));
	const method = methods[place] ?? "lstv";
	const compared = (
		typeof method === "string" ? { id: method } : method
	) as Blend;
	const { alpha = settings.value.alpha, ...rest } = compared;
	const index = bipartite ? "pa" : (compared.index ?? settings.value.index);
	const blend = { ...rest, index } as Blend;
	/** What the compared blend sets for itself is changed there, so that the two agree. */
	const changed = (
		name: "alpha" | "index",
		value: number | string,
	): Partial<Settings> =>
		compared[name] === undefined
			? { [name]: value }
			: { methods: methods.with(place, { ...compared, [name]: value }) };
	const options = { ...oneEvaluation(data.summary), methods: [blend] };
	const sweep = useJob(["sweep", data.key, options], (controls) =>
		data.network.sweepAlpha({ ...options, ...controls }),
	);
	const chosen = useRun(data, { ...blend, alpha }).value;
	const accepts = infoOf("lstv")?.parameters.find(
		(parameter) => parameter.name === "index",
	)?.accepts;
	const indices = accepts?.type === "choice" ? accepts.choices : [];
	return (
		<>
			<div class="row">
				<Slider
					label="α, synchrony's share"
					min={0}
					max={1}
					step={0.01}
					value={alpha}
					shown={alpha.toFixed(2)}
					onChange={(alpha) => slide(changed("alpha", alpha))}
				/>
				<Select
					label="Blended with"
					value={index}
					onChange={(index) => update(changed("index", index))}
					choices={indices.map(
						(id) =>
							[id, nameOf(id as Method), bipartite && id !== "pa"] as const,
					)}
				/>
			</div>
			<Outcome job={sweep} doing="Sweeping α">
				{({ results }) => (
					<>
						<p role="status">
							{chosen &&
								`At α = ${alphaOf(chosen).toFixed(2)} the AUC is ${fixed(chosen.auc)} and the ranking score ${fixed(chosen.rankingScore)}. `}
							For {nameOf(blend)}, the best AUC on this split,{" "}
							{fixed(bestOf(results).auc)}, is at α = {alphaOf(bestOf(results))}
							.
						</p>
						<AlphaChart sweep={results} chosen={chosen} />
					</>
				)}
			</Outcome>
		</>
	);
}

export function LsdnPanel({ data }: { data: Dataset }): JSX.Element {
	return (
		<Outcome job={useRun(data, asCompared(data, "lsdn"))} doing="Training LSDN">
			{(result) =>
				result?.fit &&
				result.classification && (
					<>
						<p>
							Of {result.fit.features.length} features, LSDN kept{" "}
							<strong>{result.fit.chosen.join(", ")}</strong>. Its AUC on this
							split is {fixed(result.auc)}.
						</p>
						<div class="columns">
							{result.fit.selection && <Correlations fit={result.fit} />}
							{result.fit.selection && <Merits fit={result.fit} />}
							<ClassBalance fit={result.fit} />
							{result.fit.loss.length > 0 && <Loss fit={result.fit} />}
							<Confusion
								title="At the true class ratio"
								decisions={result.classification.trueRatio}
							/>
							<Confusion
								title="On a balanced test set"
								decisions={result.classification.balanced}
							/>
						</div>
					</>
				)
			}
		</Outcome>
	);
}

/** A group that has this share of the evidence drives the network. */
const MOST = 2 / 3;

function driver({ features }: Fit): string {
	const shares = new Map<string, number>();
	for (const { group, importance = 0 } of features)
		shares.set(group, (shares.get(group) ?? 0) + importance);
	const ranked = [...shares].sort((a, b) => b[1] - a[1]);
	const [leader = "", share = 0] = ranked[0] ?? [];
	if (ranked.length === 1)
		return "Without time stamps or attributes, structure is all there is to learn from.";
	const verdict =
		share < MOST
			? "No one thing decides here"
			: `What drives this network is ${leader}`;
	return `${verdict}. Of what sets links apart: ${ranked.map(([group, own]) => `${group} ${percent(own)}`).join(", ")}.`;
}

function Importances({
	fit,
	useful,
}: {
	fit: Fit;
	useful: boolean;
}): JSX.Element {
	if (!fit.trained)
		return (
			<Message kind="hint">
				{fit.notes[0]?.message} Try a larger network.
			</Message>
		);
	const bars = fit.features.map(({ description, group, importance = 0 }) => ({
		label: description,
		value: importance,
		colour: GROUP_COLOURS[group],
	}));

	return (
		<>
			<p>
				{useful
					? driver(fit)
					: "Auto does no better than chance here, so what it leans on below is noise."}
			</p>
			<Notes notes={fit.notes} />
			<BarChart
				title="What matters most"
				axis="Share of the model's evidence"
				legend={groupLegend(bars)}
				shown={percent}
				bars={bars.sort((a, b) => b.value - a.value).slice(0, 10)}
			/>
		</>
	);
}

export function AutoPanel({ data }: { data: Dataset }): JSX.Element {
	return (
		<Outcome job={useRun(data, asCompared(data, "auto"))} doing="Training auto">
			{(result) =>
				result?.fit && (
					<Importances fit={result.fit} useful={result.beatsChance} />
				)
			}
		</Outcome>
	);
}
