import {
	type EvaluateOptions,
	LinkcastError,
	type Method,
	type Report,
	toCsv,
	toJson,
} from "linkcast";
import type { JSX } from "preact";
import { MUTED, series } from "../../charts/colours.js";
import { CurveCharts } from "../../charts/results.js";
import { counted, moment } from "../../format.js";
import { Segmented } from "../../parts/controls.js";
import { CopyAsCode, SaveButton } from "../../parts/export.js";
import { Card, Message, Outcome } from "../../parts/job.js";
import type { Dataset } from "../../state/dataset.js";
import { finished, type JobControls, useJob } from "../../state/engine.js";
import {
	comparedMethods,
	fullEvaluation,
	infoOf,
	nameOf,
} from "../../state/protocol.js";
import { settings, update } from "../../state/settings.js";
import { AlphaPanel, AutoPanel, LsdnPanel } from "./panels.js";
import { Setup } from "./setup.js";
import { ResultsTable, type Row } from "./table.js";
import { verdict } from "./verdict.js";

/** Reports by network and options, so that adding a method does not run the others again. */
const reportsOf = new WeakMap<Dataset, Map<string, Report>>();

interface Compared {
	rows: Row[];
	/** Once every row is filled in. */
	verdict?: string | undefined;
}

/** Evaluates each method by itself, quick ones first, so that rows fill in and one failure spoils nothing. */
async function compare(
	data: Dataset,
	methods: Method[],
	options: EvaluateOptions,
	controls: JobControls,
	show: (partial: Compared) => void,
): Promise<Compared> {
	const known = reportsOf.get(data) ?? new Map<string, Report>();
	reportsOf.set(data, known);
	let rows: Row[] = methods.map((method) => ({ method }));
	const effort = (method: Method): number => (infoOf(method)?.learned ? 20 : 1);
	const total = methods.reduce((sum, method) => sum + effort(method), 0);
	let before = 0;
	for (const method of methods.toSorted((a, b) => effort(a) - effort(b))) {
		show({ rows });
		const key = JSON.stringify([method, options]);
		const onProgress: JobControls["onProgress"] = (own) =>
			controls.onProgress({
				done: before + (effort(method) * own.done) / own.total,
				total,
			});
		const outcome = await Promise.resolve(
			known.get(key) ??
				data.network.evaluate({
					...options,
					methods: [method],
					curves: true,
					signal: controls.signal,
					onProgress,
				}),
		).then(
			(report) => ({ report: known.set(key, report).get(key) as Report }),
			(error) =>
				error instanceof LinkcastError &&
				!["cancelled", "disposed", "worker-failed"].includes(error.code)
					? { error: error.message }
					: Promise.reject(error),
		);
		rows = rows.map((row) =>
			row.method === method ? { method, ...outcome } : row,
		);
		before += effort(method);
	}
	// If even chance cannot be evaluated, the fault is the split's.
	const fault = rows.at(-1)?.error;
	if (fault) throw new Error(fault);
	const report = joined(rows);
	return { rows, verdict: report && (await verdict(report)) };
}

function joined(rows: Row[] | undefined): Report | undefined {
	const reports = rows?.flatMap((row) => row.report ?? []) ?? [];
	const notes = [
		...new Map(
			reports
				.flatMap((report) => report.notes)
				.map((note) => [note.code, note]),
		).values(),
	];
	return (
		reports[0] && {
			...reports[0],
			notes,
			sampled: reports.some((report) => report.sampled),
			results: reports.flatMap((report) => report.results),
		}
	);
}

function Findings({
	data,
	compared,
	report,
}: {
	data: Dataset;
	compared: Compared;
	report: Report | undefined;
}): JSX.Element {
	const { time } = data.summary;
	return (
		<>
			<p class="verdict" role="status">
				{compared.verdict}
			</p>
			{report?.notes.map((note) => (
				<Message
					key={note.code}
					kind={note.code === "known-activity" ? "warning" : "hint"}
				>
					{note.message}
				</Message>
			))}
			<ResultsTable rows={compared.rows} />
			{report && (
				<p class="muted">
					{counted(report.positives, "hidden link")} among{" "}
					{counted(report.candidates, "candidate")}
					{report.cut !== undefined &&
						time &&
						`, after ${moment(report.cut, time)}`}
					.
					{report.results[0]?.runs &&
						` Means ± standard deviations over ${report.results[0].runs.length} splits.`}
					{report.lost > 0 &&
						` Beyond two hops, and left out: ${counted(report.lost, "hidden link")}.`}
					{report.unreachable > 0 &&
						` With a node that has no link in what is left, and so left out: ${counted(report.unreachable, "hidden link")}.`}
				</p>
			)}
		</>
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
	const done = finished(job) && report;
	const legend = series(
		report?.results.map((result) => nameOf(result.method)) ?? [],
	).map((entry, at) =>
		report?.results[at]?.method === "random"
			? { ...entry, colour: MUTED, dash: "1 3" }
			: entry,
	);
	const wanted = settings.value.panel;
	const panel =
		(wanted === "alpha" && !summary.time) ||
		(wanted === "lsdn" && summary.bipartite)
			? "curves"
			: wanted;
	const tools = (
		<>
			<SaveButton
				file="comparison.csv"
				of="the comparison"
				content={done && (() => toCsv(done))}
			/>
			<SaveButton
				file="comparison.json"
				of="the comparison"
				content={done && (() => toJson(done))}
			/>
			<CopyAsCode
				source={data.source}
				call={["evaluate", { methods, ...options }]}
			/>
		</>
	);
	return (
		<div class="cards with-side">
			<Setup summary={summary} />
			<Card title="Which method to trust" tools={tools}>
				<Outcome job={job} doing="Testing the methods">
					{(compared) => (
						<Findings data={data} compared={compared} report={report} />
					)}
				</Outcome>
			</Card>
			<Card title="A closer look" wide>
				<Segmented
					label="Panel"
					value={panel}
					onChange={(panel) => update({ panel })}
					choices={[
						["curves", "Curves"],
						["alpha", "α sweep", !summary.time],
						["lsdn", "LSDN's stages", summary.bipartite],
						["auto", "What auto learned"],
					]}
				/>
				{panel === "curves" &&
					(report ? (
						<CurveCharts results={report.results} legend={legend} />
					) : (
						<p class="muted">The curves appear with the first results.</p>
					))}
				{panel === "alpha" && <AlphaPanel data={data} />}
				{panel === "lsdn" && <LsdnPanel data={data} />}
				{panel === "auto" && <AutoPanel data={data} />}
			</Card>
		</div>
	);
}
