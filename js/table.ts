/** Reports as a table for a paper. */

import { checkOptions } from "./encode.js";
import { fail } from "./errors.js";
import type {
	Metrics,
	NextReport,
	PerNode,
	Report,
} from "./generated/types.js";
import { isReport } from "./write.js";

type AnyReport = Report | NextReport;
type Figures = Partial<Metrics>;

/** Options of `toTable`. */
export interface TableOptions {
	/** Default: `"markdown"`. */
	format?: "markdown" | "latex";
	/**
	 * The columns, by their headings or the report's fields, such as `["AUC", "Hits@20", "averagePrecision"]`.
	 * Default: the usual ones, as far as they were measured.
	 */
	metrics?: readonly string[];
}

const LOWER_IS_BETTER = "Ranking score";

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

interface Figure {
	value: number | undefined;
	/** The other names that `metrics` knows it by. */
	fields: string[];
	/** Whether it is shown only on request. */
	isExtra?: boolean;
}

/** The figures that a table can show, by heading. */
function headed(figures: Figures, k: number): Map<string, Figure> {
	const all = new Map<string, Figure>();
	const own = (
		heading: string,
		field: Exclude<keyof Figures, "hits" | "perNode" | "filtered" | "disliked">,
		isExtra = false,
	): void => {
		all.set(heading, { value: figures[field], fields: [field], isExtra });
	};
	const perNode = (
		heading: string,
		field: keyof PerNode,
		isExtra = false,
	): void => {
		const fields = [
			"perNode",
			`perNode.${field}`,
			...(field === "mrr" ? [] : [field]),
		];
		all.set(heading, { value: figures.perNode?.[field], fields, isExtra });
	};
	own("AUC", "auc");
	own("AP", "averagePrecision");
	own(LOWER_IS_BETTER, "rankingScore", true);
	own("Precision@k", "precisionAtK", true);
	own("Recall@k", "recallAtK", true);
	own("MRR", "mrr");
	for (const [rank, value] of Object.entries(figures.hits ?? {}))
		all.set(`Hits@${rank}`, { value, fields: ["hits", `hits.${rank}`] });
	all.set("Filtered MRR", {
		value: figures.filtered?.mrr,
		fields: ["filtered", "filtered.mrr"],
	});
	for (const [rank, value] of Object.entries(figures.filtered?.hits ?? {}))
		all.set(`Filtered Hits@${rank}`, {
			value,
			fields: ["filtered", `filtered.hits.${rank}`],
		});
	perNode(`Recall@${k}`, "recall");
	perNode(`NDCG@${k}`, "ndcg");
	perNode(`Precision@${k}`, "precision", true);
	perNode(`Hit rate@${k}`, "hitRate", true);
	perNode("MRR by node", "mrr", true);
	return all;
}

/** A heading, and a cell for each method's label. */
type Column = [heading: string, cells: Map<string, string>, figure: Figure];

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
		const shown = means.map((figures) =>
			figures.get(heading)?.value?.toFixed(3),
		);
		const values = shown.flatMap((text) => (text ? Number(text) : []));
		const best = (heading === LOWER_IS_BETTER ? Math.min : Math.max)(...values);
		const cells = new Map<string, string>();
		for (const [at, label] of labelsOf(report).entries()) {
			const [text, sd] = [shown[at], deviations[at]?.get(heading)?.value];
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
		const figure = means.find((figures) => figures.has(heading))?.get(heading);
		if (cells.size > 0) columns.push([heading, cells, figure as Figure]);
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
			'toTable takes the options format ("markdown" or "latex") and metrics (a list of headings or fields).',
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
		for (const [heading, cells, figure] of columnsOf(report, format)) {
			const names = [heading, ...figure.fields];
			for (const name of names) offered.add(name);
			if (metrics?.some((name) => names.includes(name)) ?? !figure.isExtra)
				columns.push([
					(Array.isArray(all) ? place : `${key} `) + heading,
					cells,
					figure,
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
