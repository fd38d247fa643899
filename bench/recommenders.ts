/** Every user's top 20, against tuned EASE and ALS in the same run. */

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Pool } from "linkcast";
import { dataFile } from "../scripts/data.js";
import { type Cell, percent, table } from "../scripts/docs/markdown.js";
import { inFolder, python } from "./hosts.js";
import { uniform } from "./shapes.js";

const TOP = 20;
type Pairs = string[][];
type Quality = [recall: number, ndcg: number];

function pairsOf(file: string): Pairs {
	const lines = new TextDecoder().decode(dataFile(file)).trim().split("\n");
	return lines.map((line) => line.trim().split(/\s+/).slice(0, 2));
}

/** About 100,000 ratings by 1,000 users of 1,700 items with hidden tastes; a fifth is for testing. */
function denseRatings(): [train: Pairs, test: Pairs] {
	const [users, items, tastes] = [1000, 1700, 12];
	const random = uniform(7);
	const normal = (): number =>
		Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
	const taste = (): number[] =>
		Array.from({ length: tastes }, (_, axis) => normal() / (axis + 1) ** 0.25);
	const catalogue = Array.from({ length: items }, () => ({
		fame: 1.3 * normal(),
		taste: taste(),
	}));
	const [train, test]: [Pairs, Pairs] = [[], []];
	for (let user = 0; user < users; user++) {
		const own = taste();
		const liked = catalogue.map(({ fame, taste }, item) => {
			const fit = taste.reduce(
				(sum, value, axis) => sum + value * (own[axis] ?? 0),
				0,
			);
			return { item, liking: fame + 0.7 * fit - Math.log(-Math.log(random())) };
		});
		liked.sort((a, b) => b.liking - a.liking);
		for (const { item } of liked.slice(0, 20 + Math.exp(4 + 0.9 * normal()))) {
			(random() < 0.2 ? test : train).push([`${user}`, `${item}`]);
		}
	}
	return [train, test];
}

function byUser(pairs: Pairs): Map<string, string[]> {
	const lists = new Map<string, string[]>();
	for (const [user = "", item = ""] of pairs)
		lists.set(user, [...(lists.get(user) ?? []), item]);
	return lists;
}

function judge(offered: Pairs, test: Pairs): Quality {
	const lists = byUser(offered);
	const wanted = byUser(test);
	let [recall, ndcg] = [0, 0];
	for (const [user, items] of wanted) {
		let [hits, gain, ideal] = [0, 0, 0];
		for (let place = 0; place < TOP; place++) {
			const isHit = Number(items.includes(lists.get(user)?.[place] ?? ""));
			hits += isHit;
			gain += isHit / Math.log2(place + 2);
			if (place < items.length) ideal += 1 / Math.log2(place + 2);
		}
		recall += hits / items.length / wanted.size;
		ndcg += gain / ideal / wanted.size;
	}
	return [recall, ndcg];
}

function peers(split: Pairs[]): Promise<Record<string, Quality>> {
	return inFolder((folder) => {
		const paths = split.map((pairs, part) => {
			const path = join(folder, `${part}.txt`);
			writeFileSync(path, pairs.map((pair) => pair.join(" ")).join("\n"));
			return path;
		});
		const env = { ...process.env, OPENBLAS_NUM_THREADS: "1" };
		return JSON.parse(
			execFileSync(python(), ["bench/recommenders.py", ...paths], {
				encoding: "utf8",
				env,
			}),
		);
	});
}

async function measure(
	pool: Pool,
	[train, test]: [Pairs, Pairs],
): Promise<Record<string, Quality>> {
	const network = await pool.fromLinks(train, { bipartite: true });
	const results: Record<string, Quality> = {};
	for (const method of ["auto", "ease", "svd"] as const) {
		const rows = await network.predictEach({ method, top: TOP });
		results[`\`${method}\``] = judge(
			rows.map(({ source, target }) => [source, target]),
			test,
		);
	}
	return { ...results, ...(await peers([train, test])) };
}

export async function recommenderTable(pool: Pool): Promise<string> {
	const columns = [
		await measure(pool, [
			pairsOf("two-sided/lastfm-train.txt"),
			pairsOf("two-sided/lastfm-test.txt"),
		]),
		await measure(pool, denseRatings()),
	];
	const rows = Object.keys(columns[0] ?? {}).map((name): Cell[] => [
		name,
		...columns.map((column) =>
			(column[name] ?? []).map((value) => percent(value)).join(" / "),
		),
	]);
	return table(
		["Recall@20 / NDCG@20", "LastFM", "Dense ratings, generated"],
		rows,
	);
}
