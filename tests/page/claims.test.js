// A lesson's sentence must agree with the figures in it, for any seed and edit.

import { fromLinks, init } from "linkcast";
import { expect, test } from "vitest";
import {
	agreement,
	favourites,
	growth,
	learningGain,
} from "../../www/lessons/claims.ts";
import { groups } from "../../www/samples/generators.ts";
import { inPageWords } from "../../www/wording.ts";
import { random } from "../support/networks.js";

await init();
const SEEDS = Array.from({ length: 100 }, (_, seed) => seed);

test("judging: what is said to rise or fall does, and splits differ in that", () => {
	const networks = [40, 1280].map((nodes) =>
		fromLinks(groups({ nodes, events: 5 * nodes, strength: 80 }, 1)),
	);
	const verbs = new Set();
	for (const seed of SEEDS) {
		const [small, large] = networks.map((network) => {
			const [{ auc, precisionAtK }] = network.evaluate({
				methods: ["cn"],
				split: { kind: "random" },
				seed,
			}).results;
			return { auc, precision: precisionAtK };
		});
		const [, onAuc, onPrecision] = growth(small, large).match(
			/AUC (\w+).*precision (\w+)/,
		);
		for (const [verb, gap] of [
			[onAuc, large.auc - small.auc],
			[onPrecision, large.precision - small.precision],
		]) {
			expect(
				{ rises: gap > 0, falls: gap < 0, stays: Math.abs(gap) < 0.01 }[verb],
			).toBe(true);
			verbs.add(verb);
		}
	}
	expect([...verbs]).toEqual(expect.arrayContaining(["rises", "falls"]));
});

test("neighbours: the favourites do not depend on the nodes' names", () => {
	const letters = [..."ABCDEFGHI"];
	const reversed = (name) => letters[8 - letters.indexOf(name)];
	const best = (links, rename) =>
		["cn", "jaccard", "ra", "pa"].map((method) => {
			const ranked = fromLinks({
				nodes: letters,
				links: links.map((link) => link.map(rename)),
			}).predict({ method, top: 81 });
			const back = favourites(ranked).map(({ source, target }) =>
				[rename(source), rename(target)].sort(),
			);
			return back.sort().map(([source, target]) => ({ source, target }));
		});
	const sentences = new Set();
	for (const seed of SEEDS) {
		const next = random(seed + 1);
		const pairs = letters.flatMap((first, at) =>
			letters.slice(at + 1).map((second) => [first, second]),
		);
		const links = [["A", "B"], ...pairs.filter(() => next() < 0.35)];
		const lists = best(links, (name) => name);
		expect(best(links, reversed)).toEqual(lists);
		sentences.add(agreement(lists).includes("disagree"));
	}
	expect(sentences.size).toBe(2);
});

test("learning gets no credit for what an index has alone", () => {
	expect(learningGain(0.801, "Salton", 0.8)).toMatch("next to nothing");
	expect(learningGain(0.75, "Salton", 0.8)).toMatch("alone beats learning");
	expect(learningGain(0.85, "Salton", 0.8)).toMatch("no single index has");
});

test.each([
	["Choose a reading, or set id and side.", "Choose a reading."],
	["To keep it, set directed: true.", "To keep it, change “Directed”."],
	[
		'To leave them out, set zeros: "drop".',
		"To leave them out, change “Weight 0”.",
	],
	[
		"Or set skipBadRows to leave such rows out.",
		"Or change “Skip bad rows” to leave such rows out.",
	],
])("the page words %s by its own controls", (message, worded) => {
	expect(inPageWords(message)).toBe(worded);
});
