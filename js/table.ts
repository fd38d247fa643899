/** Reports as a table for a paper. */

import { checkOptions } from "./encode.js";
import { fail } from "./errors.js";
import type { Metrics, NextReport, Report } from "./generated/types.js";
import { isReport } from "./write.js";

type AnyReport = Report | NextReport;
type Figures = Partial<Metrics>;

/** Options of `toTable`. */
export interface TableOptions {
	/** Default: `"markdown"`. */
	format?: "markdown" | "latex";
	/** The columns, by their headings, such as `["AUC", "Hits@20"]`. Default: all that were measured. */
	metrics?: readonly string[];
}

interface Format {
	text(plain: string): string;
	bold(cell: string): string;
	plusMinus: string;
	layOut(header: string[], rows: string[][]): string[];
}

const TEX_WORDS: Record<string, string> = {
	"\\": "textbackslash",
	"~": "textasciitilde",
	"^": "textasciicircum",
	"<": "textless",
	">": "textgreater",
	"|": "textbar",
};

const FORMATS: Record<string, Format> = {
	markdown: {
		text: (plain) => plain.replace(/[\\`*_[\]<>|&~$]/g, "\\$&"),
		bold: (cell) => `**${cell}**`,
		plusMinus: "±",
		layOut: (header, rows) =>
			[
				header,
				header.map((_, column) => (column ? "---:" : "---")),
				...rows,
			].map((cells) => `| ${cells.join(" | ")} |`),
	},
	latex: {
		// The braces keep a leading [ or * from being read as an option of the line break before it.
		text: (plain) =>
			plain
				.replace(/[\\~^<>|&%$#_{}]/g, (sign) =>
					TEX_WORDS[sign] ? `\\${TEX_WORDS[sign]}{}` : `\\${sign}`,
				)
				.replace(/^[[*]/, "{$&}"),
		bold: (cell) => `\\textbf{${cell}}`,
		plusMinus: "$\\pm$",
		layOut(header, rows) {
			const line = (cells: string[]): string => `${cells.join(" & ")} \\\\`;
			const opening = `\\begin{tabular}{l${"r".repeat(header.length - 1)}}`;
			return [
				opening,
				"\\hline",
				line(header),
				"\\hline",
				...rows.map(line),
				"\\hline",
				"\\end{tabular}",
			];
		},
	},
};

/** The figures that a table shows, by heading. */
function headed(
	{ auc, averagePrecision, mrr, hits, perNode }: Figures,
	k: number,
): Map<string, number | undefined> {
	return new Map([
		["AUC", auc],
		["AP", averagePrecision],
		["MRR", mrr],
		...Object.entries(hits ?? {}).map(
			([rank, share]) => [`Hits@${rank}`, share] as const,
		),
		[`Recall@${k}`, perNode?.recall],
		[`NDCG@${k}`, perNode?.ndcg],
	]);
}

/** A heading, and a cell for each method's label. */
type Column = [heading: string, cells: Map<string, string>];

/** Two results of one report may share a label. */
function labelsOf({ results }: AnyReport): string[] {
	const labels = results.map((result) => result.label);
	return labels.map((label, at) =>
		labels.indexOf(label) < at ? `${label} (${at + 1})` : label,
	);
}

function columnsOf(report: AnyReport, format: Format): Column[] {
	const k = (report as Report).options?.perNode?.k ?? 20;
	const results: (Figures & { sd?: Figures })[] = report.results;
	const means = results.map((result) => headed(result, k));
	const deviations = results.map((result) => headed(result.sd ?? {}, k));
	const columns: Column[] = [];
	for (const heading of new Set(
		means.flatMap((figures) => [...figures.keys()]),
	)) {
		const shown = means.map((figures) => figures.get(heading)?.toFixed(3));
		const best = Math.max(...shown.map((text) => Number(text ?? -1)));
		const cells = new Map<string, string>();
		for (const [at, label] of labelsOf(report).entries()) {
			const [text, sd] = [shown[at], deviations[at]?.get(heading)];
			if (text === undefined) continue;
			const mean =
				Number(text) === best && results.length > 1 ? format.bold(text) : text;
			cells.set(
				label,
				sd === undefined
					? mean
					: `${mean} ${format.plusMinus} ${sd.toFixed(3)}`,
			);
		}
		if (cells.size > 0) columns.push([heading, cells]);
	}
	return columns;
}

/**
 * One report, a list, or reports by the name of their network, as a table with a row for each method.
 * The best of each column is bold, and ± is the standard deviation over the runs.
 * @example toTable({ Email: network.evaluate() }, { format: "latex" })
 */
export function toTable(
	reports: AnyReport | readonly AnyReport[] | Record<string, AnyReport>,
	options?: TableOptions,
): string {
	const {
		format: name = "markdown",
		metrics,
		...unknown
	} = checkOptions(options);
	const format = Object.hasOwn(FORMATS, name) ? FORMATS[name] : undefined;
	if (
		!format ||
		Object.keys(unknown).length > 0 ||
		(metrics && !Array.isArray(metrics))
	)
		fail(
			"invalid-option",
			'toTable takes the options format ("markdown" or "latex") and metrics (a list of headings).',
		);
	const all: object = isReport(reports) ? [reports] : (reports ?? []);
	const entries: [string, AnyReport][] = Object.entries(all);
	if (entries.length === 0 || !entries.every(([, report]) => isReport(report)))
		fail(
			"invalid-option",
			"toTable takes a report, a list of reports, or reports by name.",
		);
	const text = (plain: string): string =>
		format.text(plain.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " "));
	const columns: Column[] = [];
	const offered = new Set<string>();
	for (const [key, report] of entries) {
		const place = entries.length > 1 ? `#${Number(key) + 1} ` : "";
		for (const [heading, cells] of columnsOf(report, format)) {
			offered.add(heading);
			if (metrics?.includes(heading) ?? true)
				columns.push([
					(Array.isArray(all) ? place : `${key} `) + heading,
					cells,
				]);
		}
	}
	for (const heading of metrics?.filter((heading) => !offered.has(heading)) ??
		[])
		fail(
			"invalid-option",
			`The reports have no "${heading}". Choose from: ${[...offered].join(", ")}.`,
		);
	const labels = new Set(entries.flatMap(([, report]) => labelsOf(report)));
	const rows = [...labels].map((label) => [
		text(label),
		...columns.map(([, cells]) => cells.get(label) ?? ""),
	]);
	return `${format.layOut(["Method", ...columns.map(([heading]) => text(heading))], rows).join("\n")}\n`;
}
