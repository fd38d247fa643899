/** Predict and Explain, for the next event. */

import {
	type Fit,
	type Prediction,
	type PredictNextOptions,
	toCsv,
} from "linkcast";
import type { JSX } from "preact";
import { percent } from "../../format.js";
import { CopyAsCode, callOf, SaveButton } from "../../parts/export.js";
import { Card, Message, Notes, Outcome } from "../../parts/job.js";
import { NodeSearch } from "../../parts/node-search.js";
import { ReasonList } from "../../parts/reasons.js";
import { capital, nounOf, titled } from "../../sides.js";
import type { Dataset } from "../../state/dataset.js";
import { finished, type Job, useJob } from "../../state/engine.js";
import { fitOf, withModel } from "../../state/fits.js";
import { settings, slide, update } from "../../state/settings.js";
import { Filters, filterOptions } from "../predict/filters.js";
import { Destinations, useNextReport } from "./parts.js";
import { Replay } from "./replay.js";

const LIST_LENGTH = 10;
const ALL_REASONS = 6;

/** The node that was chosen or, until then, the best linked of those that can act. */
function useActor(
	{ key, network }: Dataset,
	chosen: string,
): string | undefined {
	const [link] =
		useJob(["actor", key], (controls) =>
			network.predict({ method: "pa", candidates: "all", top: 1, ...controls }),
		).value ?? [];
	return chosen || link?.source;
}

function useDestinations(
	data: Dataset,
	options: PredictNextOptions | undefined,
): Job<{ list: Prediction[]; fit: Fit } | undefined> {
	return useJob(["next", data.key, options], async (controls) => {
		if (!options) return undefined;
		const fit = await fitOf(
			data,
			{ method: "next", seed: options.seed },
			controls,
		);
		return {
			list: await data.network.predictNext({
				...withModel(options, fit),
				signal: controls.signal,
			}),
			fit,
		};
	});
}

function ReplayCard({ data }: { data: Dataset }): JSX.Element {
	const { future, seed, step } = settings.value;
	const job = useNextReport(data, {
		methods: ["next", "recency"],
		fraction: future,
		seed,
	});
	const span = data.summary.time;
	return (
		<Card title="Replay">
			<p class="muted">
				The latest {percent(future)} of the events, each ranked from what came
				before it by a model that was trained on none of them.
			</p>
			<Outcome job={job} doing="Training on the past">
				{(report) =>
					span && (
						<Replay
							stream={data}
							span={span}
							report={report}
							step={step}
							onStep={(step) => slide({ step })}
						/>
					)
				}
			</Outcome>
		</Card>
	);
}

export function NextPredict({ data }: { data: Dataset }): JSX.Element {
	const { node: chosen, side, seed } = settings.value;
	const node = useActor(data, side === "source" ? chosen : "");
	const options =
		node === undefined
			? undefined
			: {
					node,
					...(side === "source" && filterOptions()),
					top: LIST_LENGTH,
					reasons: 2,
					seed,
				};
	const job = useDestinations(data, options);
	const done = finished(job);
	const tools = (
		<>
			<SaveButton
				file="next.csv"
				of="the predictions"
				content={done && (() => toCsv(done.list))}
			/>
			<SaveButton
				file="model.json"
				of="what was learned"
				kind="Model"
				content={done?.fit.model && (() => JSON.stringify(done.fit.model))}
			/>
			<CopyAsCode
				source={data.source}
				result={callOf("predictNext", options ?? {})}
			/>
		</>
	);
	return (
		<div class="cards with-list">
			<Card
				title={`Next for ${titled(data.summary, "source", node ?? "…")}`}
				tools={tools}
			>
				<div class="row">
					<NodeSearch
						data={data}
						label="Who acts now"
						side="source"
						value={node ?? ""}
						onChange={(node) => update({ node, side: "source" })}
					/>
				</div>
				<Filters data={data} side="target" />
				<Outcome job={job} doing="Ranking destinations">
					{(value) =>
						value && (
							<>
								<Notes notes={value.fit.notes} />
								<p class="muted">{value.fit.assumption}</p>
								<Destinations
									title="Likeliest destinations"
									list={value.list}
									chances={value.fit.trained}
								/>
							</>
						)
					}
				</Outcome>
			</Card>
			<ReplayCard data={data} />
		</div>
	);
}

export function NextExplain({ data }: { data: Dataset }): JSX.Element {
	const { pair, seed } = settings.value;
	const node = useActor(data, pair[0] ?? "");
	const target = pair[1] ?? "";
	const job = useDestinations(
		data,
		node === undefined
			? undefined
			: {
					node,
					...(target && { among: [target] }),
					top: 1,
					reasons: ALL_REASONS,
					seed,
				},
	);
	const { list: [best] = [], fit } = job.value ?? {};
	const label = data.summary.bipartite
		? capital(nounOf(data.summary, "target"))
		: "With whom";
	return (
		<Card title="Why this destination">
			<div class="row">
				<NodeSearch
					data={data}
					label="Who acts now"
					side="source"
					value={node ?? ""}
					onChange={(name) => update({ pair: [name, target] })}
				/>
				<NodeSearch
					data={data}
					label={label}
					side="target"
					value={target || (best?.target ?? "")}
					onChange={(name) => update({ pair: [node ?? "", name] })}
				/>
			</div>
			<Outcome job={job} doing="Scoring the pair">
				{() =>
					best ? (
						<div class="plain">
							<p class="verdict" role="status">
								If <bdi>{best.source}</bdi> acts now, <bdi>{best.target}</bdi>{" "}
								has {fit?.trained ? "a chance" : "a share"} of{" "}
								{percent(best.score)}.
							</p>
							<ReasonList reasons={best.reasons} />
						</div>
					) : (
						<Message kind="hint">Name two different nodes.</Message>
					)
				}
			</Outcome>
		</Card>
	);
}
