import { readFileSync } from "node:fs";
import { fromLinks, listMethods, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import {
	describeBoth,
	expectClose,
	expectFailure,
	lines,
} from "../support/apis.js";
import { communities, withoutTime } from "../support/networks.js";

const oracle = JSON.parse(readFileSync("tests/oracles/indices.json", "utf8"));
const grouped = { communities: oracle.communities };
const PARAMETERS = {
	katz: { beta: 0.1 },
	cnsh: grouped,
	rash: grouped,
	wic: grouped,
};

test.each(Object.keys(oracle.scores))(
	"%s agrees with NetworkX or its matrix formula",
	(id) => {
		expectClose(
			fromLinks(oracle.links).score(oracle.pairs, {
				method: { id, ...PARAMETERS[id] },
			}),
			oracle.scores[id],
			5,
		);
	},
);

describe.each([{}, { directed: true }, { bipartite: true }])(
	"every method on a network read with %o",
	(kind) => {
		const network = fromLinks(communities({ nodes: 80, events: 900 }), kind);
		const ages = Array.from({ length: 80 }, (_, age) => ({
			id: `n${age}`,
			age,
		}));
		network.addNodes(ages, { side: "source" });

		test.each(listMethods())(
			"$id gives one score by every route, or says why not",
			async ({ id: method, needs }) => {
				const predict = (options) =>
					network.predict({ method, candidates: "all", ...options });
				if (needs.types)
					return void (await expectFailure(
						predict,
						"not-applicable",
						/types of link/,
					));
				const byIndex = kind.bipartite && method.startsWith("lst");
				if (
					(kind.bipartite && needs.commonNeighbours) ||
					(kind.directed && needs.undirected) ||
					byIndex
				) {
					return void (await expectFailure(
						predict,
						"not-applicable",
						kind.directed ? /directed/ : /l3/,
					));
				}
				const all = predict({ top: 1e6 });
				expect(all).toHaveLength(
					kind.bipartite ? 6400 : kind.directed ? 6320 : 3160,
				);
				expect(
					predict({ top: 7 }).map(({ source, target }) => [source, target]),
				).toEqual(
					all.slice(0, 7).map(({ source, target }) => [source, target]),
				);
				const some = [
					...all.filter((_, rank) => rank % 400 === 0),
					...predict({
						node: "n50",
						top: 3,
						side: kind.bipartite ? "target" : "source",
					}),
				];
				const scores = some.map(({ score }) => score);
				expect(scores[0]).toBeGreaterThan(0);
				expectClose(
					network.score(
						some.map(({ source, target }) => [source, target]),
						{ method, candidates: "all" },
					),
					scores,
					5,
				);
				const explained = some.map(({ source, target }) =>
					network.explain(source, target, { method, candidates: "all" }),
				);
				expectClose(
					explained.map(({ terms }) =>
						terms.reduce((sum, term) => sum + term.value, 0),
					),
					scores,
					5,
				);
			},
		);
	},
);

describeBoth("the wider catalogue", (api) => {
	const links = withoutTime(communities({ noise: 0, events: 2000 }));

	test("detected communities are the planted ones", async () => {
		const network = await api.fromLinks([
			...links,
			["n0", "n20"],
			["n20", "n40"],
		]);
		const planted = Object.fromEntries(
			(await network.nodes()).map((node) => [
				node,
				Math.floor(node.slice(1) / 20),
			]),
		);
		const top = (method) => network.predict({ method, top: 1500 });
		expect(await top("cnsh")).toEqual(
			await top({ id: "cnsh", communities: planted }),
		);
		await expectFailure(
			() => top({ id: "wic", communities: { n0: 1 } }),
			"invalid-option",
			/n1/,
		);
	});

	test("Katz and SimRank state their limits", async () => {
		await expectFailure(
			async () =>
				(await api.fromLinks(links)).predict({
					method: { id: "katz", beta: 0.5 },
				}),
			"invalid-option",
			/below/,
		);
		const path = await api.fromLinks(
			Array.from({ length: 2001 }, (_, node) => [node, node + 1]),
		);
		await expectFailure(
			() => path.predict({ method: "simrank" }),
			"limit-exceeded",
			/2000/,
		);
	});

	test("the baselines for repeated links", async () => {
		const network = await api.readNetwork(
			lines("from,to,time / a,b,1 / a,b,2 / a,b,3 / b,c,4"),
		);
		const score = (method) =>
			network.score(
				[
					["b", "a"],
					["b", "c"],
					["a", "c"],
				],
				{ method },
			);
		expectClose(await score("edgebank"), [1, 1, 0]);
		expectClose(await score({ id: "edgebank", memory: 0.25 }), [0, 1, 0]);
		expectClose(await score("frequency"), [3, 1, 0]);
		expectClose(await score("recency"), [0.75, 1, 0]);
	});

	test.each(["ra", "katz", "auto"])(
		"spurious finds planted false links by %s",
		async (method) => {
			const planted = [
				["n1", "n21"],
				["n45", "n65"],
				["n130", "n90"],
			];
			const found = await (
				await api.fromLinks([...links.slice(0, 1400), ...planted])
			).spurious({
				method,
				top: 12,
			});
			expect(found.map(({ source, target }) => [source, target])).toEqual(
				expect.arrayContaining(planted),
			);
		},
	);

	test.each(["jaccard", "pa", "l3", "lstd"])(
		"spurious scores a link by %s as if it were missing",
		async (method) => {
			const small = communities({ nodes: 12, events: 60, group: 12 });
			for (const { source, target, score } of await (
				await api.fromLinks(small)
			).spurious({
				method,
				top: 4,
			})) {
				const rest = await api.fromLinks(
					small.filter(
						(link) => !(link.includes(source) && link.includes(target)),
					),
				);
				expectClose(
					await rest.score([[source, target]], { method }),
					[score],
					9,
				);
			}
		},
	);

	test.each([{ kind: "random" }, { kind: "time" }])(
		"a caller's own scores are judged alike on %o",
		async (split) => {
			const network = await api.fromLinks(communities());
			const { observed, hidden } = await network.split({ split, seed: 3 });
			const mine = await (await api.fromLinks(observed)).predict({
				method: "aa",
				top: 1e6,
			});
			const triples = (shift) =>
				mine.map(({ source, target, score }) => [
					source,
					target,
					score + shift,
				]);
			const scores = [
				{ name: "sparse", pairs: triples(0).filter((triple) => triple[2] > 0) },
				{ name: "negative", pairs: triples(-9) },
			];
			const { positives, results } = await network.evaluate({
				split,
				seed: 3,
				methods: ["aa"],
				scores,
			});
			expect([positives, ...results.map((result) => result.label)]).toEqual([
				hidden.length,
				"aa",
				"sparse",
				"negative",
			]);
			expectClose(
				results.map((result) => result.auc),
				new Array(3).fill(results[0].auc),
				9,
			);
			expect(
				await network.predict({ method: "aa", split, seed: 3, top: 5 }),
			).toEqual(mine.slice(0, 5));
			await expectFailure(
				() =>
					network.evaluate({ scores, split: { kind: "random", repeats: 2 } }),
				"invalid-option",
				/one split/,
			);
		},
	);
});

test("a directed walk restarts at a dead end", () => {
	const network = readNetwork("a b\nb c", { directed: true });
	expectClose(
		network.score(
			[
				["a", "b"],
				["a", "c"],
			],
			{ method: "pagerank" },
		),
		[0.3304, 0.2809],
		4,
	);
});

test("the catalogue offers for two sides exactly the methods that work there", () => {
	const network = fromLinks(communities({ nodes: 60, events: 400 }), {
		bipartite: true,
	});
	for (const { id, needs } of listMethods()) {
		const predict = () => network.predict({ method: id, top: 1 });
		if (needs.commonNeighbours) expect(predict, id).toThrow(/bipartite/);
		else if (needs.attributes) expect(predict, id).toThrow(/addNodes/);
		else if (needs.types) expect(predict, id).toThrow(/types of link/);
		else expect(predict(), id).toHaveLength(1);
	}
});
