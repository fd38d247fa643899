import { type Note, type PredictOptions, toCsv, toJson } from "linkcast";
import type { JSX } from "preact";
import { brief, count, counted } from "../../format.js";
import { Link, Select, Switch } from "../../parts/controls.js";
import { Disclosure } from "../../parts/disclosure.js";
import { CopyAsCode, SaveButton } from "../../parts/export.js";
import { Card, Message, Outcome, Scroller } from "../../parts/job.js";
import { MethodForm, MethodSelect } from "../../parts/method-form.js";
import { NodeSearch } from "../../parts/node-search.js";
import type { Dataset } from "../../state/dataset.js";
import { finished, type JobControls, useJob } from "../../state/engine.js";
import {
	asksNext,
	idOf,
	oneSplit,
	scoring,
	usable,
} from "../../state/protocol.js";
import { settings, update } from "../../state/settings.js";
import { NetworkMap, type Ranking } from "./map.js";

async function rank(
	{ network }: Dataset,
	options: PredictOptions,
	controls: JobControls,
): Promise<Ranking & { notes: Note[] }> {
	const pairs = await network.predict({ ...options, ...controls });
	const { split, seed, method, candidates } = options;
	if (!split)
		return {
			pairs,
			notes: (await network.fit({ method, candidates, seed, ...controls }))
				.notes,
		};
	const { hidden, repeated } = await network.split({
		split,
		seed,
		observed: false,
		...controls,
	});
	const wanted = new Map(
		[...hidden, ...(candidates === "all" ? repeated : [])].map((pair) => [
			JSON.stringify(pair),
			pair,
		]),
	);
	const checked = pairs.map((pair) => ({
		...pair,
		found: wanted.delete(JSON.stringify([pair.source, pair.target])),
	}));
	return { pairs: checked, missed: [...wanted.values()], notes: [] };
}

function RankedList({
	ranking: { pairs, missed },
	directed,
}: {
	ranking: Ranking;
	directed: boolean;
}): JSX.Element {
	if (pairs.length === 0)
		return (
			<Message kind="hint">
				There is no pair left to rank: all are linked already. Try another node
				or network.
			</Message>
		);
	const best = pairs[0]?.score ?? 0;
	const found = pairs.filter((pair) => pair.found).length;
	return (
		<>
			{best === 0 && (
				<Message kind="hint">
					Every pair scores 0, so this order means nothing. Choose another
					method.
				</Message>
			)}
			{missed && (
				<p class="verdict" role="status">
					{count(found)} of these {count(pairs.length)} are among the{" "}
					{counted(found + missed.length, "hidden link")}.
				</p>
			)}
			<Scroller label="Predicted links">
				<table class="ranked">
					<thead>
						<tr>
							<th scope="col" class="number">
								#
							</th>
							<th scope="col">Pair (choose one to see why)</th>
							<th scope="col" class="number">
								Score
							</th>
						</tr>
					</thead>
					<tbody>
						{pairs.map(({ source, target, score, found }, at) => (
							<tr key={JSON.stringify([source, target])}>
								<td class="number muted">{at + 1}</td>
								<td>
									<Link
										to={{
											view: "explain",
											pair: [source, target],
											explainer: settings.value.method,
										}}
									>
										<bdi>{source}</bdi> {directed ? "→" : "–"}{" "}
										<bdi>{target}</bdi>
									</Link>{" "}
									{found && <span class="tag strong">✓ found</span>}
								</td>
								<td
									class="number score"
									style={{ "--share": `${best ? (100 * score) / best : 0}%` }}
								>
									{brief(score)}
								</td>
							</tr>
						))}
					</tbody>
				</table>
			</Scroller>
		</>
	);
}

export function PredictView({ data }: { data: Dataset }): JSX.Element {
	const { top, node, side, check } = settings.value;
	const { summary } = data;
	const method = usable(settings.value.method, summary);
	const focus = node ? { node, ...(summary.bipartite ? { side } : {}) } : {};
	const options: PredictOptions = check
		? { method, ...oneSplit(summary), top }
		: { ...scoring(method, summary), ...focus, top };
	const job = useJob(["predict", data.key, options], (controls) =>
		rank(data, options, controls),
	);
	const pairs = finished(job)?.pairs;
	const tools = (
		<>
			<SaveButton
				file="predictions.csv"
				of="the predictions"
				content={pairs && (() => toCsv(pairs))}
			/>
			<SaveButton
				file="predictions.json"
				of="the predictions"
				content={pairs && (() => toJson(pairs))}
			/>
			<CopyAsCode source={data.source} call={["predict", options]} />
		</>
	);
	const gexf = (
		<SaveButton
			file="network.gexf"
			of="the network with its predictions"
			content={pairs && (() => data.network.toGexf({ predictions: pairs }))}
		/>
	);
	return (
		<div class="cards with-list">
			<Card
				title={asksNext(summary) ? "Likely next links" : "Likely missing links"}
				tools={tools}
			>
				<div class="row">
					<MethodSelect
						label="Method"
						value={idOf(method)}
						summary={summary}
						onChange={(method) => update({ method })}
					/>
					<Select
						label="Show"
						value={top}
						onChange={(top) => update({ top })}
						choices={[10, 20, 50, 100, 500].map(
							(size) => [size, String(size)] as const,
						)}
					/>
					<NodeSearch
						data={data}
						label="For one node"
						side={side}
						value={check ? "" : node}
						onChange={(node) => update({ node, check: false })}
					/>
					{summary.bipartite && (
						<Select
							label="On the side"
							value={side}
							onChange={(side) => update({ side, node: "" })}
							choices={[
								["source", "source"],
								["target", "target"],
							]}
						/>
					)}
				</div>
				<Switch
					label="Check: hide some links first, and see which it finds"
					value={check}
					onChange={(check) => update({ check })}
				/>
				<Disclosure summary="About this method, and its settings">
					<MethodForm
						method={method}
						onChange={(method) => update({ method })}
					/>
				</Disclosure>
				<Outcome job={job} doing="Ranking pairs">
					{(ranking) => (
						<>
							{ranking.notes.map((note) => (
								<Message key={note.code} kind="hint">
									{note.message}
								</Message>
							))}
							<RankedList ranking={ranking} directed={summary.directed} />
						</>
					)}
				</Outcome>
			</Card>
			<Card title="The network" tools={gexf}>
				<NetworkMap
					data={data}
					ranking={job.cancelled ? undefined : job.value}
				/>
			</Card>
		</div>
	);
}
