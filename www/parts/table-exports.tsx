import { type NextReport, type Report, toCsv, toJson, toTable } from "linkcast";
import type { JSX } from "preact";
import { SaveButton } from "./export.js";

/** A finished comparison in each format. The CSV holds `records`, and the JSON everything. */
export function TableExports({
	report,
	records,
}: {
	report: Report | NextReport | undefined;
	records(): object[];
}): JSX.Element {
	const of = "the comparison";
	return (
		<>
			<SaveButton
				file="comparison.csv"
				of={of}
				content={report && (() => toCsv(records()))}
			/>
			<SaveButton
				file="comparison.json"
				of={of}
				content={report && (() => toJson(report))}
			/>
			<SaveButton
				file="comparison.md"
				of={of}
				kind="Markdown"
				content={report && (() => toTable(report))}
			/>
			<SaveButton
				file="comparison.tex"
				of={of}
				kind="LaTeX"
				content={report && (() => toTable(report, { format: "latex" }))}
			/>
		</>
	);
}
