/** `linkcast evaluate`. */

import {
	type EvaluateOptions,
	type NextReport,
	type Pool,
	type PooledNetwork,
	type Report,
	type Split,
	toTable,
} from "linkcast";
import { type Command, type Flags, Misuse, toNumber } from "./flags.js";
import { METHOD_FLAGS, seedOf, toMethod, toModel } from "./methods.js";
import { isForPeople, render } from "./output.js";
import { openNetwork, READING_FLAGS, readLinks } from "./reading.js";
import { progress, sayNotes } from "./terminal.js";

const SPLIT_FLAGS = ["split", "fraction", "repeats", "cuts", "at"];
const LINK_FLAGS = [
	"split",
	"repeats",
	"cuts",
	"test",
	"isolated",
	"candidates",
	"negatives",
	"per-node",
	"hits",
	"k",
	"breakdown",
];

/** A second file of links, read as the same kind of network. */
async function readAlike(
	pool: Pool,
	flags: Flags,
	path: string,
	network: PooledNetwork,
): Promise<PooledNetwork> {
	const { bipartite } = await network.summary();
	return readLinks(pool, flags, path, { bipartite, attributes: [] });
}

/** Test events that all come later are a forecast, and any others are missing links. */
async function splitOfTest(
	test: PooledNetwork,
	network: PooledNetwork,
	flags: Flags,
): Promise<Split> {
	flags.refuse(SPLIT_FLAGS, "cannot be used with --test, which is the split");
	const [past, future] = [
		(await network.summary()).time,
		(await test.summary()).time,
	];
	if (past && future && future.first > past.last) {
		flags.refuse(["isolated"], "is not for a test in time");
		await network.add(await test.events(), {
			timeUnit: future.dates ? "second" : undefined,
		});
		return { kind: "time", at: past.last };
	}
	return {
		kind: "given",
		links: (await test.subgraph()).links,
		isolated: flags.text("isolated"),
	};
}

async function splitOf(
	pool: Pool,
	flags: Flags,
	network: PooledNetwork,
): Promise<Split | undefined> {
	const test = flags.text("test");
	if (test !== undefined)
		return splitOfTest(
			await readAlike(pool, flags, test, network),
			network,
			flags,
		);
	if (![...SPLIT_FLAGS, "isolated"].some((name) => flags.has(name)))
		return undefined;
	const isRandom = flags.has("repeats") || flags.has("isolated");
	const isTime =
		flags.has("cuts") ||
		flags.has("at") ||
		(!isRandom && (await network.summary()).timestamps > 1);
	// The core refuses a setting that the kind does not take.
	return {
		kind: flags.text("split") ?? (isTime ? "time" : "random"),
		fraction: flags.number("fraction"),
		repeats: flags.number("repeats"),
		cuts: flags.number("cuts"),
		at: flags.text("at"),
		isolated: flags.text("isolated"),
	} as Split;
}

async function negativesOf(
	pool: Pool,
	flags: Flags,
	network: PooledNetwork,
): Promise<EvaluateOptions["negatives"]> {
	const given = flags.numberOrText("negatives");
	if (typeof given !== "string" || given === "all" || given === "hard")
		return given;
	return {
		pairs: (await (await readAlike(pool, flags, given, network)).subgraph())
			.links,
	};
}

function hitColumns(hits: Record<number, number> = {}): object {
	return Object.fromEntries(
		Object.entries(hits).map(([k, share]) => [`hits@${k}`, share]),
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
			versusBest,
		}) => ({
			method: label,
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
		isForPeople(flags) || flags.has("breakdown") ? rows : [report],
	);
}

export const evaluate: Command = {
	name: "evaluate",
	summary: "Hide links, and measure how well each method finds them",
	operands: ["FILE"],
	flags: [
		...METHOD_FLAGS.map((flag) => ({ ...flag, repeats: flag.name !== "seed" })),
		{
			name: "test",
			value: "FILE",
			help: "The links to find. If all are later than those of FILE, it is a forecast",
		},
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
		const counts = `Links to find: ${positives}, among ${candidates} candidates. Left out for an unseen end: ${unreachable}.`;
		// That a test file's pairs are not in the network is as it should be.
		sayNotes(flags, [
			...report.notes.filter((note) => note.code !== "not-links"),
			{ message: counts },
		]);
		return show(
			flags,
			report,
			flags.has("breakdown") ? breakdownRows(report) : overview(report),
		);
	},
};
