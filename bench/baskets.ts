/** Suggestions for baskets: their precision beside simple rivals, and what they cost. */

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { type Network, type ReadOptions, readNetwork } from "linkcast";
import { openSuggester } from "linkcast/suggest";
import { dataFile } from "../scripts/data.js";
import { type Cell, table, time } from "../scripts/docs/markdown.js";
import { median } from "./jobs.js";
import { msOf } from "./live.js";
import { orderLines } from "./shapes.js";

const RETAIL = "shop/online-retail.csv.gz";
const BY_ORDER: ReadOptions = {
	columns: { source: "InvoiceNo", target: "StockCode", time: "InvoiceDate" },
	bipartite: true,
};
const END_OF_MAY = "2011-06-01";
const SMALLEST_TESTED = 5;
const QUESTIONS = 30;

export function basketTable(): string {
	const sets: [string, Network, at?: string][] = [
		[
			"Online Retail, June's orders (tuned)",
			readNetwork(dataFile(RETAIL), BY_ORDER),
			END_OF_MAY,
		],
		["Taobao", readNetwork(dataFile("shop/taobao-train.csv.gz"))],
		[
			"LastFM",
			readNetwork(dataFile("two-sided/lastfm-train.txt"), { bipartite: true }),
		],
		[
			"MovieLens",
			readNetwork(dataFile("shop/movielens-small.csv.gz"), {
				columns: { source: 0, target: 1, weight: 2 },
				bipartite: true,
			}),
		],
	];
	const rows = sets.flatMap(([name, network, at]) =>
		[1, 3].map((given): Cell[] => {
			const { results } = network.evaluateSuggest({
				given,
				at,
				minItems: SMALLEST_TESTED,
			});
			return [
				given === 1 ? name : "",
				given,
				...results.map((result) => result.precisionAtK.toFixed(3)),
			];
		}),
	);
	return table(
		[
			"Precision@10",
			"Items given",
			"`suggest`",
			"Its file",
			"Co-occurrence counts",
			"Popularity",
		],
		rows,
	);
}

const kilobytes = (bytes: Uint8Array): string =>
	`${Math.round(bytes.length / 1000)} KB`;

async function questionRows(): Promise<Cell[][]> {
	const shop = readNetwork(dataFile(RETAIL), {
		...BY_ORDER,
		columns: { source: "InvoiceNo", target: "StockCode" },
	});
	const file = shop.toSuggester();
	const suggester = await openSuggester(file);
	const { model } = shop.fit();
	const items = shop
		.suggest([], { top: 30 * QUESTIONS })
		.map((row) => row.node);
	const baskets = Array.from({ length: QUESTIONS }, (_, at) =>
		[0, 10, 20].map((step) => items[30 * at + step] ?? ""),
	);
	const typical = (ask: (basket: string[]) => unknown): number =>
		median(baskets.map((basket) => msOf(() => ask(basket))));
	const direct = typical((basket) => shop.suggest(basket));
	const small = typical((basket) => suggester.suggest(basket));
	const detour = typical((basket) => {
		shop.add(basket.map((item) => ["visitor", item]));
		shop.predict({ model, node: "visitor", top: 10 });
		shop.remove({ nodes: ["visitor"] });
	});
	const against = (ms: number): string =>
		`${time(ms)} against ${time(detour)}: ${Math.round(detour / ms)}×`;
	return [
		[
			"`suggest` for three items, against `add`, `predict` and `remove`",
			against(direct),
		],
		["The same by `linkcast/suggest`", against(small)],
		[
			"The suggester file of all four months",
			`${kilobytes(file)}, or ${kilobytes(gzipSync(file))} gzipped`,
		],
		[
			"`linkcast/suggest`, gzipped",
			kilobytes(gzipSync(readFileSync("dist/esm/suggest.js"))),
		],
	];
}

function buildingRow([name, bytes]: [string, Uint8Array]): Cell[] {
	const reading = msOf(() => readNetwork(bytes).dispose());
	const network = readNetwork(bytes);
	const building = msOf(() => network.toSuggester());
	network.dispose();
	return [
		name,
		`${time(building)} against ${time(reading)}: ${(building / reading).toFixed(1)}×`,
	];
}

export async function basketCosts(): Promise<string> {
	const shapes: [string, Uint8Array][] = [
		["Orders of 10 lines", orderLines((line) => Math.floor(line / 10))],
		["Orders of 1,000 lines", orderLines((line) => Math.floor(line / 1000))],
		[
			"One order has a third of the lines",
			orderLines((line) => (line % 3 === 0 ? 0 : Math.floor(line / 10))),
		],
		[
			"One item is in every order",
			orderLines(
				(line) => Math.floor(line / 4),
				(line) => line % 4 === 0,
			),
		],
	];
	return [
		table(["Online Retail", ""], await questionRows()),
		table(
			["A million generated lines", "`toSuggester` against reading them"],
			shapes.map(buildingRow),
		),
	].join("\n\n");
}
