/** Compare, for the next event. */

import type { NextReport, NextResult, TimeSpan } from "linkcast";
import type { JSX } from "preact";
import { counted, fixed, moment } from "../../format.js";
import { CopyAsCode, callOf } from "../../parts/export.js";
import { Card, Notes, Outcome, Scroller } from "../../parts/job.js";
import { TableExports } from "../../parts/table-exports.js";
import type { Dataset } from "../../state/dataset.js";
import { finished } from "../../state/engine.js";
import { nameOf } from "../../state/protocol.js";
import { settings } from "../../state/settings.js";
import { CutSlider } from "../compare/setup.js";
import { RunningChart, useNextReport } from "./parts.js";

const COLUMNS: [
	name: string,
	of: (result: NextResult) => number | undefined,
][] = [
	["MRR", (result) => result.mrr],
	["First guess right", (result) => result.hits[1]],
	["In the top 10", (result) => result.hits[10]],
	["MRR, new partners", (result) => result.new?.mrr],
	["MRR, repeated", (result) => result.repeated?.mrr],
];

const bestFirst = ({ results }: NextReport): NextResult[] =>
	results.toSorted((a, b) => b.mrr - a.mrr);

function recordsOf(report: NextReport): object[] {
	return bestFirst(report).map((result) => ({
		Method: nameOf(result.method),
		...Object.fromEntries(COLUMNS.map(([name, of]) => [name, of(result)])),
	}));
}

function verdict(report: NextReport): string {
	const [first, second] = bestFirst(report);
	if (!first || !second) return "";
	const [leader, rival] = [nameOf(first.method), nameOf(second.method)];
	if (fixed(first.mrr) === fixed(second.mrr))
		return `${leader} and ${rival} tie, with an MRR of ${fixed(first.mrr)}.`;
	// A mean of n figures between 0 and 1 has a standard error of at most half of this.
	const noise = 1 / Math.sqrt(first.ranked);
	const against = `an MRR of ${fixed(first.mrr)}, against ${fixed(second.mrr)} for ${rival}`;
	return first.mrr - second.mrr > noise
		? `${leader} leads with ${against}.`
		: `It is too close to call: ${leader} has ${against}.`;
}

function Results({
	report,
	span,
}: {
	report: NextReport;
	span: TimeSpan;
}): JSX.Element {
	return (
		<>
			<p class="verdict" role="status">
				{verdict(report)}
			</p>
			<Notes notes={report.notes} />
			<Scroller label="Results by method">
				<table class="results">
					<thead>
						<tr>
							<th scope="col">Method</th>
							{COLUMNS.map(([name]) => (
								<th key={name} scope="col" class="number">
									{name}
								</th>
							))}
						</tr>
					</thead>
					<tbody>
						{bestFirst(report).map((result) => (
							<tr key={result.label}>
								<th scope="row">{nameOf(result.method)}</th>
								{COLUMNS.map(([name, of]) => (
									<td key={name} class="number">
										{fixed(of(result))}
									</td>
								))}
							</tr>
						))}
					</tbody>
				</table>
			</Scroller>
			<p class="muted">
				{counted(report.events, "event")} after {moment(report.cut, span)}. MRR
				is the mean of 1 over the true destination's place among the nodes seen
				so far.
			</p>
			<RunningChart results={report.results} span={span} />
		</>
	);
}

export function NextCompare({ data }: { data: Dataset }): JSX.Element {
	const { future, seed } = settings.value;
	const options = { fraction: future, seed };
	const job = useNextReport(data, options);
	const done = finished(job);
	const span = data.summary.time;
	const tools = (
		<>
			<TableExports
				report={done}
				records={() => (done ? recordsOf(done) : [])}
			/>
			<CopyAsCode
				source={data.source}
				result={callOf("evaluateNext", options)}
			/>
		</>
	);
	return (
		<Card title="Which method to trust" tools={tools}>
			<div class="row">
				<CutSlider />
			</div>
			<Outcome job={job} doing="Testing the methods">
				{(report) => span && <Results report={report} span={span} />}
			</Outcome>
		</Card>
	);
}
