// On links drawn at random there is nothing to find, so no protocol may let a method beat chance.

import { compare, fromLinks, init } from "linkcast";
import { describe, expect, test } from "vitest";
import { noise, random } from "../support/networks.js";

await init();

const KINDS = [{}, { directed: true }, { bipartite: true }];
const timed = (links) => links.map((link, time) => [...link, time]);

/** Methods that win if a protocol lets them: an index upside down, and a liking for lone nodes. */
const PERVERSE = [
	{
		name: "minus katz",
		method: (observed) => (pairs) =>
			observed.score(pairs, { method: "katz" }).map((score) => -score),
	},
	{
		name: "minus pa",
		method: (observed) => (pairs) =>
			observed.score(pairs, { method: "pa" }).map((score) => -score),
	},
];

describe.each(KINDS)("random links, read as %o", (kind) => {
	const network = fromLinks(timed(noise({ nodes: 500, links: 4000 })), {
		bipartite: false,
		...kind,
	});

	test.each([
		{ split: { kind: "random", fraction: 0.2 } },
		{ split: { kind: "nodes", fraction: 0.1 } },
		{ split: { kind: "time" } },
		{ split: { kind: "time", cuts: 2 } },
		{ split: { kind: "time" }, candidates: "all" },
		{ split: { kind: "time" }, negatives: 20_000 },
		{ split: { kind: "random", fraction: 0.2 }, negatives: "hard" },
		{ split: { kind: "nodes", fraction: 0.1 }, negatives: "hard" },
		{ split: { kind: "time" }, candidates: "all", negatives: "hard" },
	])("nothing beats chance under %j", (protocol) => {
		const report = network.evaluate({
			...protocol,
			methods: ["auto", "l3"],
			scores: PERVERSE,
		});
		for (const { label, auc, mrr } of report.results) {
			expect(auc, label).toBeLessThan((report.chance ?? 0.5) + 0.05);
			if (mrr !== undefined)
				expect(mrr, label).toBeLessThan(2 * report.chanceMrr);
		}
	});

	test("nor for each node, nor against given non-links", () => {
		const linked = new Set(
			network
				.events()
				.flatMap(({ source, target }) => [
					`${source} ${target}`,
					`${target} ${source}`,
				]),
		);
		const pairs = noise({ nodes: 500, links: 3000, seed: 9 }).filter(
			(pair) => !linked.has(pair.join(" ")),
		);
		const [{ auc, perNode }] = network.evaluate({
			negatives: { pairs },
			perNode: { k: 50 },
		}).results;
		expect(auc).toBeLessThan(0.55);
		expect(perNode.recall).toBeLessThan(1.4 * (50 / 480));
	});
});

test("hard negatives do not reward an index that is upside down", () => {
	const network = fromLinks(noise({ nodes: 2000, links: 8000 }));
	const report = network.evaluate({
		methods: ["random"],
		scores: PERVERSE,
		negatives: "hard",
	});
	for (const { auc } of report.results)
		expect(Math.abs(auc - report.chance)).toBeLessThan(0.03);
	expect(report.chance).toBeCloseTo(
		(1 - report.lost / report.positives) / 2,
		9,
	);
	expect(compare(report).beatsChance).toEqual([false, false, false]);
});

test.each(KINDS)(
	"the next event is at chance on random events, read as %o",
	(kind) => {
		const next = random(4);
		const events = Array.from({ length: 2000 }, (_, time) => [
			`${kind.bipartite ? "u" : "n"}${Math.floor(next() * 1500)}`,
			`n${Math.floor(next() * 1500)}`,
			time,
		]);
		const network = fromLinks(events, { bipartite: false, ...kind });
		// Guessing among 1,000 nodes has an MRR of 0.0075, with a standard error of 0.002 here.
		for (const { label, mrr } of network.evaluateNext().results)
			expect(mrr, label).toBeLessThan(0.012);
	},
);

test("a node paired with itself among given negatives is left out", () => {
	const report = fromLinks([
		["a", "b"],
		["b", "c"],
		["c", "d"],
	]).evaluate({
		methods: ["cn"],
		split: { kind: "given", links: [["a", "c"]] },
		negatives: {
			pairs: [
				["a", "a"],
				["a", "d"],
			],
		},
	});
	expect(report.results[0].auc).toBe(1);
	expect(report.notes.map((note) => note.code)).toContain("negatives-left-out");
});
