import { type PredictOptions, toCsv, toJson } from "linkcast";
import type { JSX } from "preact";
import { Select, Switch } from "../../parts/controls.js";
import { Disclosure } from "../../parts/disclosure.js";
import { CopyAsCode, callOf, literal, SaveButton } from "../../parts/export.js";
import { Card, Message, Outcome } from "../../parts/job.js";
import { MethodForm, MethodSelect } from "../../parts/method-form.js";
import { NodeSearch } from "../../parts/node-search.js";
import { capital, nounOf, otherSide, plural, titled } from "../../sides.js";
import type { Dataset } from "../../state/dataset.js";
import { finished, useJob } from "../../state/engine.js";
import {
	asksFuture,
	idOf,
	oneSplit,
	scoring,
	usable,
} from "../../state/protocol.js";
import { settings, update } from "../../state/settings.js";
import { Filters, filterOptions, WhatIf } from "./filters.js";
import { RankedList } from "./list.js";
import { NetworkMap } from "./map.js";
import { asEvents, check, type Ranking, REASONS, rank } from "./ranking.js";

const LENGTHS = [10, 20, 50, 100, 500];

function titleOf({ summary }: Dataset): string {
	const { node, side, check } = settings.value;
	if (summary.bipartite && node && !check)
		return `${capital(plural(nounOf(summary, otherSide(side))))} for ${titled(summary, side, node)}`;
	return asksFuture(summary) ? "Likely next links" : "Likely missing links";
}

function optionsOf({ summary }: Dataset): PredictOptions {
	const { top, node, side, check } = settings.value;
	const method = usable(settings.value.method, summary);
	if (check) return { method, ...oneSplit(summary), top, reasons: REASONS };
	const focus = node ? { node, ...(summary.bipartite && { side }) } : {};
	return {
		...scoring(method, summary),
		...focus,
		...filterOptions(),
		top,
		reasons: REASONS,
	};
}

function Code({
	data,
	options,
}: {
	data: Dataset;
	options: PredictOptions;
}): JSX.Element {
	const { added, check } = settings.value;
	if (check || added.length === 0)
		return (
			<CopyAsCode source={data.source} result={callOf("predict", options)} />
		);
	const { method, ...rest } = options;
	const before = [
		`const method = ${literal(method)};`,
		`const options = ${literal(rest)};`,
		"const { model } = network.fit({ method, candidates: options.candidates, seed: options.seed });",
		`${callOf("add", asEvents(data, added))};`,
	];
	return (
		<CopyAsCode
			source={data.source}
			before={before}
			result="network.predict({ ...options, ...(model ? { model } : { method }) })"
		/>
	);
}

function Exports({ ranking }: { ranking: Ranking | undefined }): JSX.Element {
	const { pairs, fit } = ranking ?? {};
	const model = fit?.model;
	const rows = pairs?.map(({ reasons = [], ...pair }) => ({
		...pair,
		reasons: reasons.map(({ text }) => text).join(". "),
	}));
	return (
		<>
			<SaveButton
				file="predictions.csv"
				of="the predictions"
				content={rows && (() => toCsv(rows))}
			/>
			<SaveButton
				file="predictions.json"
				of="the predictions"
				content={pairs && (() => toJson(pairs))}
			/>
			{model && (
				<SaveButton
					file="model.json"
					of="what was learned"
					kind="Model"
					content={() => JSON.stringify(model)}
				/>
			)}
		</>
	);
}

function Controls({ data }: { data: Dataset }): JSX.Element {
	const { top, node, side, check } = settings.value;
	const { summary } = data;
	const method = usable(settings.value.method, summary);
	const partners = node ? otherSide(side) : "target";
	// Filters name the other side, so they go when that changes.
	const unfiltered = summary.bipartite ? { among: [], exclude: [] } : {};
	return (
		<>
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
					choices={LENGTHS.map((size) => [size, String(size)] as const)}
				/>
				<NodeSearch
					data={data}
					label={`For one ${nounOf(summary, side)}`}
					side={side}
					value={check ? "" : node}
					onChange={(name) =>
						update({
							node: name,
							check: false,
							...(side === "target" && !(name && node) && unfiltered),
						})
					}
				/>
				{summary.bipartite && (
					<Select
						label="Recommend"
						value={side}
						onChange={(side) => update({ side, node: "", ...unfiltered })}
						choices={(["source", "target"] as const).map((own) => [
							own,
							`${plural(nounOf(summary, otherSide(own)))} for a ${nounOf(summary, own)}`,
						])}
					/>
				)}
			</div>
			<Switch
				label="Check: hide some links first, and see which it finds"
				value={check}
				onChange={(check) => update({ check })}
			/>
			<Disclosure summary="About this method, and its settings">
				<MethodForm method={method} onChange={(method) => update({ method })} />
			</Disclosure>
			{!check && <Filters data={data} side={partners} />}
			{!check && <WhatIf data={data} />}
		</>
	);
}

export function PredictView({ data }: { data: Dataset }): JSX.Element {
	const options = optionsOf(data);
	const { added } = settings.value;
	const job = useJob(["predict", data.key, options, added], (controls) =>
		options.split
			? check(data, options, controls)
			: rank(data, options, added, controls),
	);
	const pairs = finished(job)?.pairs;
	const tools = (
		<>
			<Exports ranking={finished(job)} />
			<Code data={data} options={options} />
		</>
	);

	const gexf = (
		<SaveButton
			file="network.gexf"
			of="the network with its predictions"
			content={pairs && (() => data.network.toGexf({ predictions: pairs }))}
		/>
	);
	const drawn = job.cancelled ? undefined : job.value;
	return (
		<div class="cards with-list">
			<Card title={titleOf(data)} tools={tools}>
				<Controls data={data} />
				<Outcome job={job} doing="Ranking pairs">
					{(ranking) => (
						<>
							{ranking.fit?.notes.map((note) => (
								<Message key={note.code} kind="hint">
									{note.message}
								</Message>
							))}
							<RankedList data={data} ranking={ranking} />
						</>
					)}
				</Outcome>
			</Card>
			<Card title="The network" tools={gexf}>
				<NetworkMap data={data} ranking={drawn} />
			</Card>
		</div>
	);
}
