// Baskets: `suggest`, suggester files, and `linkcast/suggest`.

import { readFileSync } from "node:fs";
import { crc32, gzipSync } from "node:zlib";
import { fromLinks } from "linkcast";
import { openSuggester } from "linkcast/suggest";
import { describe, expect, test } from "vitest";
import { describeBoth, expectFailure } from "../support/apis.js";
import { random } from "../support/networks.js";
import { ratings } from "../support/typed.js";

const linesOf = (baskets) =>
	baskets.flatMap((items, at) =>
		items.map((product) => ({ order: `o${at}`, product })),
	);
const nodes = (list) => list.map((row) => row.node);

/** Orders from one of six departments, whose first products are the commonest. */
function orders(seed = 1, count = 600) {
	const next = random(seed);
	return Array.from({ length: count }, () => {
		const department = Math.floor(6 * next());
		const pick = () =>
			`p${next() < 0.9 ? department : Math.floor(6 * next())}-${Math.floor(12 * next() ** 2)}`;
		return [
			...new Set(Array.from({ length: 2 + Math.floor(5 * next()) }, pick)),
		];
	});
}

const BASKETS = orders();
const shop = fromLinks(linesOf(BASKETS));
const file = shop.toSuggester();
const suggester = await openSuggester(file);

describeBoth("baskets", (api) => {
	test("case 30: a basket needs no false customer", async () => {
		const baskets = [
			["tea", "cup", "pot"],
			["tea", "cup", "pot"],
			["tea", "bun"],
			["cup", "mat"],
			["bun", "jam"],
		];
		const network = await api.fromLinks(linesOf(baskets));
		const before = await network.save();
		const list = await network.suggest(["tea", "cup"], { top: 3, reasons: 1 });
		expect(nodes(list)).toEqual(["pot", "bun", "mat"]);
		expect(list[1].reasons[0].text).toBe("Bought with tea in 1 of 3 orders");
		expect(await network.save()).toEqual(before);
	});

	test("the file is the same, and says that orders are not people", async () => {
		const bytes = await (await api.fromLinks(linesOf(BASKETS))).toSuggester();
		expect([...bytes]).toEqual([...file]);
		expect(bytes.notes[0].message).toMatch(
			/one customer may have placed several/,
		);
	});
});

describe.each([
	["a network", shop],
	["a suggester", suggester],
])("suggestions from %s", (_, table) => {
	test("they suit the basket, whatever its order, and unknown names are ignored", () => {
		const list = table.suggest(["p2-0", "p2-3"], { top: 5 });
		expect(
			nodes(list).filter(
				(node) => !node.startsWith("p2-") || ["p2-0", "p2-3"].includes(node),
			),
		).toEqual([]);
		expect(
			table.suggest(new Set(["p2-3", "nothing", "p2-0"]), { top: 5 }),
		).toEqual(list);
	});

	test("an empty or unknown basket gets the popular items", () => {
		expect(nodes(table.suggest([], { top: 6 })).sort()).toEqual(
			[0, 1, 2, 3, 4, 5].map((department) => `p${department}-0`),
		);
		expect(table.suggest(["nothing"])).toEqual(table.suggest([]));
	});

	test("filters apply before top, and change no score", () => {
		const [first, second, third] = table.suggest(["p1-1"]);
		expect(table.suggest(["p1-1"], { top: 2, exclude: [first.node] })).toEqual([
			second,
			third,
		]);
		expect(
			table.suggest(["p1-1"], { among: [third.node, "p1-1", "nothing"] }),
		).toEqual([third]);
		expect(table.suggest(["p1-1"], { among: [] })).toEqual([]);
	});

	test("every reason is true", () => {
		const holding = (...items) =>
			BASKETS.filter((basket) => items.every((item) => basket.includes(item)))
				.length;
		const list = table.suggest(["p3-0", "p4-5"], { top: 60, reasons: 2 });
		expect(
			new Set(list.map((row) => row.reasons[0].kind)).has("also-chosen"),
		).toBe(true);
		for (const { node, reasons } of list) {
			for (const { text, nodes, numbers } of reasons) {
				expect(numbers).toEqual({
					count: holding(node, ...nodes),
					of: holding(...nodes),
				});
				expect(text).toBe(
					`Bought ${nodes.map((name) => `with ${name} `).join("")}in ${numbers.count} of ${numbers.of} orders`,
				);
			}
		}
	});

	test("scores are about the chances that fresh baskets bear out", () => {
		let [expected, found] = [0, 0];
		for (const [given, ...rest] of orders(2)) {
			for (const { node, score } of table.suggest([given], { top: 3 })) {
				expected += score;
				found += Number(rest.includes(node));
			}
		}
		expect(Math.abs(expected / found - 1)).toBeLessThan(0.15);
	});

	test.each([
		["teapot", {}],
		[["teapot"], { top: -1 }],
		[["teapot"], { tops: 1 }],
	])("%j with %j is refused", (items, options) => {
		expect(() => table.suggest(items, options)).toThrow(
			expect.objectContaining({ code: "invalid-option" }),
		);
	});
});

test("suggestions follow the goal, and use labels", async () => {
	const network = fromLinks(ratings());
	network.addNodes(
		[
			{ id: "f0", title: "Alien" },
			{ id: "f2", title: "<b>" },
		],
		{ label: "title" },
	);
	for (const table of [
		network,
		await openSuggester(network.toSuggester({ minSupport: 2 })),
	]) {
		const list = table.suggest(["f0"], { top: 100, reasons: 1 });
		expect(list[0].reasons[0].text).toMatch(
			/^Liked with Alien by \d+ of \d+ people$/,
		);
		expect(
			list.slice(0, 20).filter(({ node }) => node.slice(1) % 2 === 1),
		).toEqual([]);
		expect(list.find(({ node }) => node === "f2").label).toBe("<b>");
	}
});

test("recent baskets count more where tastes move", () => {
	const baskets = Array.from({ length: 300 }, (_, day) => [
		"tea",
		day < 160 ? "scarf" : "sun hat",
	]);
	const lines = linesOf(baskets);
	const timed = lines.map((line) => ({
		...line,
		time: Number(line.order.slice(1)),
	}));
	expect(
		[lines, timed].map((rows) => fromLinks(rows).suggest(["tea"])[0].node),
	).toEqual(["scarf", "sun hat"]);
});

test("counts stay true beside a huge basket", async () => {
	const all = Array.from({ length: 20_000 }, (_, at) => `x${at}`);
	const network = fromLinks(
		linesOf([
			...Array(5).fill(["a", "b"]),
			...Array(5).fill([...all, "a", "b"]),
		]),
	);
	const [{ reasons }] = (await openSuggester(network.toSuggester())).suggest(
		["a"],
		{ reasons: 1 },
	);
	expect(reasons[0].text).toBe("Bought with a in 10 of 10 orders");
});

test("evaluation hides whole later baskets, and sets rivals beside the suggestions", async () => {
	const precisions = (network) =>
		Object.fromEntries(
			network
				.evaluateSuggest({ k: 3 })
				.results.map((result) => [result.label, result.precisionAtK]),
		);
	const own = precisions(shop);
	expect(own.suggest).toBeGreaterThan(2.5 * own.popularity);
	// With enough orders, the file's least support drops little.
	const busy = precisions(fromLinks(linesOf(orders(1, 6000))));
	expect(Math.abs(busy.suggest - busy.suggester)).toBeLessThan(0.01);
	// Each later basket has items of its own, so anything found would be a leak.
	const fresh = linesOf(
		Array.from({ length: 50 }, (_, at) => [`a${at}`, `b${at}`]),
	).map((line) => ({ ...line, time: Number(line.order.slice(1)) }));
	expect(Object.values(precisions(fromLinks(fresh)))).toEqual([0, 0, 0, 0]);
	await expectFailure(
		() => shop.evaluateSuggest({ given: 50 }),
		"too-little-data",
	);
});

describe("the file", () => {
	const timedLines = (baskets) =>
		linesOf(baskets).map((line) => ({
			...line,
			time: Math.floor(Number(line.order.slice(1)) / 7),
		}));
	const bytesOf = (lines) => [...fromLinks(lines).toSuggester()];

	test.each([1, 2, 3])(
		"does not depend on the sources' names, nor on rare items (seed %i)",
		(seed) => {
			const next = random(seed);
			const lines = timedLines(orders(seed));
			const aliases = new Map(lines.map(({ order }) => [order, `${next()}`]));
			expect(
				bytesOf(
					lines
						.map((line) => ({ ...line, order: aliases.get(line.order) }))
						.reverse(),
				),
			).toEqual(bytesOf(lines));

			// Four sources each, however often: some that have other items too, and one that has no other.
			const sources = (rare) => [
				`o${rare}`,
				`o${rare + 50}`,
				`o${rare + 90}`,
				`loner${rare}`,
			];
			const secrets = [0, 1, 2].flatMap((rare) =>
				sources(rare).flatMap((order) =>
					[-100, 900].map((time) => ({
						order,
						product: `a secret ${rare}`,
						time,
					})),
				),
			);
			expect(bytesOf([...lines, ...secrets])).toEqual(bytesOf(lines));
		},
	);

	test("holds no pair that too few sources have", async () => {
		const network = fromLinks(
			linesOf([
				...Array(4).fill(["a", "b"]),
				...Array(5).fill(["a", "c"]),
				...Array(3).fill(["b"]),
			]),
		);
		const list = (await openSuggester(network.toSuggester())).suggest(["a"], {
			reasons: 1,
		});
		expect(list.map(({ reasons }) => reasons[0].text)).toEqual([
			"Bought with a in 5 of 9 orders",
			"Bought in 7 of 12 orders",
		]);
	});

	test("is refused where items are people too", async () => {
		await expectFailure(
			() => fromLinks([["ann", "bob"]]).toSuggester(),
			"not-applicable",
			/two sides/,
		);
	});

	const failureOf = (bytes) =>
		openSuggester(bytes).then(
			() => undefined,
			(error) => `${error.code}: ${error.message}`,
		);

	test("gets a clear error if it is cut, damaged, newer or something else", async () => {
		for (const length of [4, 12, 15, 200, file.length - 1])
			expect(await failureOf(file.slice(0, length))).toMatch(
				/^invalid-input: .*cut short/,
			);
		expect(await failureOf(file.with(300, file[300] ^ 1))).toMatch(/damaged/);
		expect(await failureOf(file.with(11, 2))).toMatch(/newer/);
		expect(
			await failureOf(new TextEncoder().encode("<!doctype html>")),
		).toMatch(/not a suggester file/);
	});

	test("cannot break the runtime, even with a right checksum", async () => {
		const next = random(1);
		for (let attempt = 0; attempt < 200; attempt++) {
			const bytes = Buffer.from(file);
			bytes[12 + Math.floor(300 * next())] = 256 * next();
			bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
			const opened = await openSuggester(bytes).catch((error) => {
				expect(error.message).toMatch(/damaged/);
			});
			for (const { score } of opened?.suggest(["p0-0", "p1-0"], {
				reasons: 2,
			}) ?? [])
				expect(score >= 0 && score <= 1).toBe(true);
		}
	});
});

test("the runtime is at most 20 KB gzipped", () => {
	expect(
		gzipSync(readFileSync("dist/esm/suggest.js")).length,
	).toBeLessThanOrEqual(20_000);
});
