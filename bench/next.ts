/** The next event: MRR among all destinations, and average precision under DyGLib's protocol. */

import { execFileSync } from "node:child_process";
import type { Method, Pool } from "linkcast";
import { dataFile, dataPath } from "../scripts/data.js";
import { type Cell, mean, percent, table } from "../scripts/docs/markdown.js";
import { python } from "./hosts.js";
import { type DataSet, FILES, PLAIN } from "./sets.js";

const BASELINES: Method[] = ["recency", "frequency", "edgebank", "popularity"];
const DIRECTED: DataSet[] = [
	"CollegeMsg",
	"Enron",
	"EU email",
	"MathOverflow",
	"Bitcoin Alpha",
];
const UNDIRECTED: DataSet[] = [
	"Football",
	"Hypertext",
	"SFHH",
	"High school 2013",
	"High school 2011",
	"Hospital",
	"Workplace",
	"Haggle",
];

async function nextRow(pool: Pool, name: DataSet): Promise<Cell[]> {
	const network = await pool.readNetwork(dataFile(FILES[name]), {
		...PLAIN,
		directed: DIRECTED.includes(name),
	});
	const { results, sampled } = await network.evaluateNext({
		methods: [
			"next",
			{ id: "next", synchrony: false },
			{ id: "next", neighbours: false },
			...BASELINES,
		],
	});
	network.dispose();
	const [own, noSynchrony, noNeighbours, ...baselines] = results;
	const [best] = baselines.toSorted((a, b) => b.mrr - a.mrr);
	return [
		sampled ? `${name} (sampled)` : name,
		percent(own?.mrr),
		`${percent(best?.mrr)} \`${best?.label}\``,
		percent(own?.new?.mrr),
		percent(own?.repeated?.mrr),
		percent(noSynchrony?.mrr),
		percent(noNeighbours?.mrr),
	];
}

export async function nextTables(pool: Pool): Promise<string> {
	const rows = await Promise.all(
		[...DIRECTED, ...UNDIRECTED].map((name) => nextRow(pool, name)),
	);
	return table(
		[
			"MRR",
			"`next`",
			"Best baseline",
			"New partners",
			"Repeated",
			"Without synchrony",
			"Without neighbours",
		],
		rows,
	);
}

type Event = [source: number, target: number, time: number];

/** The first half of a batch's events are true. */
interface Batch {
	events: Event[];
	edgebank: number[];
}

interface Protocol {
	events: Event[];
	training: Event[];
	tests: Record<"random" | "historical", Batch[]>;
}

/** As in scikit-learn, a tie is one step. */
function averagePrecision(scores: number[]): number {
	const truths = scores.slice(0, scores.length / 2);
	const atLeast = (all: number[], bar: number): number =>
		all.filter((score) => score >= bar).length;
	return mean(truths.map((bar) => atLeast(truths, bar) / atLeast(scores, bar)));
}

/** Linkcast drops self-loops, so a node writes to a twin of itself instead. */
function withoutLoops(events: Event[]): [string, string, number][] {
	return events.map(([source, target, time]) => [
		`${source}`,
		source === target ? `${target} itself` : `${target}`,
		time,
	]);
}

/** Each has the figures for random negatives, then for historical ones. */
async function dyglib(
	pool: Pool,
	name: string,
	settings: string[],
): Promise<{ edgebank: number[]; next: number[] }> {
	const files = [".csv", "-withheld.txt"].map((end) =>
		dataPath(`temporal/ml_${name}${end}`),
	);
	const text = execFileSync(
		python(),
		["bench/dyglib.py", ...files, ...settings],
		{ maxBuffer: 2 ** 28 },
	);
	const { events, training, tests }: Protocol = JSON.parse(text.toString());
	const options = { directed: true, bipartite: false };
	const { model } = await (
		await pool.fromLinks(withoutLoops(training), options)
	).fit({ method: "next" });
	const network = await pool.fromLinks(withoutLoops(events), options);
	const figures = { edgebank: [] as number[], next: [] as number[] };
	for (const batches of [tests.random, tests.historical]) {
		const asked = withoutLoops(batches.flatMap((batch) => batch.events));
		const scores = [...(await network.scoreNext(asked, { model }))];
		figures.edgebank.push(
			mean(batches.map((batch) => averagePrecision(batch.edgebank))),
		);
		figures.next.push(
			mean(
				batches.map((batch) =>
					averagePrecision(scores.splice(0, batch.events.length)),
				),
			),
		);
	}
	return figures;
}

export async function dyglibTable(pool: Pool): Promise<string> {
	const sets = await Promise.all([
		dyglib(pool, "uci", ["1", "unlimited", "window"]),
		dyglib(pool, "enron", ["0", "window", "repeat"]),
	]);
	const measured = (method: "edgebank" | "next"): string[] =>
		sets.flatMap((figures) =>
			figures[method].map((share) => (100 * share).toFixed(2)),
		);
	return table(
		[
			"AP",
			"UCI, random",
			"UCI, historical",
			"Enron, random",
			"Enron, historical",
		],
		[
			["EdgeBank, as published", "76.20", "65.50", "83.53", "76.53"],
			["EdgeBank, in this harness", ...measured("edgebank")],
			[
				"Best of 12 methods in the TPNet paper (Lu et al. 2024)",
				"97.35",
				"93.96",
				"92.90",
				"85.41",
			],
			["`next`", ...measured("next")],
		],
	);
}
