// A network that was changed answers as one that was read from the same rows.

import { readFileSync } from "node:fs";
import { createPool, fromLinks, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import {
	communities,
	DATA,
	dataFile,
	pairKey,
	withoutTime,
} from "../support/networks.js";

describe.each([
	["one side", {}],
	["two sides", { bipartite: true }],
])("a network of 110,000 events with %s", (_, kind) => {
	const links = communities({ nodes: 2000, events: 110_000, group: 100 });
	const more = [
		["a newcomer", "n6", 110_000],
		["a newcomer", "n7", 500],
		["n5", "n1500", 110_001],
	];
	const nodes = ["a newcomer", "n5", "n900"];

	test("answers for a new node and an old one as a fresh network does", () => {
		const network = fromLinks(links, kind);
		const { model } = network.fit();
		network.predict({ model, node: "n5" });
		network.add(more);
		const fresh = fromLinks([...links, ...more], kind);
		const options = { model, nodes, top: 50 };
		expect(network.predictEach(options)).toEqual(fresh.predictEach(options));
	});

	test("answers alike on a worker that saw it before the change and on one that did not", async () => {
		const pool = createPool({ workers: 2 });
		const network = await pool.fromLinks(links, kind);
		const { model } = fromLinks(links.slice(0, 20_000), kind).fit();
		await network.predict({ model, node: "n5" });
		await network.add(more);
		const ask = () => network.predict({ model, node: "a newcomer" });
		const [first, second] = await Promise.all([ask(), ask()]);
		expect(first).toEqual(second);
		pool.dispose();
	});
});

describe("the model that a call trained", () => {
	test.skipIf(!DATA)(
		"never drifts further from a fresh one than another seed does",
		() => {
			const rows = readNetwork(dataFile("temporal/CollegeMsg.txt.gz"))
				.events()
				.sort((a, b) => a.time - b.time);
			const shared = (a, b) => a.filter((pair) => b.includes(pair)).length;
			const top = (network, seed) => network.predict({ seed }).map(pairKey);
			const start = 40_000;
			for (const growth of [0.0009, 0.004, 0.2]) {
				const end = Math.round(start * (1 + growth));
				const fresh = fromLinks(rows.slice(0, end));
				const seeds = [1, 2, 3, 4];
				const lists = seeds.map((seed) => top(fresh, seed));
				const betweenSeeds = lists
					.slice(1)
					.map((other) => shared(other, lists[0]));
				let meanShared = 0;
				for (const [at, seed] of seeds.entries()) {
					const live = fromLinks(rows.slice(0, start));
					top(live, seed);
					live.add(rows.slice(start, end));
					meanShared += shared(top(live, seed), lists[at]) / seeds.length;
				}
				expect(meanShared).toBeGreaterThanOrEqual(Math.min(...betweenSeeds));
			}
		},
	);

	test("is trained again when the nodes with attributes have gone", () => {
		const links = withoutTime(communities());
		const network = fromLinks(links);
		network.addNodes([
			{ id: "n1", team: "a" },
			{ id: "x", team: "a" },
		]);
		expect(network.fit().chosen).toContain("appeal:min");
		network.remove({ nodes: ["n1", "x"] });
		const rest = fromLinks(links.filter((link) => !link.includes("n1")));
		expect(network.predict()).toEqual(rest.predict());
	});
});

describeBoth("added rows keep the roles of the columns", (api) => {
	const BOOKS = lines(
		"book,user,rating / Dune,ann,5 / Dune,bob,4 / Ubik,bob,2",
	);
	const columns = { source: "book", target: "user" };
	const sizes = ({ sides }) => [sides.source.nodes, sides.target.nodes];

	test("case 31: also after a save, and an unused column stays unused", async () => {
		const read = await api.readNetwork(BOOKS, { columns });
		for (const network of [await api.readNetwork(await read.save()), read]) {
			const summary = await network.add([
				{ user: "ann", book: "Ubik", rating: 3 },
			]);
			expect([sizes(summary), summary.links, summary.weighted]).toEqual([
				[2, 2],
				4,
				false,
			]);
		}
	});

	test("one known name is enough, and with none it asks", async () => {
		const network = await api.readNetwork(BOOKS, { columns });
		expect(sizes(await network.add([{ user: "ann", novel: "Ubik" }]))).toEqual([
			2, 2,
		]);
		expect(
			sizes(await network.add([{ source: "Emma", target: "bob" }])),
		).toEqual([3, 2]);
		const unknown = [{ reader: "cy", novel: "Emma" }];
		const { choices } = await expectFailure(
			() => network.add(unknown),
			"ambiguous-input",
		);
		const choice = choices.find(({ label }) =>
			label.startsWith('column "novel"'),
		);
		expect(sizes(await network.add(unknown, choice.options))).toEqual([3, 3]);
	});

	test("a time and a weight keep their own names", async () => {
		const network = await api.readNetwork(
			lines("b,a,hour,km / x,y,1,7 / y,z,2,9"),
			{
				directed: true,
				columns: { source: "a", target: "b", time: "hour", weight: "km" },
			},
		);
		await network.add([{ km: 4, hour: 3, b: "p", a: "q" }]);
		expect(await network.events()).toContainEqual({
			source: "q",
			target: "p",
			time: 3,
			weight: 4,
		});
		expect(
			(await network.remove({ links: [{ b: "p", a: "q", hour: 3 }] })).links,
		).toBe(2);
	});

	test("tuples keep the order that the caller gave them", async () => {
		const network = await api.fromLinks([["b", "a", 2]], {
			directed: true,
			columns: { source: 1, target: 0, weight: 2 },
		});
		await network.add([["d", "c", 5]]);
		expect(await network.events()).toEqual([
			{ source: "a", target: "b", weight: 2 },
			{ source: "c", target: "d", weight: 5 },
		]);
	});

	test("a saved network of version 1 goes by the names of its sides", async () => {
		const network = await api.readNetwork(
			readFileSync("tests/stored/v1/two-sided.bin"),
		);
		const { sides } = await network.summary();
		const [{ source, target, ...rest }] = await network.events();
		const summary = await network.add([
			{ [sides.target.name]: target, [sides.source.name]: source, ...rest },
		]);
		expect(summary.sides).toEqual(sides);
	});
});

describeBoth("remove", (api) => {
	test("a record's time takes that event alone", async () => {
		const network = await api.readNetwork(
			lines(
				"from,to,date / a,b,2024-01-01 / b,a,2024-01-02 / a,b,2024-01-03 / b,c,2024-01-03",
			),
		);
		const [first, , , last] = await network.events();
		expect(
			await network.remove({
				links: [first, ["b", "a", new Date("2024-01-03")]],
			}),
		).toMatchObject({ links: 2, events: 2 });
		expect(
			await network.remove({ links: [{ ...last, time: last.time + 1 }] }),
		).toMatchObject({ events: 2 });
		expect(await network.remove({ links: [last] })).toMatchObject({
			nodes: 2,
			events: 1,
		});
		expect(await network.events()).toEqual([
			{ source: "a", target: "b", time: Date.UTC(2024, 0, 2) / 1000 },
		]);
	});

	test("the weights go with the one link that brought them", async () => {
		const network = await api.readNetwork(lines("a b / b c"));
		const before = await network.save();
		expect((await network.add([["c", "d", null, 3]])).weighted).toBe(true);
		const reopened = await api.readNetwork(await network.save());
		for (const changed of [network, reopened]) {
			expect((await changed.remove({ links: [["c", "d"]] })).weighted).toBe(
				false,
			);
			expect(await changed.save()).toEqual(before);
		}
	});
});

describeBoth("case 33: numbers as names", (api) => {
	const ADVICE = /past 2\^53.*text or as a BigInt/;

	test("an integer past 2^53 is refused in every call", async () => {
		const many = Array.from({ length: 2000 }, (_, at) => [at, at + 1]);
		for (const links of [
			[
				[1e20, 2],
				[2, 3],
			],
			[...many, [2 ** 53, 2]],
			{ source: [1e21], target: [2] },
		])
			await expectFailure(() => api.fromLinks(links), "invalid-input", ADVICE);
		const network = await api.fromLinks([
			[10n ** 20n, 2],
			[2, 3],
		]);
		await expectFailure(
			() => network.predict({ node: 1e20 }),
			"invalid-option",
			ADVICE,
		);
		await expectFailure(
			() => network.explain(1e20, 3),
			"invalid-option",
			ADVICE,
		);
		await expectFailure(
			() => network.add([[1e20, 3]]),
			"invalid-input",
			ADVICE,
		);
		await expectFailure(
			() =>
				network.addNodes([
					{ id: 1e20, age: 3 },
					{ id: 2, age: 4 },
				]),
			"invalid-input",
			ADVICE,
		);
		expect((await network.predict({ node: 10n ** 20n }))[0].target).toBe("3");
	});

	test("such a number may still be a time", async () => {
		const network = await api.fromLinks([
			["a", "b", 1.7e18],
			["b", "c", 1.8e18],
			["a", "c", 1.9e18],
		]);
		expect(
			(await network.split({ split: { kind: "time", at: 1.8e18 } })).hidden,
		).toEqual([["a", "c"]]);
	});

	test.each([0.000001, 1e-7, 0.5, -3])(
		"%f names one node in every call",
		async (name) => {
			const network = await api.fromLinks([
				[name, 2],
				[2, 3],
			]);
			const method = "cn";
			expect((await network.predict({ node: name, method }))[0].source).toBe(
				String(name),
			);
			expect([...(await network.score([[name, 3]], { method }))]).toEqual([1]);
			expect((await network.explain(name, 3, { method })).score).toBe(1);
			expect((await network.remove({ nodes: [name] })).nodes).toBe(2);
		},
	);
});
