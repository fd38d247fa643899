/** `npm run bench:accuracy -- DATA_FOLDER [--only missing,heads,seal,future,attributes,recommenders,typed,goals,baskets,repeated,next,dyglib,chances,shortlist]` rewrites the tables of docs/accuracy.md. */

import { gunzipSync } from "node:zlib";
import {
	createPool,
	type EvaluateOptions,
	init,
	type MethodResult,
	type PooledNetwork,
	type Split,
} from "linkcast";
import { dataFile, wanted } from "../scripts/data.js";
import {
	type Cell,
	mean,
	percent,
	publish,
	table,
} from "../scripts/docs/markdown.js";

import { attributeSection } from "./attributes.js";
import { basketTable } from "./baskets.js";
import { FORECAST_HEADER, forecastRows } from "./forecasts.js";
import { goalTables } from "./goals.js";
import { headTables } from "./heads.js";
import { dyglibTable, nextTables } from "./next.js";
import { recommenderTable } from "./recommenders.js";
import { type DataSet, FILES, PLAIN } from "./sets.js";
import { filteredTable } from "./typed.js";

const PAGE = "docs/accuracy.md";

/** AUC × 100 as published by Zhang and Chen (2018). */
const SEAL: Partial<Record<DataSet, number>> = {
	USAir: 96.6,
	Celegans: 90.3,
	NS: 98.9,
	PB: 94.7,
	Ecoli: 97.6,
	Power: 87.6,
};

const TEMPORAL: DataSet[] = [
	"Hypertext",
	"SFHH",
	"EU email",
	"CollegeMsg",
	"Enron",
	"Football",
	"Bitcoin Alpha",
	"UK routes",
	"Hollywood",
];

const OTHER_TEMPORAL: DataSet[] = [
	"High school 2013",
	"High school 2011",
	"Hospital",
	"Workplace",
	"Haggle",
	"MathOverflow",
];

await init();
const pool = createPool();

function rowsOf(
	names: DataSet[],
	measure: (network: PooledNetwork, name: DataSet) => Promise<Cell[]>,
): Promise<Cell[][]> {
	const row = async (name: DataSet): Promise<Cell[]> => [
		name,
		...(await measure(
			await pool.readNetwork(dataFile(FILES[name]), PLAIN),
			name,
		)),
	];
	return Promise.all(names.map(row));
}

/** `auto`, and the best of the other methods, by AUC and then by average precision. */
async function against(
	network: PooledNetwork,
	options: EvaluateOptions,
): Promise<Cell[]> {
	const { results } = await network.evaluate({
		...options,
		methods: ["auto", ...(options.methods ?? [])],
		negatives: "all",
	});
	return (["auc", "averagePrecision"] as const).flatMap((metric) => {
		const [auto, ...others] = results as [MethodResult, ...MethodResult[]];
		const best = others.reduce((a, b) =>
			(b[metric] ?? 0) > (a[metric] ?? 0) ? b : a,
		);
		return [
			`${percent(auto[metric])}${auto.sd ? ` ± ${percent(auto.sd[metric])}` : ""}`,
			`${percent(best[metric])} \`${best.label}\``,
		];
	});
}

const HEADER = ["", "AUC, `auto`", "Best other", "AP, `auto`", "Best other"];

if (wanted("missing")) {
	const rows = await rowsOf(
		(Object.keys(FILES) as DataSet[]).slice(0, 12),
		(network, name) =>
			against(network, {
				methods: ["cn", "jaccard", "pa", "aa", "ra", "salton", "sorensen"],
				split: { kind: "random", repeats: name === "ego-Facebook" ? 2 : 10 },
			}),
	);
	publish(PAGE, "missing", table(HEADER, rows));
}

if (wanted("heads")) publish(PAGE, "heads", await headTables(pool));

interface PublishedSplits {
	nodes: number;
	splits: Record<"train" | "test" | "nonLinks", number[][]>[];
}

/** The mean AUC on SEAL's own splits and non-links, with nodes that have no link kept or dropped. */
async function onSealSplits(
	name: string,
	isolated: "keep" | "drop",
): Promise<number> {
	const file: PublishedSplits = JSON.parse(
		gunzipSync(dataFile(`splits/${name}.json.gz`)).toString(),
	);
	const nodes = Array.from(
		{ length: isolated === "keep" ? file.nodes : 0 },
		(_, node) => ({ id: node + 1 }),
	);
	const aucs = file.splits.map(async ({ train, test, nonLinks }) => {
		const network = await pool.fromLinks(
			{ nodes, links: train },
			{ bipartite: false },
		);
		const known = new Set(await network.nodes());
		const score = (pairs: number[][]): Promise<Float64Array> =>
			network.score(
				pairs.filter((pair) => pair.every((node) => known.has(`${node}`))),
			);
		const [links, others] = [await score(test), await score(nonLinks)];
		network.dispose();
		return mean(
			[...links].map((own) =>
				mean([...others].map((other) => (1 + Math.sign(own - other)) / 2)),
			),
		);
	});
	return mean(await Promise.all(aucs));
}

if (wanted("seal")) {
	const rows: Cell[][] = [];
	for (const [name, published] of Object.entries(SEAL)) {
		rows.push([
			name,
			published,
			percent(await onSealSplits(name, "keep")),
			percent(await onSealSplits(name, "drop")),
		]);
	}
	publish(
		PAGE,
		"seal",
		table(["AUC", "SEAL", '`auto`, `"keep"`', '`auto`, `"drop"`'], rows),
	);
}

if (wanted("future")) {
	const tables: string[] = [];
	for (const names of [TEMPORAL, OTHER_TEMPORAL]) {
		const networks: [string, PooledNetwork][] = [];
		for (const name of names)
			networks.push([
				name,
				await pool.readNetwork(dataFile(FILES[name]), PLAIN),
			]);
		tables.push(table(FORECAST_HEADER, await forecastRows(networks)));
	}
	publish(PAGE, "future", tables.join("\n\n"));
}

if (wanted("attributes"))
	publish(PAGE, "attributes", await attributeSection(pool));
if (wanted("recommenders"))
	publish(PAGE, "recommenders", await recommenderTable(pool));

if (wanted("typed")) publish(PAGE, "typed", filteredTable());
if (wanted("goals")) publish(PAGE, "goals", await goalTables());

if (wanted("baskets")) publish(PAGE, "baskets", basketTable());

if (wanted("repeated")) {
	const options: EvaluateOptions = {
		methods: ["edgebank", "recency", "frequency"],
		split: { kind: "time" },
		candidates: "all",
	};
	publish(
		PAGE,
		"repeated",
		table(
			HEADER,
			await rowsOf(
				["Hypertext", "SFHH", "EU email", "CollegeMsg", "Enron", "Football"],
				(network) => against(network, options),
			),
		),
	);
}

/** The sum of the scores of the top 100, 300 and 1,000, each over its number of hits. */
async function expectedOverFound(
	network: PooledNetwork,
	split: Split,
	seeds: number[],
): Promise<Cell[]> {
	const lists = [100, 300, 1000].map((top) => ({ top, expected: 0, found: 0 }));
	for (const seed of seeds) {
		const { hidden } = await network.split({ split, seed, observed: false });
		const links = new Set(hidden.map((pair) => pair.join("\t")));
		const best = await network.predict({ split, seed, top: 1000 });
		for (const list of lists) {
			for (const { source, target, score } of best.slice(0, list.top)) {
				list.expected += score;
				list.found += Number(links.has(`${source}\t${target}`));
			}
		}
	}
	return lists.map(
		({ expected, found }) => `${(expected / found).toFixed(2)} (${found})`,
	);
}

if (wanted("chances")) {
	const seeds = [101, 102, 103, 104, 105];
	const missing = await rowsOf(Object.keys(SEAL) as DataSet[], (network) =>
		expectedOverFound(network, { kind: "random" }, seeds),
	);
	const future = await rowsOf(TEMPORAL, (network) =>
		expectedOverFound(network, { kind: "time" }, [101]),
	);
	const lists = ["Top 100", "Top 300", "Top 1,000"];
	publish(
		PAGE,
		"chances",
		`${table(["Missing links", ...lists], missing)}\n\n${table(["Forecasts", ...lists], future)}`,
	);
}

if (wanted("next")) publish(PAGE, "next", await nextTables(pool));
if (wanted("dyglib")) publish(PAGE, "dyglib", await dyglibTable(pool));

if (wanted("shortlist")) {
	const rows = await rowsOf(
		["NS", "PB", "Ecoli", "Power", "CollegeMsg", "ego-Facebook"],
		async (network) => {
			const top = async (
				shortlist: boolean,
				count: number,
			): Promise<string[]> =>
				(
					await network.predict({
						method: { id: "auto", shortlist },
						top: count,
					})
				).map((pair) => `${pair.source} ${pair.target}`);
			const exact = await top(false, 1000);
			const kept = async (count: number): Promise<number> =>
				(await top(true, count)).filter((pair) =>
					exact.slice(0, count).includes(pair),
				).length;
			return [await kept(10), await kept(100), await kept(1000)];
		},
	);
	publish(
		PAGE,
		"shortlist",
		table(["", "Of the top 10", "Of the top 100", "Of the top 1,000"], rows),
	);
}

pool.dispose();
