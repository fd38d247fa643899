import type { Method, Metrics, Report } from "linkcast";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { fixed } from "../../format.js";
import { Scroller } from "../../parts/job.js";
import { nameOf } from "../../state/protocol.js";

/** One method's evaluation: done, failed or still to come. */
export interface Row {
	method: Method;
	report?: Report;
	error?: string;
}

type Figure = Exclude<keyof Metrics, "hits" | "perNode">;

const COLUMNS: [Figure, name: string, meaning: string][] = [
	["auc", "AUC", "The chance that a hidden link outranks a non-link"],
	["averagePrecision", "Average precision", "How pure the top of the list is"],
	[
		"precisionAtK",
		"Precision at k",
		"The share of right guesses, with as many guesses as there are hidden links",
	],
	[
		"rankingScore",
		"Ranking score",
		"Where hidden links sit in the list. Lower is better",
	],
];

export function ResultsTable({ rows }: { rows: Row[] }): JSX.Element {
	const [[metric, descending], setOrder] = useState<[Figure, boolean]>([
		"auc",
		true,
	]);
	const key = (row: Row): number =>
		(row.report?.results[0]?.[metric] ?? Number.NaN) * (descending ? -1 : 1);
	const sorted = [
		...rows.filter((row) => row.report).sort((a, b) => key(a) - key(b)),
		...rows.filter((row) => !row.report),
	];
	return (
		<Scroller label="Results by method">
			<table class="results">
				<thead>
					<tr>
						<th scope="col">Method</th>
						{COLUMNS.map(([own, name, meaning]) => (
							<th
								key={own}
								scope="col"
								class="number"
								aria-sort={
									own === metric
										? descending
											? "descending"
											: "ascending"
										: undefined
								}
							>
								<button
									type="button"
									class="sort"
									title={meaning}
									onClick={() =>
										setOrder([
											own,
											own === metric ? !descending : own !== "rankingScore",
										])
									}
								>
									{name}
								</button>
							</th>
						))}
					</tr>
				</thead>
				<tbody>
					{sorted.map(({ method, report, error }) => {
						const result = report?.results[0];
						return (
							<tr
								key={JSON.stringify(method)}
								class={method === "random" ? "baseline" : undefined}
							>
								<th scope="row">
									{nameOf(method)}{" "}
									{result?.sampled && <span class="tag">sampled</span>}
								</th>
								{result ? (
									COLUMNS.map(([own]) => (
										<td key={own} class="number">
											{fixed(result[own])}
											{result.sd && (
												<span class="muted"> ± {fixed(result.sd[own])}</span>
											)}
										</td>
									))
								) : (
									<td colSpan={COLUMNS.length} class="muted remark">
										{error ?? "Working…"}
									</td>
								)}
							</tr>
						);
					})}
				</tbody>
			</table>
		</Scroller>
	);
}
