// A short list skips sources by their bounds, and must still be the head of the whole ranking.

import { fromLinks, init } from "linkcast";
import { describe, expect, test } from "vitest";
import { communities, random } from "../support/networks.js";

await init();
const AT_ONE_STAMP = communities({ nodes: 500, events: 900 }).map(
	([source, target]) => [source, target, 1],
);
const METHODS = ["path", "ccpa", "l3", "lp", "lstv"];

describe.each([{}, { directed: true }, { bipartite: true }])(
	"in %o",
	(kind) => {
		const network = fromLinks(AT_ONE_STAMP, kind);
		const unsuited = network.suitability().unsuited.map(({ id }) => id);
		test.each(METHODS.filter((id) => !unsuited.includes(id)))(
			"the top of %s is exact",
			(method) => {
				const whole = network.predict({ method, top: 250_000 });
				const top = network.predict({ method, top: 25 });
				expect(top).toEqual(whole.slice(0, 25));
			},
		);
	},
);

test("shortest paths are measured from every node of a ring longer than one batch", () => {
	const ring = fromLinks(
		Array.from({ length: 151 }, (_, node) => [node, (node + 1) % 151]),
	);
	expect(ring.statistics({ paths: true })).toMatchObject({
		diameter: 75,
		averagePathLength: 38,
	});
});

test.each([
	["katz", {}],
	["katz", { directed: true }],
	["pagerank", {}],
	["pagerank", { directed: true }],
	["pagerank", { bipartite: true }],
])(
	"bounds from short walks lose none of %s's best pairs in %o",
	(method, kind) => {
		const next = random(4);
		const node = () => Math.floor(500 * next() ** 2);
		const network = fromLinks(
			Array.from({ length: 2500 }, () => [node(), node()]),
			kind,
		);
		// With links among the candidates, no bounds are used.
		const ends = ({ source, target }) => `${source} ${target}`;
		const links = new Set(network.events().map(ends));
		const all = network.predict({ method, candidates: "all", top: 3000 });
		const wanted = all.filter((pair) => !links.has(ends(pair))).slice(0, 50);
		expect(network.predict({ method, top: 50 }).map(ends)).toEqual(
			wanted.map(ends),
		);
	},
);
