import { fromLinks, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import { random } from "../support/networks.js";

const NODES = 400;
const KINDS = 8;

/** Sparse links, nine in ten from a node of kind k to one of kind `partner(k)`. */
function planted(partner, { prefix = "n", bipartite = false } = {}) {
	const next = random(3);
	const below = (limit) => Math.floor(next() * limit);
	const links = Array.from({ length: 700 }, () => {
		const source = below(NODES);
		const kind = next() < 0.9 ? partner(source % KINDS) : below(KINDS);
		return [`n${source}`, `${prefix}${below(NODES / KINDS) * KINDS + kind}`];
	});
	return fromLinks(links, { bipartite });
}

const next = random(4);
const SPELLINGS = {
	category: (kind) => `kind ${kind}`,
	number: (kind) => kind + next(),
	text: (kind) =>
		`topic${kind} and word${Math.floor(next() * 300)} or word${Math.floor(next() * 300)}`,
	vector: (kind) =>
		Array.from(
			{ length: 150 },
			(_, axis) => Number(axis % KINDS === kind) + next(),
		),
};
const records = (spell, prefix = "n") =>
	Array.from({ length: NODES }, (_, node) => ({
		id: `${prefix}${node}`,
		trait: spell(node % KINDS),
	}));

function aucs(network, split) {
	const methods = ["auto", { id: "auto", attributes: false }];
	return network
		.evaluate({ methods, split })
		.results.map((result) => result.auc);
}

describe("auto", () => {
	test.each(Object.keys(SPELLINGS))(
		"learns from a %s that one kind links to another, for newcomers too",
		(kind) => {
			const network = planted((own) => own ^ 1);
			expect(
				network.addNodes(records(SPELLINGS[kind])).attributes[0].kind,
			).toBe(kind);
			const [described, bare] = aucs(network, { kind: "nodes", fraction: 0.2 });
			expect(described).toBeGreaterThan(0.8);
			expect(bare).toBeLessThan(0.7);
		},
	);

	test("learns across two sides", () => {
		const network = planted((own) => (own + 3) % KINDS, {
			prefix: "item",
			bipartite: true,
		});
		network.addNodes(records(SPELLINGS.category));
		network.addNodes(
			records(SPELLINGS.category, "item").map(({ id, trait }) => ({
				id,
				genre: trait,
			})),
		);
		const [described, bare] = aucs(network, { kind: "random" });
		expect(described).toBeGreaterThan(bare + 0.15);
		const [{ reasons }] = network.predict({ node: "n0", reasons: 3 });
		expect(reasons.some((reason) => reason.attribute)).toBe(true);
	});

	test("is not hurt by noise", () => {
		const network = planted((own) => own);
		for (const [kind, spell] of Object.entries(SPELLINGS)) {
			network.addNodes(
				network
					.nodes()
					.map((id) => ({ id, [kind]: spell(Math.floor(next() * KINDS)) })),
			);
		}
		const [described, bare] = aucs(network, { kind: "random", repeats: 3 });
		expect(described).toBeGreaterThan(bare - 0.01);
	});

	test("has a model without names or values, which needs attributes", async () => {
		const network = planted((own) => own);
		const before = network.fit().model;
		network.addNodes(records(SPELLINGS.category));
		const { model } = network.fit();
		expect(model.features.length).toBeGreaterThan(before.features.length);
		expect(JSON.stringify(model)).not.toMatch(/"n\d|kind \d|trait/);
		expect(readNetwork(network.save()).predict({ model })).toEqual(
			network.predict(),
		);
		await expectFailure(
			() => planted((own) => own).predict({ model }),
			"not-applicable",
			/addNodes/,
		);
	});

	test("scores alike whichever links were hidden", () => {
		const observed = planted((own) => own).split({
			split: { kind: "random" },
		}).observed;
		const predictions = [
			[["n1", "n398"]],
			[
				["n7", "n390"],
				["n2", "stranger"],
			],
		].map((links) => {
			const network = fromLinks([
				...observed,
				...links.map(([source, target]) => ({ source, target })),
			]);
			network.addNodes(records(SPELLINGS.category));
			return network.predict({ split: { kind: "given", links } });
		});
		expect(predictions[0]).toEqual(predictions[1]);
	});
});

describeBoth("a node without links", (api) => {
	test("gets those that are like it, and says why", async () => {
		const network = await api.readNetwork(lines("a b / c d"));
		await network.addNodes(lines("id,topic / a,x / b,x / c,y / d,y / z,y"));
		for (const method of ["auto", "attributes"]) {
			const best = await network.predict({
				method,
				node: "z",
				top: 2,
				reasons: 1,
			});
			expect(best.map((row) => row.target)).toEqual(["c", "d"]);
			expect(best[0].reasons[0]).toMatchObject({
				text: "Both have topic y",
				attribute: "topic",
				values: ["y"],
			});
		}
		expect((await network.similar("z")).map((row) => row.node)).toEqual([
			"c",
			"d",
		]);
	});

	test("gets the best linked if nothing is known of it", async () => {
		const nodes = [..."abcdz"].map((id) => ({ id }));
		const network = await api.fromLinks({
			nodes,
			links: [
				["a", "d"],
				["b", "d"],
				["c", "d"],
				["b", "c"],
			],
		});
		const best = await network.predict({ node: "z", reasons: 1 });
		expect(best.map((row) => row.target)).toEqual(["d", "b", "c", "a"]);
		expect(best[0].reasons[0].text).toBe(
			"Nothing is known of z, and d has 3 links",
		);
		expect(
			(await network.explain("z", "d")).notes.map((note) => note.code),
		).toContain("unknown-nodes");
	});
});

test("a split by nodes hides all their links, and asks only about them", () => {
	const network = planted((own) => own);
	const split = { kind: "nodes", fraction: 0.1 };
	const { nodes, observed, hidden } = network.split({ split });
	const linked = new Set(
		observed.flatMap(({ source, target }) => [source, target]),
	);
	const newcomers = nodes.length - linked.size;
	expect(newcomers).toBe(Math.round(0.1 * network.summary().nodes));
	expect(hidden.every((pair) => pair.some((node) => !linked.has(node)))).toBe(
		true,
	);

	const exact = network.evaluate({ methods: ["pa", "random"], split });
	expect(exact.candidates).toBe(
		newcomers * linked.size + (newcomers * (newcomers - 1)) / 2,
	);
	expect(exact.results[0].auc).toBe(0.5);
	const sampled = network.evaluate({
		methods: ["random"],
		split,
		negatives: 5000,
	});
	expect(sampled.results[0].auc).toBeCloseTo(exact.results[1].auc, 1);
});

test.each(["ease", "svd"])(
	"%s finds groups of users and items, from either side",
	(method) => {
		const links = Array.from({ length: 3000 }, () => {
			const user = Math.floor(next() * 300);
			return [`u${user}`, `i${user % 5}.${Math.floor(next() * 50)}`];
		});
		const network = fromLinks(links, { bipartite: true });
		expect(
			network.evaluate({ methods: [method] }).results[0].auc,
		).toBeGreaterThan(0.7);
		const [best] = network.predict({ method, node: "i0.0", side: "target" });
		expect(
			network.score([[best.source, best.target]], { method })[0],
		).toBeCloseTo(best.score, 6);
	},
);
