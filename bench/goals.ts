/** Lists for a goal (what is bought, liked or trusted), against simple rivals and ALS. */

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { fromLinks, type Network } from "linkcast";
import { dataFile } from "../scripts/data.js";
import { type Cell, mean, table } from "../scripts/docs/markdown.js";
import { inFolder, python } from "./hosts.js";
import { uniform } from "./shapes.js";

const TOP = 10;
const HIDDEN_SHARE = 0.2;
const SEEDS = [1, 2, 3];
const MIDDLE_RATING = 3;

type Row = [source: string, target: string, value: string];
/** Each entry of each list, as "user item". */
type Lists = string[];

function rowsOf(file: string): Row[] {
	const lines = gunzipSync(dataFile(file)).toString().trim().split(/\r?\n/);
	const rows = lines.map((line) => line.split(",").slice(0, 3) as Row);
	return rows[0]?.[0].startsWith("user") ? rows.slice(1) : rows;
}

function split(rows: Row[], seed: number): [train: Row[], test: Row[]] {
	const next = uniform(7919 * seed);
	const parts: [Row[], Row[]] = [[], []];
	for (const row of rows) parts[next() < HIDDEN_SHARE ? 1 : 0].push(row);
	return parts;
}

const keyOf = ([source, target]: readonly string[]): string =>
	`${source} ${target}`;

function listsOf(network: Network, exclude: Row[] = []): Lists {
	const rows = network.predictEach({
		top: TOP,
		exclude: exclude.map((row) => row.slice(0, 2)),
	});
	network.dispose();
	return rows.map(({ source, target }) => keyOf([source, target]));
}

/** The lists of ALS under each setting. Each row's value is its type. */
function alsLists(
	rows: Row[],
	barred: string[],
	weights: Record<string, number>[],
): Promise<Lists[]> {
	const [users, items] = [0, 1].map((end) => [
		...new Set(rows.map((row) => row[end])),
	]) as [string[], string[]];
	const [userNumbers, itemNumbers] = [users, items].map(
		(names) => new Map(names.map((name, at) => [name, at])),
	);
	const numbered = rows.map(([user, item, type]) => [
		userNumbers?.get(user),
		itemNumbers?.get(item),
		type,
	]);
	return inFolder((folder) => {
		const task = join(folder, "task.json");
		writeFileSync(
			task,
			JSON.stringify({ rows: numbered, barred, weights, top: TOP }),
		);
		const env = { ...process.env, OPENBLAS_NUM_THREADS: "1" };
		const all: number[][][] = JSON.parse(
			execFileSync(python(), ["bench/goals.py", task], {
				encoding: "utf8",
				env,
				maxBuffer: 2 ** 28,
			}),
		);
		return all.map((lists) =>
			lists.flatMap((list, user) =>
				list.map((item) => `${users[user]} ${items[item]}`),
			),
		);
	});
}

function hits(lists: Lists, test: Row[]): number {
	const offered = new Set(lists);
	return test.filter((row) => offered.has(keyOf(row))).length;
}

async function purchases(): Promise<string> {
	const [train, test] = [
		rowsOf("shop/taobao-train.csv.gz"),
		rowsOf("shop/taobao-test.csv.gz"),
	];
	const records = train.map(([user, item, event]) => ({ user, item, event }));
	const weights = [40, 400].flatMap((buy) =>
		[1, 3].map((factor) => ({ buy, cart: factor * buy })),
	);
	const rate = (lists: Lists): number => hits(lists, test) / test.length;
	const rates: [string, number][] = [
		["`auto`", rate(listsOf(fromLinks(records)))],
		[
			"`auto` with `types: false`",
			rate(listsOf(fromLinks(records, { types: false }))),
		],
		[
			"ALS (implicit), tuned",
			Math.max(...(await alsLists(train, ["buy"], weights)).map(rate)),
		],
	];
	return table(
		["Taobao", "The next purchase is in the top 10"],
		rates.map(([name, rate]) => [name, rate.toFixed(3)]),
	);
}

async function likings(): Promise<string> {
	const verdictOf = (row: Row): string =>
		["disliked", "neutral", "liked"][
			1 + Math.sign(Number(row[2]) - MIDDLE_RATING)
		] ?? "";
	const only = (verdict: string, rows: Row[]): Row[] =>
		rows.filter((row) => verdictOf(row) === verdict);
	const weights = [3, 10].flatMap((liked) => [
		{ liked, neutral: 0, disliked: 0 },
		{ liked, neutral: 1, disliked: -liked },
	]);
	const runs = new Map<string, [liked: number, disliked: number][]>();
	for (const seed of SEEDS) {
		const [train, test] = split(rowsOf("shop/movielens-small.csv.gz"), seed);
		const judge = (lists: Lists): [number, number] => [
			hits(lists, only("liked", test)),
			hits(lists, only("disliked", test)),
		];
		const record = ([user, film, rating]: Row): object => ({
			user,
			film,
			rating,
		});
		const plain = { bipartite: true, liked: false };
		const others = train.filter((row) => verdictOf(row) !== "liked");
		const als = await alsLists(
			train.map((row) => [row[0], row[1], verdictOf(row)]),
			["liked", "neutral", "disliked"],
			weights,
		);
		const results = {
			"`auto`": judge(
				listsOf(fromLinks(train.map(record), { bipartite: true })),
			),
			"`auto` on the liked ratings alone, with the other rated films excluded":
				judge(
					listsOf(fromLinks(only("liked", train).map(record), plain), others),
				),
			"`auto` with `liked: false`": judge(
				listsOf(fromLinks(train.map(record), plain)),
			),
			"ALS (implicit), tuned for liked hits": als
				.map(judge)
				.reduce((a, b) => (b[0] > a[0] ? b : a)),
		};
		for (const [name, result] of Object.entries(results))
			runs.set(name, [...(runs.get(name) ?? []), result]);
	}
	const rows = [...runs].map(([name, own]): Cell[] => [
		name,
		...([0, 1] as const).map((at) =>
			Math.round(mean(own.map((run) => run[at]))),
		),
	]);
	return table(
		["MovieLens, ten films a user", "Later liked", "Later disliked"],
		rows,
	);
}

function signAuc(seed: number): number {
	const [train, test] = split(
		rowsOf("temporal/soc-sign-bitcoinalpha.csv.gz"),
		seed,
	);
	const network = fromLinks(
		train.map(([source, target, weight]) => ({ source, target, weight })),
		{ directed: true },
	);
	const known = new Set(network.nodes());
	const goodness = (sign: number): number[] => {
		const rows = test.filter(
			([x, y, value]) =>
				known.has(x) && known.has(y) && Math.sign(Number(value)) === sign,
		);
		const pairs = rows.map((row) => row.slice(0, 2));
		const disliked = network.score(pairs, { type: "disliked" });
		return [...network.score(pairs)].map(
			(liked, at) => liked / (liked + (disliked[at] ?? 0)),
		);
	};
	const [trusted, distrusted] = [goodness(1), goodness(-1)];
	network.dispose();
	return mean(
		trusted.map((own) =>
			mean(distrusted.map((other) => (1 + Math.sign(own - other)) / 2)),
		),
	);
}

export async function goalTables(): Promise<string> {
	const signs = `On Bitcoin Alpha, read without its times, \`liked / (liked + disliked)\` tells trust from distrust with an AUC of **${mean(SEEDS.map(signAuc)).toFixed(3)}**.`;
	return [await purchases(), await likings(), signs].join("\n\n");
}
