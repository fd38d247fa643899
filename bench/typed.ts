/** Networks with types of link: filtered MRR on published splits, and what types cost in time. */

import { execFileSync } from "node:child_process";
import { gunzipSync } from "node:zlib";
import {
	type Filtered,
	fromLinks,
	type LinkEvent,
	type Method,
	memoryUsage,
	type Network,
	type ReadOptions,
	readNetwork,
} from "linkcast";
import { dataFile, dataPath } from "../scripts/data.js";
import { type Cell, table, time } from "../scripts/docs/markdown.js";
import { python } from "./hosts.js";
import { median } from "./jobs.js";
import { msOf } from "./live.js";
import { typedLinks } from "./shapes.js";

/** Each with the best published figure that is known to us. */
const GRAPHS: Record<string, string> = {
	UMLS: "0.94, ConvE",
	Kinship: "0.83, ConvE",
	"codex-s": "0.465, ComplEx",
	WN18RR: "0.551, NBFNet",
	fb237_v1_ind: "",
};
/** PyKEEN is stopped once it has had this many times Linkcast's time. */
const PEER_ALLOWANCE = 50;
const NODES_ASKED = 100;

const partOf = (graph: string, part: string): string =>
	`typed/${graph}/${part}.txt.gz`;

function triplesOf(graph: string, part: string): LinkEvent[] {
	const lines = gunzipSync(dataFile(partOf(graph, part)))
		.toString()
		.trim()
		.split("\n");
	return lines.map((line) => {
		const [source = "", type = "", target = ""] = line.split("\t");
		return { source, type, target };
	});
}

function filtered(graph: string, method: Method): Filtered | undefined {
	const [known, links] = [triplesOf(graph, "valid"), triplesOf(graph, "test")];
	// Its two parts are small, and are tested together.
	if (graph === "fb237_v1_ind") links.push(...known.splice(0));
	const network = readNetwork(dataFile(partOf(graph, "train")));
	const report = network.evaluate({
		methods: [method],
		split: { kind: "given", links },
		filtered: { known },
	});
	network.dispose();
	return report.results[0]?.filtered;
}

export function filteredTable(): string {
	const rows = Object.entries(GRAPHS).map(([graph, published]): Cell[] => {
		const auto = filtered(graph, "auto");
		const figures = [
			auto?.mrr,
			auto?.hits[1],
			auto?.hits[10],
			filtered(graph, "rules")?.mrr,
		];
		return [
			graph,
			...figures.map((figure) => figure?.toFixed(3) ?? ""),
			published,
		];
	});
	return table(
		[
			"",
			"MRR of `auto`",
			"Hits@1",
			"Hits@10",
			"MRR of `rules`",
			"Published MRR",
		],
		rows,
	);
}

interface Costs {
	training: number;
	list: number;
}

/** `questions` are links whose sources ask for their top 10 of that type. */
function costsOf(network: Network, questions: LinkEvent[]): Costs {
	const training = msOf(() => network.fit());
	const { types, goal } = network.summary();
	const lists = questions.map(({ source, type }) =>
		msOf(() =>
			network.predict({
				node: source,
				top: 10,
				type: types && !goal ? type : undefined,
			}),
		),
	);
	network.dispose();
	return { training, list: median(lists) };
}

function costRow(
	name: string,
	bytes: Uint8Array,
	options?: ReadOptions,
): Cell[] {
	const typed = readNetwork(bytes, options);
	const { directed, bipartite } = typed.summary();
	const events = typed.events();
	const stride = Math.floor(events.length / NODES_ASKED);
	const questions = events.filter((_, at) => at % stride === 0);
	const own = costsOf(typed, questions);
	const plain = costsOf(
		readNetwork(bytes, { ...options, directed, bipartite, types: false }),
		questions,
	);
	const against = (job: keyof Costs): string =>
		`${time(own[job])} against ${time(plain[job])}: ${(own[job] / plain[job]).toFixed(1)}×`;
	return [name, against("training"), against("list")];
}

function growthRow(links: number): Cell[] {
	const network = fromLinks(typedLinks(links), { directed: true });
	const training = msOf(() => network.fit());
	const list = msOf(() => network.predict());
	network.dispose();
	return [
		links.toLocaleString("en"),
		time(training),
		time(list),
		`${Math.round(memoryUsage() / 2 ** 20)} MB`,
	];
}

/** How far PyKEEN's ComplEx gets on CoDEx-S in its allowance. */
export function embeddingsLine(): string {
	const graph = "codex-s";
	const network = readNetwork(dataFile(partOf(graph, "train")));
	const ms = msOf(() => network.fit());
	network.dispose();
	const paths = ["train", "valid", "test"].map((part) =>
		dataPath(partOf(graph, part)),
	);
	const seconds = (PEER_ALLOWANCE * ms) / 1000;
	const { mrr, epochs } = JSON.parse(
		execFileSync(python(), ["bench/embeddings.py", String(seconds), ...paths], {
			encoding: "utf8",
		}),
	);
	return (
		`On CoDEx-S, \`auto\` trains in ${time(ms)} and reaches a filtered MRR of ${filtered(graph, "auto")?.mrr.toFixed(3)}. ` +
		`PyKEEN's ComplEx reaches ${mrr.toFixed(3)} in ${PEER_ALLOWANCE} times that time, which is ${epochs} epochs on one thread.`
	);
}

export function typedCosts(): string {
	// The engine optimises what it has seen run.
	costRow("", dataFile(partOf("UMLS", "train")));
	const ratings = { columns: { source: 0, target: 1, weight: 2 } };
	const rows = [
		...Object.keys(GRAPHS).map((graph) =>
			costRow(graph, dataFile(partOf(graph, "train"))),
		),
		costRow("Taobao", dataFile("shop/taobao-train.csv.gz")),
		costRow("MovieLens", dataFile("shop/movielens-small.csv.gz"), {
			...ratings,
			bipartite: true,
		}),
		costRow(
			"Bitcoin Alpha",
			dataFile("temporal/soc-sign-bitcoinalpha.csv.gz"),
			{ ...ratings, directed: true },
		),
	];
	return [
		table(
			["With types, against without", "Training", "One node's top 10"],
			rows,
		),
		table(
			[
				"Generated triples in 200 types",
				"Training",
				"Top 100 of any type",
				"Wasm memory",
			],
			[1e5, 1e6].map(growthRow),
		),
	].join("\n\n");
}
