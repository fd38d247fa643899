import {
	fromLinks,
	init,
	inspect,
	readNetwork,
	toCsv,
	toJson,
	toTable,
} from "linkcast";
import { describe, expect, test } from "vitest";
import { communities } from "../support/networks.js";

import { codes, linksOf } from "../support/views.js";

await init();

describe("writing", () => {
	const labels = ["<img src=x onerror=alert(1)>", "=1+1", 'a "b", c'];
	const network = fromLinks([
		[labels[0], labels[2]],
		[labels[1], labels[2]],
	]);
	const predictions = network.predict({ method: "cn" });

	test("labels stay text in CSV, JSON and GEXF", () => {
		expect(toCsv(predictions)).toBe(
			"source,target,score\r\n<img src=x onerror=alert(1)>,'=1+1,1\r\n",
		);
		expect(JSON.parse(toJson(predictions))).toEqual(predictions);
		const gexf = network.toGexf({ predictions });
		expect([
			gexf.includes("<img"),
			gexf.match(/for="predicted" value="true"/g).length,
		]).toEqual([false, 1]);
		expect([linksOf(readNetwork(gexf)), codes(readNetwork(gexf))]).toEqual([
			linksOf(network),
			["predicted-links"],
		]);
		expect(inspect(gexf).format).toBe("gexf");
	});

	test("a report has one row a method, with its protocol", () => {
		const report = fromLinks(communities()).evaluate({
			methods: ["ra", { id: "lstv", index: "cn", alpha: 1 }],
			split: { kind: "random", repeats: 2 },
		});
		const [header, first, second] = toCsv(report).split("\r\n");
		expect(header).toMatch(/^method,auc,.*sd\.auc,.*seed,.*knownActivity/);
		expect([first.split(",")[1], second.split('"')[1]]).toEqual([
			String(report.results[0].auc),
			"lstv(index: cn, alpha: 1)",
		]);
	});
});

test("toCsv keeps the reasons", () => {
	const network = readNetwork("a,b\nb,c");
	expect(toCsv(network.predict({ method: "cn", reasons: 2 }))).toBe(
		'source,target,score,reasons\r\na,c,1,"Shares 1 neighbour, b"\r\n',
	);
});

test("toTable takes the report's own names for its metrics", () => {
	const report = readNetwork("a,b\nb,c\nc,d").evaluate({
		methods: ["cn", "pa"],
		split: { kind: "given", links: [["a", "c"]] },
		hits: [1],
	});
	const heading = (metrics) => toTable(report, { metrics }).split("\n")[0];
	expect(heading(["auc", "rankingScore", "hits"])).toBe(
		"| Method | AUC | Ranking score | Hits@1 |",
	);
	expect(heading(["averagePrecision"])).toBe(heading(["AP"]));
	expect(heading(undefined)).toBe("| Method | AUC | AP | Hits@1 |");
});
