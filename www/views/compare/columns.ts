/** The columns of the comparison, for the screen and for what is saved from it. */

import type { Gap, Method, MethodResult, Metrics, Report } from "linkcast";
import { fixed, signed } from "../../format.js";
import { LIST_LENGTH, nameOf } from "../../state/protocol.js";

/** One method's evaluation: done, failed or still to come. */
export interface Row {
	method: Method;
	report?: Report;
	error?: string;
	/** With several runs: its AUC less that of the best other method. */
	gap?: Gap | undefined;
}

export interface Column {
	name: string;
	meaning: string;
	of(result: Metrics & Partial<MethodResult>): number | undefined;
	isLowerBetter?: boolean;
}

const COLUMNS: Column[] = [
	{
		name: "AUC",
		meaning: "The chance that a hidden link outranks a non-link",
		of: (result) => result.auc,
	},
	{
		name: "Average precision",
		meaning: "How pure the top of the list is",
		of: (result) => result.averagePrecision,
	},
	{
		name: "Precision at k",
		meaning:
			"The share of right guesses, with as many guesses as there are hidden links",
		of: (result) => result.precisionAtK,
	},
	{
		name: "Ranking score",
		meaning: "Where hidden links sit in the list. Lower is better",
		of: (result) => result.rankingScore,
		isLowerBetter: true,
	},
	{
		name: "MRR",
		meaning: "The mean of 1 over a hidden link's place among its hard rivals",
		of: (result) => result.mrr,
	},
	{
		name: `Recall at ${LIST_LENGTH}`,
		meaning: "The share of a node's hidden links that are on its own list",
		of: (result) => result.perNode?.recall,
	},
	{
		name: `NDCG at ${LIST_LENGTH}`,
		meaning: "The same, with more credit for higher places",
		of: (result) => result.perNode?.ndcg,
	},
	{
		name: "AUC, new",
		meaning: "Among the pairs that had never linked",
		of: (result) => result.new?.auc,
	},
	{
		name: "AUC, repeated",
		meaning: "Among the pairs that had linked before",
		of: (result) => result.repeated?.auc,
	},
];

export const GAP_HEADING = "AUC against the best other (95% interval)";

export const resultOf = (row: Row): MethodResult | undefined =>
	row.report?.results[0];

/** Those that were measured. */
export function columnsOf(rows: Row[]): Column[] {
	const results = rows.flatMap((row) => resultOf(row) ?? []);
	return COLUMNS.filter(
		(column, at) =>
			at === 0 || results.some((result) => column.of(result) !== undefined),
	);
}

export const interval = ({ low, high }: Gap): string =>
	`${signed(low, fixed)} to ${signed(high, fixed)}`;

/** What the table shows, a record for each method. */
export function recordsOf(
	rows: Row[],
): Record<string, string | number | undefined>[] {
	const columns = columnsOf(rows);
	return rows.flatMap((row) => {
		const result = resultOf(row);
		if (!result) return [];
		const record: Record<string, string | number | undefined> = {
			Method: nameOf(row.method),
		};
		for (const { name, of } of columns) {
			record[name] = of(result);
			const deviation = result.sd && of(result.sd);
			if (deviation !== undefined) record[`${name}, SD`] = deviation;
		}
		if (row.gap)
			Object.assign(record, {
				"AUC gap, low": row.gap.low,
				"AUC gap, high": row.gap.high,
			});
		return [record];
	});
}
