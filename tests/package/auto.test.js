import { fromLinks, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { expectFailure, lines } from "../support/apis.js";
import {
	communities,
	DATA,
	dataFile,
	random,
	withoutTime,
} from "../support/networks.js";

const aucs = (network, options) =>
	network.evaluate(options).results.map((result) => result.auc);
const share = ({ features }, group) =>
	features.reduce(
		(sum, feature) => sum + (feature.group === group ? feature.importance : 0),
		0,
	);

test.each([
	[{ kind: "random", repeats: 3 }, {}],
	[{ kind: "random", repeats: 2 }, { directed: true }],
	[{ kind: "time" }, {}],
])("auto finds nothing in a uniformly random network: %o %o", (split, kind) => {
	const pairs = new Map(
		communities({ nodes: 400, events: 9000, noise: 1 }).map((link) => [
			String(kind.directed ? link.slice(0, 2) : link.slice(0, 2).sort()),
			link,
		]),
	);
	const [auc] = aucs(fromLinks([...pairs.values()], kind), {
		methods: ["auto"],
		split,
	});
	expect(Math.abs(auc - 0.5)).toBeLessThan(0.025);
});

test("on a very small network it uses an index and says so", () => {
	const network = readNetwork(lines("a b / b c / c d / b d / d e"));
	expect(network.predict()).toEqual(network.predict({ method: "ra" }));
	expect(network.fit()).toMatchObject({
		trained: false,
		learner: "ra",
		notes: [{ code: "too-small-to-learn" }],
	});
	expect(network.evaluate().notes).toMatchObject([
		{ code: "too-small-to-learn" },
	]);
});

test("importances tell whether structure or timing drives a network", () => {
	const next = random(5);
	const node = (shift) => `n${shift + 30 * Math.floor(next() * 14)}`;
	// Nodes meet those on their own shift, so sparsely that neighbours say little.
	const shifts = Array.from({ length: 700 }, (_, event) => [
		node(event % 30),
		node(event % 30),
		event % 30,
	]);
	const byGroups = communities({ events: 2500 });
	const [timed, structural] = [shifts, byGroups].map((links) =>
		fromLinks(links).fit({ method: { id: "auto", forecast: false } }),
	);
	expect(share(timed, "timing") + share(timed, "structure")).toBeCloseTo(1);
	expect(share(timed, "timing")).toBeGreaterThan(
		share(structural, "timing") + 0.1,
	);
	expect(share(structural, "structure")).toBeGreaterThan(0.6);
});

test("it learns reciprocity, and crosses the sides of a bipartite network", () => {
	const next = random(2);
	const mutual = withoutTime(communities({ nodes: 300, noise: 1 })).flatMap(
		([x, y]) =>
			next() < 0.9
				? [
						[x, y],
						[y, x],
					]
				: [[x, y]],
	);
	const [auto, ra] = aucs(fromLinks(mutual, { directed: true }), {
		methods: ["auto", "ra"],
	});
	expect([auto > 0.88, ra < 0.6]).toEqual([true, true]);
	const [across, l3] = aucs(
		fromLinks(withoutTime(communities()), { bipartite: true }),
		{
			methods: ["auto", "l3"],
		},
	);
	expect(across).toBeGreaterThan(Math.max(0.85, l3 - 0.01));
});

describe.skipIf(!DATA)("on real networks", () => {
	test.each([
		["USAir", 0.9662],
		["Celegans", 0.903],
		["NS", 0.9885],
	])("auto is above SEAL's published AUC on %s", (name, seal) => {
		expect(
			aucs(readNetwork(dataFile(`static/${name}.txt`)), {
				split: { kind: "random", repeats: 2 },
			})[0],
		).toBeGreaterThan(seal);
	});

	test("auto beats the three baselines for repeated links", () => {
		const methods = ["auto", "edgebank", "recency", "frequency"];
		const [auto, ...baselines] = aucs(
			readNetwork(dataFile("papers/ht2009_contact_list.dat.gz")),
			{
				methods,
				split: { kind: "time" },
				candidates: "all",
			},
		);
		expect(auto).toBeGreaterThan(Math.max(...baselines));
	});

	test("the shortlist keeps the best pairs", () => {
		const network = readNetwork(dataFile("static/PB.txt"));
		const top = (shortlist) =>
			network
				.predict({ method: { id: "auto", shortlist } })
				.map(({ source, target }) => `${source} ${target}`);
		const exact = new Set(top(false));
		expect(
			top(true).filter((pair) => exact.has(pair)).length,
		).toBeGreaterThanOrEqual(95);
	});
});

test("a network too large to train on is refused beforehand, and stays usable", async () => {
	const nodes = Array.from({ length: 4e6 }, (_, node) => node);
	const network = fromLinks({
		nodes,
		links: [
			[1, 2, 1],
			[2, 3, 2],
		],
	});
	await expectFailure(
		() => network.predict({ method: "lsdn" }),
		"limit-exceeded",
		/GB.*"ra"/,
	);
	expect(network.predict({ method: "ra", top: 1 })).toEqual([
		{ source: "1", target: "3", score: 0.5 },
	]);
	network.dispose();
});
