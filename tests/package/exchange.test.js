import { spawnSync } from "node:child_process";
import { fromLinks, readNetwork, toCsv } from "linkcast";
import { describe, expect, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import { communities } from "../support/networks.js";

describeBoth("links from a program", (api) => {
	test.each([[new Uint32Array([0, 1, 1, 2, 2, 3])], [[0, 1, 1, 2]]])(
		"a flat list is refused: %o",
		async (flat) => {
			await expectFailure(
				() => api.fromLinks(flat),
				"invalid-input",
				/flat list/,
			);
		},
	);

	test("a first tuple is a header only if its names are no nodes, and then with a note", async () => {
		const links = await api.fromLinks([
			["from", "to"],
			["to", "x"],
		]);
		expect((await links.summary()).links).toBe(2);
		const headed = await api.fromLinks([
			["from", "to"],
			["a", "b"],
		]);
		expect(await headed.summary()).toMatchObject({
			links: 1,
			notes: [{ code: "header" }],
		});
	});

	test("stamps a nanosecond apart stay apart, and in order", async () => {
		const start = 1_700_000_000_000_000_000n;
		const rows = [
			["a", "b", start + 1n],
			["b", "c", start + 2n],
			["a", "c", start + 3n],
		];
		const text = `source,target,time\n${rows.join("\n")}`;
		for (const network of [
			await api.fromLinks(rows),
			await api.readNetwork(text),
		]) {
			expect((await network.summary()).timestamps).toBe(3);
			expect(
				(
					await network.split({
						split: { kind: "time", at: String(start + 2n) },
					})
				).hidden,
			).toEqual([["a", "c"]]);
		}
	});

	test("a detached buffer is a LinkcastError", async () => {
		const bytes = new TextEncoder().encode("a b");
		structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
		await expectFailure(
			() => api.readNetwork(bytes),
			"invalid-input",
			/detached/,
		);
		await expectFailure(
			() => api.readNetwork(bytes.buffer),
			"invalid-input",
			/detached/,
		);
	});
});

describe("CSV", () => {
	test("several reports give a row for each of their methods", () => {
		const network = fromLinks(communities());
		const reports = [
			network.evaluate({ methods: ["ra", "cn"] }),
			network.evaluate({ methods: ["pa"] }),
		];
		const rows = toCsv(reports).trim().split("\r\n");
		expect(rows.map((row) => row.split(",")[0])).toEqual([
			"method",
			"ra",
			"cn",
			"pa",
		]);
	});

	test("names are inert in a spreadsheet, and read back as they were", () => {
		const names = ["-a", "=1+1", "'=x", "''@y", "'plain", "+1"];
		const text = toCsv(
			names.map((source) => ({ source, target: "hub", score: 0.5 })),
		);
		expect(text).not.toMatch(/^[-=+@]/m);
		expect(readNetwork(text).nodes().sort()).toEqual([...names, "hub"].sort());
	});
});

const PYTHON = process.env.PYTHON ?? "python3";
const hasNetworkx = spawnSync(PYTHON, ["-c", "import networkx"]).status === 0;
if (!hasNetworkx)
	console.log("Python has no NetworkX, so the exports are not opened with it.");

function openInNetworkx(gexf) {
	const program = `
import json, sys, networkx
graph = networkx.read_gexf(sys.stdin.buffer, relabel=True)
edges = [[*sorted([x, y]), bool(data.get("predicted"))] for x, y, data in graph.edges(data=True)]
print(json.dumps({"kind": type(graph).__name__, "edges": sorted(edges)}))`;
	const { stdout, stderr } = spawnSync(PYTHON, ["-c", program], {
		input: gexf,
		encoding: "utf8",
	});
	expect(stderr).toBe("");
	return JSON.parse(stdout);
}

describe.each([
	["no time", "source,target / a,b / b,<c>"],
	["numbers", "source,target,time,weight / a,b,1,2 / b,<c>,2.5,-1 / a,b,3,1"],
	["days", "source,target,time / a,b,2024-01-02 / b,<c>,2024-03-04"],
	[
		"instants",
		"source,target,time / a,b,2024-01-02T10:00:01Z / b,<c>,2024-03-04T00:00:00.5Z",
	],
])("GEXF with %s", (_, text) => {
	const network = readNetwork(lines(text));
	const gexf = network.toGexf({
		predictions: network.predictEach({ method: "cn" }),
	});

	test("holds a predicted pair once, and reads back", () => {
		expect(gexf.match(/<edge /g)).toHaveLength(3);
		expect(readNetwork(network.toGexf()).summary().time).toEqual(
			network.summary().time,
		);
	});

	test.skipIf(!hasNetworkx)("opens in NetworkX", () => {
		expect(openInNetworkx(gexf)).toEqual({
			kind: "Graph",
			edges: [
				["<c>", "a", true],
				["<c>", "b", false],
				["a", "b", false],
			],
		});
	});
});
