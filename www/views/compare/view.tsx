import type { Method, Report } from "linkcast";
import type { JSX } from "preact";
import { CalibrationChart } from "../../charts/calibration.js";
import { MUTED, type Series, series } from "../../charts/colours.js";
import { CurveCharts } from "../../charts/results.js";
import { Segmented } from "../../parts/controls.js";
import { CopyAsCode, callOf, SaveButton } from "../../parts/export.js";
import { Card, Outcome } from "../../parts/job.js";
import { TableExports } from "../../parts/table-exports.js";
import type { Dataset } from "../../state/dataset.js";
import { finished, useJob } from "../../state/engine.js";
import {
	comparedMethods,
	fullEvaluation,
	nameOf,
} from "../../state/protocol.js";
import { settings, update } from "../../state/settings.js";
import { recordsOf } from "./columns.js";
import { Findings } from "./findings.js";
import { AlphaPanel, AutoPanel, LsdnPanel } from "./panels.js";
import { type Compared, compare, joined } from "./run.js";
import { Setup } from "./setup.js";

function legendOf({ results }: Report): Series[] {
	return series(results.map((result) => nameOf(result.method))).map(
		(entry, at) =>
			results[at]?.method === "random"
				? { ...entry, colour: MUTED, dash: "1 3" }
				: entry,
	);
}

function CloserLook({
	data,
	report,
}: {
	data: Dataset;
	report: Report | undefined;
}): JSX.Element {
	const { time, bipartite } = data.summary;
	const wanted = settings.value.panel;
	const panel =
		(wanted === "alpha" && !time) || (wanted === "lsdn" && bipartite)
			? "curves"
			: wanted;
	const awaited = <p class="muted">This appears with the first results.</p>;
	return (
		<Card title="A closer look" wide>
			<Segmented
				label="Panel"
				value={panel}
				onChange={(panel) => update({ panel })}
				choices={[
					["curves", "Curves"],
					["calibration", "Calibration"],
					["alpha", "α sweep", !time],
					["lsdn", "LSDN's stages", bipartite],
					["auto", "What auto learned"],
				]}
			/>
			{panel === "curves" &&
				(report ? (
					<CurveCharts results={report.results} legend={legendOf(report)} />
				) : (
					awaited
				))}
			{panel === "calibration" &&
				(report ? (
					<CalibrationChart
						results={report.results}
						legend={legendOf(report)}
					/>
				) : (
					awaited
				))}
			{panel === "alpha" && <AlphaPanel data={data} />}
			{panel === "lsdn" && <LsdnPanel data={data} />}
			{panel === "auto" && <AutoPanel data={data} />}
		</Card>
	);
}

export function CompareView({ data }: { data: Dataset }): JSX.Element {
	const { summary } = data;
	const distinct = new Map(
		comparedMethods(summary).map((method) => [JSON.stringify(method), method]),
	);
	const methods: Method[] = [
		...[...distinct.values()].filter((method) => method !== "random"),
		"random",
	];
	const options = fullEvaluation(summary);
	const job = useJob<Compared>(
		["compare", data.key, methods, options],
		(controls, show) => compare(data, methods, options, controls, show),
	);
	const report = joined(job.value?.rows);
	const done = finished(job);
	const refused = job.value?.rows
		.filter((row) => row.error)
		.map((row) => JSON.stringify(row.method));
	const accepted = methods.filter(
		(method) => !refused?.includes(JSON.stringify(method)),
	);
	const page =
		done &&
		report &&
		(async () => (await import("./report.js")).reportPage(data, done, report));
	const tools = (
		<>
			<TableExports
				report={done && report}
				records={() => recordsOf(done?.rows ?? [])}
			/>
			<SaveButton
				file="report.html"
				of="the comparison and predictions"
				kind="Report"
				content={page}
			/>
			<CopyAsCode
				source={data.source}
				result={callOf("evaluate", { methods: accepted, ...options })}
			/>
		</>
	);
	return (
		<div class="cards with-side">
			<Setup summary={summary} />
			<Card title="Which method to trust" tools={tools}>
				<Outcome job={job} doing="Testing the methods">
					{(compared) => (
						<Findings
							summary={summary}
							compared={compared}
							pending={job.cancelled ? "Cancelled" : "Working…"}
						/>
					)}
				</Outcome>
			</Card>
			<CloserLook data={data} report={report} />
		</div>
	);
}
