/** What node attributes add, and the comparison with a graph neural network on Cora. */

import type { Pool, PooledNetwork, Split } from "linkcast";
import { dataFile } from "../scripts/data.js";
import { type Cell, mean, percent, table } from "../scripts/docs/markdown.js";
import { uniform } from "./shapes.js";

const CORA = [
	"attributes/cora-links.csv",
	"attributes/cora-nodes.csv",
] as const;
const SCHOOL = [
	"temporal/HighSchool2013_proximity_net.csv.gz",
	"attributes/HighSchool2013_metadata.txt",
] as const;
const TWITCH = [
	"attributes/twitch_PTBR_edges.csv",
	"attributes/twitch_PTBR_target.csv",
] as const;
const SEEDS = [11, 12, 13, 14, 15];

async function described(
	pool: Pool,
	[links, nodes]: readonly [string, string],
): Promise<PooledNetwork> {
	const network = await pool.readNetwork(dataFile(links));
	await network.addNodes(dataFile(nodes));
	return network;
}

async function withNoise(pool: Pool, links: string): Promise<PooledNetwork> {
	const network = await pool.readNetwork(dataFile(links));
	const random = uniform(1);
	const word = (count: number): string => `w${Math.floor(count * random())}`;
	const record = (id: string): object => ({
		id,
		number: random(),
		category: word(10),
		text: Array.from({ length: 5 }, () => word(100)).join(" "),
		vector: Array.from({ length: 16 }, () => random() - 0.5),
	});
	await network.addNodes((await network.nodes()).map(record));
	return network;
}

/** 70% of the links are seen, and 20% are tested against as many random non-links. */
async function coraHits(pool: Pool, seed: number): Promise<number> {
	const whole = await described(pool, CORA);
	const { nodes, observed, hidden } = await whole.split({
		split: { kind: "random", fraction: 0.3, isolated: "keep" },
		seed,
	});
	const network = await pool.fromLinks(observed);
	await network.addNodes(dataFile(CORA[1]));
	const tested = hidden.filter((_, place) => place % 3 > 0);
	const links = new Set(
		[...observed.map(({ source, target }) => [source, target]), ...hidden].map(
			String,
		),
	);
	const random = uniform(seed);
	const someNode = (): string =>
		nodes[Math.floor(random() * nodes.length)] ?? "";
	const nonLinks: string[][] = [];
	while (nonLinks.length < tested.length) {
		const pair = [someNode(), someNode()].sort();
		if (pair[0] !== pair[1] && !links.has(String(pair))) nonLinks.push(pair);
	}
	const bar = (await network.score(nonLinks)).sort().at(-100) ?? Number.NaN;
	return (
		(await network.score(tested)).filter((score) => score > bar).length /
		tested.length
	);
}

export async function attributeSection(pool: Pool): Promise<string> {
	const random = { kind: "random", repeats: 3 } as const;
	const newcomers = { kind: "nodes", repeats: 3 } as const;
	const cases: [string, Promise<PooledNetwork>, Split][] = [
		["Cora, missing links", described(pool, CORA), random],
		["Cora, newcomers", described(pool, CORA), newcomers],
		[
			"High school 2013, from its first 5% of events",
			described(pool, SCHOOL),
			{ kind: "time", fraction: 0.95 },
		],
		[
			"High school 2013, the last 20%",
			described(pool, SCHOOL),
			{ kind: "time" },
		],
		["High school 2013, newcomers", described(pool, SCHOOL), newcomers],
		["Twitch, missing links", described(pool, TWITCH), random],
		["Twitch, newcomers", described(pool, TWITCH), newcomers],
		["PB with four columns of noise", withNoise(pool, "static/PB.txt"), random],
	];
	const rows = cases.map(async ([name, network, split]): Promise<Cell[]> => {
		const { results } = await (await network).evaluate({
			methods: ["auto", { id: "auto", attributes: false }, "attributes"],
			split,
		});
		return [
			name,
			...results.map(
				(result) =>
					`${percent(result.auc)} / ${percent(result.averagePrecision)}`,
			),
		];
	});
	const header = [
		"AUC / AP",
		"`auto`",
		"`auto` on links alone",
		"`attributes`",
	];
	const hits = await Promise.all(SEEDS.map((seed) => coraHits(pool, seed)));
	return `${table(header, await Promise.all(rows))}\n\nHits@100 on Cora: **${percent(mean(hits))}** (${hits.map((own) => percent(own)).join(", ")}).`;
}
