/** The top of `auto`'s list on networks of many kinds: its hits, its sure pairs, and the sum of its scores. */

import { readdirSync } from "node:fs";
import type { Method, Pool, PooledNetwork, ReadOptions } from "linkcast";
import { dataFile, dataPath } from "../scripts/data.js";
import { type Cell, table } from "../scripts/docs/markdown.js";

const SEEDS = [101, 102, 103, 104, 105];
const TOP = 100;
/** Sure pairs are looked for this far down the list. */
const DEPTH = 1000;
const SURE = 0.9;

/** The networks that the sampling of extreme pairs and the calibration were tuned on. */
const TUNED = new Set([
	"airlines",
	"american_revolution",
	"as20000102",
	"BioGrid-Bos-Taurus",
	"BioGrid-Co-Purification",
	"ca-GrQc",
	"codeminer",
	"cpan-authors",
	"dutch-textiles",
	"eva-corporate",
	"iscas89-s5378",
	"karate",
	"ODLIS",
	"openflights-routes",
	"polbooks",
	"rhesusbrain",
	"train_bombing",
	"word_adjacencies",
]);

interface Head {
	hits: number;
	expected: number;
	sure: number;
	sureHits: number;
}

interface Measured {
	name: string;
	auto: Head;
	/** Of the better of `ra` and `l3`. */
	rivalHits: number;
	/** False if an index stood in. */
	hasChances: boolean;
}

async function headOf(network: PooledNetwork, method: Method): Promise<Head> {
	const head = { hits: 0, expected: 0, sure: 0, sureHits: 0 };
	for (const seed of SEEDS) {
		const options = { split: { kind: "random" }, seed } as const;
		const { hidden } = await network.split({ ...options, observed: false });
		const links = new Set(hidden.map((pair) => pair.join("\t")));
		const best = await network.predict({ ...options, method, top: DEPTH });
		for (const [place, { source, target, score }] of best.entries()) {
			const hit = Number(links.has(`${source}\t${target}`));
			if (place < Math.min(TOP, links.size)) {
				head.hits += hit;
				head.expected += score;
			}
			if (score >= SURE) {
				head.sure++;
				head.sureHits += hit;
			}
		}
	}
	return head;
}

async function measure(pool: Pool, file: string): Promise<Measured> {
	const options: ReadOptions = file.startsWith("openflights")
		? { header: false, columns: { source: 2, target: 4 } }
		: { bipartite: false };
	const network = await pool.readNetwork(dataFile(`wide/${file}`), options);
	const [ra, l3] = [await headOf(network, "ra"), await headOf(network, "l3")];
	const measured = {
		name: file.replace(/\.\w+\.gz$/, ""),
		auto: await headOf(network, "auto"),
		rivalHits: Math.max(ra.hits, l3.hits),
		hasChances: (await network.fit()).trained,
	};
	network.dispose();
	return measured;
}

function rowOf({ name, auto, rivalHits, hasChances }: Measured): Cell[] {
	return [
		name,
		auto.hits,
		rivalHits,
		hasChances ? auto.expected.toFixed(0) : "",
		hasChances && auto.sure > 0 ? `${auto.sureHits} of ${auto.sure}` : "",
	];
}

function tableOf(title: string, all: Measured[]): string {
	const sum = (count: (own: Measured) => number): number =>
		all.reduce((total, own) => total + count(own), 0);
	const ofChances = (field: keyof Head): number =>
		sum((own) => (own.hasChances ? own.auto[field] : 0));
	const total: Measured = {
		name: "**All**",
		auto: {
			hits: sum((own) => own.auto.hits),
			expected: ofChances("expected"),
			sure: ofChances("sure"),
			sureHits: ofChances("sureHits"),
		},
		rivalHits: sum((own) => own.rivalHits),
		hasChances: true,
	};
	const header = [
		title,
		"Hits of `auto`",
		"Of the better of `ra` and `l3`",
		"Sum of `auto`'s scores",
		"Right among those scored 0.9 or more",
	];
	return table(header, [...all, total].map(rowOf));
}

export async function headTables(pool: Pool): Promise<string> {
	const files = readdirSync(dataPath("wide")).sort((a, b) =>
		a.localeCompare(b, "en"),
	);
	const all = await Promise.all(files.map((file) => measure(pool, file)));
	return [
		tableOf(
			"Left out of the tuning",
			all.filter(({ name }) => !TUNED.has(name)),
		),
		tableOf(
			"Tuned on",
			all.filter(({ name }) => TUNED.has(name)),
		),
	].join("\n\n");
}
