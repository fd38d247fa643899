import type { Report, Summary } from "linkcast";
import type { JSX } from "preact";
import { counted, moment } from "../../format.js";
import { Message } from "../../parts/job.js";
import { type Compared, joined } from "./run.js";
import { ResultsTable } from "./table.js";

function protocolOf(
	{
		positives,
		candidates,
		cut,
		cuts,
		results,
		lost,
		unreachable,
		options,
	}: Report,
	{ time }: Summary,
): string {
	const after =
		cut !== undefined && time && !cuts ? `, after ${moment(cut, time)}` : "";
	const sentences = [
		`${counted(positives, "hidden link")} among ${counted(candidates, "candidate")}${after}.`,
	];
	const runs = results[0]?.runs?.length;
	if (options.negatives === "hard")
		sentences.push(
			"Each is ranked against the non-links that look most like it.",
		);
	if (runs)
		sentences.push(
			`Means ± standard deviations over ${runs} ${cuts ? "cuts" : "splits"}.`,
		);
	if (cuts && time)
		sentences.push(
			`The cuts: ${cuts.map((own) => moment(own, time)).join(", ")}.`,
		);
	if (lost > 0)
		sentences.push(
			`Beyond two hops, and left out: ${counted(lost, "hidden link")}.`,
		);
	if (unreachable > 0)
		sentences.push(
			`With a node that has no link in what is left, and so left out: ${counted(unreachable, "hidden link")}.`,
		);
	return sentences.join(" ");
}

/** The verdict, the table and how the test was run. `pending` is absent outside the page. */
export function Findings({
	summary,
	compared,
	pending,
}: {
	summary: Summary;
	compared: Compared;
	pending?: string;
}): JSX.Element {
	const report = joined(compared.rows);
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
			<ResultsTable
				rows={compared.rows}
				pending={pending}
				sortable={pending !== undefined}
			/>
			{report && <p class="muted">{protocolOf(report, summary)}</p>}
		</>
	);
}
