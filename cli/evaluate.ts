/** `linkcast evaluate`. */

import { type NextReport, type Report, toTable } from "linkcast";
import { type Command, type Flags, Misuse, toNumber } from "./flags.js";
import { METHOD_FLAGS, seedOf, toMethod, toModel } from "./methods.js";
import { isForPeople, render } from "./output.js";
import { openNetwork, READING_FLAGS } from "./reading.js";
import { filteredOf, negativesOf, splitOf } from "./splits.js";
import { progress, sayNotes } from "./terminal.js";

const LINK_FLAGS = [
	"split",
	"repeats",
	"cuts",
	"test",
	"valid",
	"filtered",
	"isolated",
	"candidates",
	"negatives",
	"per-node",
	"hits",
	"k",
	"breakdown",
	"by-type",
];

function hitColumns(hits: Record<number, number> = {}, prefix = ""): object {
	return Object.fromEntries(
		Object.entries(hits).map(([k, share]) => [`${prefix}hits@${k}`, share]),
	);
}

/** The figures that a person reads first. */
function overview(report: Report): object[] {
	const k = report.options.perNode?.k;
	return report.results.map(
		({
			label,
			auc,
			sd,
			averagePrecision,
			precisionAtK,
			mrr,
			hits,
			perNode,
			filtered,
			disliked,
			versusBest,
		}) => ({
			method: label,
			"filtered mrr": filtered?.mrr,
			...hitColumns(filtered?.hits, "filtered "),
			auc,
			sd: sd?.auc,
			"versus best (95%)":
				versusBest &&
				`${versusBest.auc.low.toFixed(4)} to ${versusBest.auc.high.toFixed(4)}`,
			ap: averagePrecision,
			[`precision@${Math.round(report.k)}`]: precisionAtK,
			mrr,
			...hitColumns(hits),
			[`recall@${k}`]: perNode?.recall,
			[`ndcg@${k}`]: perNode?.ndcg,
			[`disliked@${Math.round(report.k)}`]: disliked?.atK,
			"disliked by node": disliked?.perNode,
		}),
	);
}

function breakdownRows({ results }: Report): object[] {
	return results.flatMap(({ label: method, breakdown }) =>
		(["distance", "degree"] as const).flatMap(
			(by) =>
				breakdown?.[by].map(({ label, ...figures }) => ({
					method,
					by,
					group: label,
					...figures,
				})) ?? [],
		),
	);
}

function typeRows({ results }: Report): object[] {
	return results.flatMap(({ label: method, filtered }) =>
		Object.entries(filtered?.byType ?? {}).map(
			([type, { links, mrr, hits }]) => ({
				method,
				type,
				links,
				mrr,
				...hitColumns(hits),
			}),
		),
	);
}

function nextOverview({ results }: NextReport): object[] {
	return results.map((result) => ({
		method: result.label,
		mrr: result.mrr,
		...hitColumns(result.hits),
		"mrr, new": result.new?.mrr,
		"mrr, repeated": result.repeated?.mrr,
	}));
}

function show(
	flags: Flags,
	report: Report | NextReport,
	rows: object[],
): string {
	const format = flags.text<"latex">("format");
	if (format) return toTable(report, { format });
	return render(
		flags,
		report,
		isForPeople(flags) || flags.has("breakdown") || flags.has("by-type")
			? rows
			: [report],
	);
}

export const evaluate: Command = {
	name: "evaluate",
	summary: "Hide links, and measure how well each method finds them",
	operands: ["FILE"],
	flags: [
		...METHOD_FLAGS.map((flag) => ({
			...flag,
			repeats: flag.name === "method" || flag.name === "model",
		})),
		{
			name: "test",
			value: "FILE",
			help: "The links to find. If all are later than those of FILE, it is a forecast",
		},
		{
			name: "valid",
			value: "FILE",
			help: "Further true links, which filtered metrics leave out. They are not trained on",
		},
		{
			name: "filtered",
			negatable: true,
			help: "Filtered MRR and Hits@k. Default: with types of link and no goal",
		},
		{ name: "by-type", help: "List the filtered metrics of each type" },
		{
			name: "split",
			value: "random|time|nodes",
			help: "Default: time if the network has times, else random",
		},
		{ name: "fraction", value: "SHARE", help: "How much to hide" },
		{ name: "repeats", value: "N", help: "Repeat a random split" },
		{ name: "cuts", value: "N", help: "Rolling cuts in time" },
		{ name: "at", value: "TIME", help: "Cut at this time" },
		{
			name: "isolated",
			value: "drop|keep",
			help: "Nodes that the split leaves without a link",
		},
		{
			name: "candidates",
			value: "unlinked|two-hop|all",
			help: "Which pairs to rank",
		},
		{
			name: "negatives",
			value: "N|all|hard|FILE",
			help: "The non-links to rank against",
		},
		{
			name: "per-node",
			value: "K",
			help: "Recall and NDCG of each node's best K",
		},
		{ name: "hits", value: "K", repeats: true, help: "Hits@K" },
		{ name: "k", value: "K", help: "For precision and recall at K" },
		{ name: "breakdown", help: "List results by distance and degree" },
		{ name: "next", help: "Test the next event, not links" },
		{
			name: "format",
			value: "markdown|latex",
			help: "Print a table for a paper",
		},
	],
	readingFlags: READING_FLAGS,
	examples: [
		"linkcast evaluate train.csv --test test.csv --method auto --method ra",
		"linkcast evaluate links.csv --method auto --method ra --repeats 10 --format latex",
		"linkcast evaluate train.txt --valid valid.txt --test test.txt",
		"linkcast evaluate mail.csv --directed --next",
	],
	async run(pool, flags) {
		if (flags.has("json"))
			flags.refuse(["format"], "cannot be used with --json");
		if (!/^(markdown|latex)$/.test(flags.text("format") ?? "latex"))
			throw new Misuse("--format is markdown or latex.");
		const methods = await Promise.all([
			...(flags.list("method") ?? []).map((text) => toMethod(pool, text)),
			...(flags.list("model") ?? []).map(async (path) => ({
				model: await toModel(path),
			})),
		]);
		const options = {
			methods: methods.length > 0 ? methods : undefined,
			type: flags.text("type"),
			seed: seedOf(flags),
			onProgress: progress(flags, "Evaluating"),
		};
		if (flags.has("next"))
			flags.refuse(LINK_FLAGS, "cannot be used with --next");
		const network = await openNetwork(pool, flags);
		if (flags.has("next")) {
			const report = await network.evaluateNext({
				...options,
				fraction: flags.number("fraction"),
				at: flags.text("at"),
			});
			sayNotes(flags, report.notes);
			return show(flags, report, nextOverview(report));
		}
		const report = await network.evaluate({
			...options,
			split: await splitOf(pool, flags, network),
			negatives: await negativesOf(pool, flags, network),
			filtered:
				(await filteredOf(pool, flags, network)) ?? flags.switch("by-type"),
			candidates: flags.text("candidates"),
			perNode: flags.has("per-node")
				? { k: flags.number("per-node") }
				: undefined,
			hits: flags.list("hits")?.map((k) => toNumber(k, "--hits")),
			k: flags.number("k"),
			breakdown: flags.switch("breakdown"),
		});
		const [positives, candidates, unreachable] = [
			report.positives,
			report.candidates,
			report.unreachable,
		].map(Math.round);
		const unseen = report.results[0]?.filtered
			? "Out of reach, and so filtered misses"
			: "Left out for an unseen end";
		const counts = `Links to find: ${positives}, among ${candidates} candidates. ${unseen}: ${unreachable}.`;
		// That a test file's pairs are not in the network is as it should be.
		sayNotes(flags, [
			...report.notes.filter((note) => note.code !== "not-links"),
			{ message: counts },
		]);
		if (flags.has("by-type")) return show(flags, report, typeRows(report));
		return show(
			flags,
			report,
			flags.has("breakdown") ? breakdownRows(report) : overview(report),
		);
	},
};
