import cytoscape from "cytoscape";
import { forceLink, forceSimulation } from "d3-force";
import Graph from "graphology";
import { expect, test } from "vitest";
import { describeBoth, expectFailure } from "../support/apis.js";

const records = () => [
	{ source: "1", target: "2", time: 10 },
	{ source: "2", target: "3", time: 20 },
];
const ids = ["1", "2", "3"];

function graphology() {
	const graph = new Graph({ type: "undirected" });
	for (const { source, target, time } of records())
		graph.mergeEdge(source, target, { time });
	return graph;
}

function simulated(nodes, links, id) {
	forceSimulation(nodes).force("link", forceLink(links).id(id)).stop().tick();
	return { nodes, links };
}

const elements = () =>
	cytoscape({
		elements: [
			...ids.map((id) => ({ data: { id } })),
			...records().map((data) => ({ data })),
		],
	});

const INPUTS = {
	"a graphology graph": graphology,
	"graphology's export": () => graphology().export(),
	"a Cytoscape instance": elements,
	"Cytoscape's JSON": () => elements().json(),
	"d3's nodes and links": () => ({
		nodes: ids.map((id) => ({ id })),
		links: records(),
	}),
	"d3's, after a simulation": () =>
		simulated(
			ids.map((id) => ({ id })),
			records(),
			(node) => node.id,
		),
	"d3's by position, after a simulation": () =>
		simulated(
			ids.map((name) => ({ name })),
			records().map(({ time }, at) => ({ source: at, target: at + 1, time })),
			(node) => node.index,
		),
	"records with other names": () =>
		records().map(({ source, target, time }) => ({
			ts: time,
			from: source,
			to: target,
			x: Number.NaN,
		})),
	"typed-array columns": () => ({
		source: Uint32Array.of(1, 2),
		target: BigInt64Array.of(2n, 3n),
		time: Float64Array.of(10, 20),
	}),
	"an iterator of tuples and records": () =>
		[[1, 2, 10], records()[1]].values(),
};

describeBoth("other libraries' graphs", (api) => {
	test.each(Object.keys(INPUTS))("%s", async (name) => {
		const network = await api.fromLinks(INPUTS[name]());
		expect(await network.summary()).toMatchObject({
			nodes: 3,
			links: 2,
			time: { first: 10, last: 20 },
		});
		expect(await network.predict({ method: "cn" })).toEqual([
			{ source: "1", target: "3", score: 1 },
		]);
	});

	test("named fields, dates and declared direction", async () => {
		const rows = [{ who: "a", whom: "b", at: new Date("2024-01-02") }];
		const network = await api.fromLinks(rows, {
			columns: { source: "who", target: "whom", time: "at" },
		});
		expect((await network.summary()).time).toMatchObject({
			dates: true,
			first: Date.UTC(2024, 0, 2) / 1000,
		});
		const directed = new Graph({ type: "directed" });
		directed.mergeEdge("a", "b");
		expect(
			(await (await api.fromLinks(directed)).summary()).notes.at(-1).code,
		).toBe("direction-ignored");
		await expectFailure(
			() =>
				api.fromLinks([
					["a", "b", 1],
					["b", "c"],
				]),
			"invalid-input",
			/Link 2.*time is missing/,
		);
	});
});
