import { gzipSync } from "node:zlib";
import { createPool, fromLinks, listMethods } from "linkcast";
import { describe, expect, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import { communities, random, withoutTime } from "../support/networks.js";

const shipped = (model) => JSON.parse(JSON.stringify(model));
const LEARNED = listMethods()
	.filter((info) => info.learned && info.id !== "next")
	.map((info) => info.id);

/** How many times a call reports progress in its first half, where training is. */
async function trainingReports(call) {
	let reports = 0;
	await call({
		onProgress: ({ done, total }) => (reports += Number(done < total / 2)),
	});
	return reports;
}

describe("a model", () => {
	test.each(LEARNED)(
		"of %s gives the same scores after a trip through JSON",
		(method) => {
			for (const links of [communities(), withoutTime(communities())]) {
				const model = shipped(fromLinks(links).fit({ method }).model);
				expect(JSON.stringify(model)).not.toMatch(/"n\d/);
				expect(fromLinks(links).predict({ model })).toEqual(
					fromLinks(links).predict({ method }),
				);
			}
		},
	);

	test("of auto is small, and finds the links of another network", () => {
		const { model } = fromLinks(withoutTime(communities({ seed: 1 }))).fit();
		expect(gzipSync(JSON.stringify(model)).length).toBeLessThan(200_000);
		const best = fromLinks(
			withoutTime(communities({ nodes: 300, events: 2200, seed: 2 })),
		).predict({ model });
		const group = (node) => Math.floor(node.slice(1) / 20);
		expect(
			best.filter(({ source, target }) => group(source) === group(target))
				.length,
		).toBeGreaterThan(90);
	});

	test("says why it does not suit a network", async () => {
		const { model } = fromLinks(communities()).fit();
		await expectFailure(
			() => fromLinks(communities(), { directed: true }).predict({ model }),
			"not-applicable",
			/undirected.*directed/,
		);
		const network = fromLinks(withoutTime(communities()));
		await expectFailure(() => network.predict({ model }), "needs-time");
		await expectFailure(
			() => network.predict({ model, method: "ra" }),
			"invalid-option",
			/replaces/,
		);
		await expectFailure(
			() => network.predict({ model: { ...model, version: 99 } }),
			"invalid-input",
			/Update/,
		);
		await expectFailure(
			() => network.predict({ model: { ...model, learned: {} } }),
			"invalid-input",
			/damaged/,
		);
		await expectFailure(
			() => network.predict({ model: {} }),
			"invalid-input",
			/not a Linkcast model/,
		);
	});

	test("of new links is refused for links that repeat", async () => {
		const network = fromLinks(communities());
		for (const method of ["auto", "lsdn"]) {
			const { model } = network.fit({ method });
			await expectFailure(
				() => network.predict({ model, candidates: "all" }),
				"not-applicable",
				/candidates: "all"/,
			);
		}
		const { model } = network.fit({ candidates: "all" });
		expect(network.predict({ model, candidates: "all" })).toEqual(
			network.predict({ candidates: "all" }),
		);
	});

	test.each(["auto", "lsdn"])(
		"of %s gives the feature table its own features",
		(method) => {
			const { model } = fromLinks(withoutTime(communities())).fit({ method });
			const network = fromLinks(communities());
			for (const pairs of [undefined, [["n1", "n2"]]]) {
				const { features, rows } = network.featureTable({ model, pairs });
				expect([features, rows[0].length]).toEqual([
					model.features,
					model.features.length,
				]);
			}
		},
	);

	test("is tested only on what came after it", async () => {
		const links = communities();
		const { model } = fromLinks(links.filter((link) => link[2] <= 1000)).fit();
		const network = fromLinks(links);
		const evaluate = (split) =>
			network.evaluate({ methods: [{ model }, "auto"], split });
		const [saved, fresh] = evaluate({ kind: "time", at: 1000 }).results;
		expect([saved.auc, saved.fit.model, fresh.fit.model]).toEqual([
			fresh.auc,
			undefined,
			undefined,
		]);
		for (const split of [{ kind: "time", at: 900 }, { kind: "random" }]) {
			await expectFailure(() => evaluate(split), "invalid-option", /time cut/);
			await expectFailure(
				() => network.predict({ model, split }),
				"invalid-option",
				/time cut/,
			);
		}
	});
});

describeBoth("a changing network", (api) => {
	const SHOP = lines(
		"u1 a / u1 b / u2 a / u2 b / u2 c / u2 d / u3 a / u3 c / u3 e",
	);
	const targets = (rows) => rows.map((row) => row.target);

	test("filters apply before the top is taken", async () => {
		const network = await api.readNetwork(SHOP, { bipartite: true });
		const ask = async (options) =>
			targets(await network.predict({ method: "l3", node: "u1", ...options }));
		expect(await ask({ top: 1, among: ["d", "e", "sold out"] })).toEqual(["d"]);
		expect(await ask({ top: 2, exclude: ["c"] })).toEqual(["d", "e"]);
		expect(
			await ask({ exclude: [["u1", "d"]], among: new Set(["a", "d", "e"]) }),
		).toEqual(["e"]);
		expect(await ask({ among: [] })).toEqual([]);
		expect(
			targets(
				await network.predictEach({
					method: "l3",
					nodes: ["u3", "u1"],
					top: 1,
				}),
			),
		).toEqual(["b", "c"]);
		expect((await network.similar("u1")).map((row) => row.node)).toEqual([
			"u2",
			"u3",
		]);
	});

	test("a filter that matches no node says so", async () => {
		const network = await api.readNetwork(SHOP, { bipartite: true });
		const message = async (list) =>
			(await list).notes.map((note) => note.message).join();
		expect(await message(network.predict({ among: ["D"] }))).toMatch(
			/"D", is a node/,
		);
		expect(await message(network.predictEach({ among: ["u2"] }))).toMatch(
			/"u2", is on the side/,
		);
		expect(await message(network.similar("u1", { among: ["a"] }))).toMatch(
			/"a", is on the side/,
		);
		expect(await message(network.predict({ among: ["D", "d"] }))).toBe("");
	});

	test.each(["ra", "auto", "lsdn"])(
		"a filtered list by %s is the whole list, filtered",
		async (method) => {
			const network = await api.fromLinks(withoutTime(communities()));
			const all = await network.predict({ method, top: 20_000 });
			for (const size of [30, 150]) {
				const among = (await network.nodes()).slice(0, size);
				const isKept = ({ source, target }) =>
					[source, target].every(
						(node) => among.includes(node) && node !== "n10",
					);
				expect(
					await network.predict({ method, among, exclude: ["n10"], top: 20 }),
				).toEqual(all.filter(isKept).slice(0, 20));
			}
		},
	);

	test("a new link or user counts at once", async () => {
		const network = await api.readNetwork(SHOP, { bipartite: true });
		const { model } = await network.fit();
		// Calls take effect in the order in which they are made.
		network.add([["u1", "c"]]);
		expect(targets(await network.predict({ model, node: "u1" }))).toEqual([
			"d",
			"e",
		]);
		expect(await network.add([["u9", "c"]])).toMatchObject({
			nodes: 9,
			links: 11,
		});
		expect(targets(await network.predict({ model, node: "u9" }))[0]).toBe("a");
	});

	test("a model answers as on a rebuilt network, and is trained again once the events have grown by a thousandth", async () => {
		const links = communities();
		const network = await api.fromLinks(links.slice(0, 1000));
		const { model } = await network.fit();
		await network.add(links.slice(1000, 1001));
		expect(await trainingReports((controls) => network.predict(controls))).toBe(
			0,
		);
		expect(await network.predict()).toEqual(
			fromLinks(links.slice(0, 1001)).predict({ model }),
		);
		await network.add(links.slice(1001, 1002));
		expect(
			await trainingReports((controls) => network.predict(controls)),
		).toBeGreaterThan(0);
	});

	test("a change is made wholly or not at all", async () => {
		const network = await api.readNetwork(
			lines("from,to,date / a,b,2024-01-01 / b,c,2024-01-02"),
		);
		const before = await network.save();
		await expectFailure(
			() =>
				network.add([
					["c", "d", "2024-01-03"],
					["d", "e", "soon"],
				]),
			"invalid-input",
		);
		await expectFailure(
			() => network.add([["c", "d"]]),
			"invalid-input",
			/has times/,
		);
		await expectFailure(
			() => network.remove({ nodes: ["a", "nobody"] }),
			"unknown-node",
		);
		expect(await network.save()).toEqual(before);
		for (const time of [new Date(1735689600e3), 1735689600, 1735689600e3]) {
			expect((await network.add([["c", "d", time]])).time.last).toBe(
				1735689600,
			);
		}
	});

	test("a saved network reopens whole, without a trace of a removed node", async () => {
		const network = await api.readNetwork(
			lines("from,to,weight / Eve,bob,2 / eve,cy,1 / bob,cy,3 / cy,dee,1"),
			{ directed: true },
		);
		await network.remove({ nodes: ["Eve"] });
		const bytes = await network.save();
		expect(Buffer.from(bytes).includes("Eve")).toBe(false);
		const reopened = await api.readNetwork(gzipSync(bytes));
		expect([await reopened.summary(), await reopened.toGexf()]).toEqual([
			await network.summary(),
			await network.toGexf(),
		]);
		await expectFailure(
			() => api.readNetwork(bytes.subarray(0, -3)),
			"invalid-input",
			/damaged or cut short/,
		);
		await expectFailure(
			() => api.readNetwork(bytes.with(12, 9)),
			"invalid-input",
			/version 9/,
		);
	});
});

test("a replaced worker comes back with every change and every model", async () => {
	const pool = createPool({ workers: 2 });
	const links = communities();
	const network = await pool.fromLinks(links.slice(0, 1200));
	const direct = fromLinks(links.slice(0, 1200));
	const long = "x".repeat(100_000);
	// These are long enough to be folded into a saved network.
	for (const change of [
		[[long, "n1", 1]],
		[[long, "n2", 2]],
		[[long, "n3", 3]],
		links.slice(1200, 1250),
	]) {
		await network.add(change);
		direct.add(change);
	}
	const controller = new AbortController();
	const onProgress = ({ done, total }) =>
		done > 0.6 * total && controller.abort();
	await expectFailure(
		() => network.predictEach({ signal: controller.signal, onProgress }),
		"cancelled",
	);
	direct.fit();
	await network.remove({ links: [[long, "n1"]] });
	direct.remove({ links: [[long, "n1"]] });
	const onBoth = [0, 1].map(() =>
		trainingReports((controls) => network.predict(controls)),
	);
	expect(await Promise.all(onBoth)).toEqual([0, 0]);
	expect(await Promise.all([network.predict(), network.predict()])).toEqual([
		direct.predict(),
		direct.predict(),
	]);
	pool.dispose();
});

test.each(["l3", "pa", "katz", "pagerank"])(
	"on two sides, among gives the rows of the whole list by %s",
	(method) => {
		const next = random(3);
		const links = Array.from({ length: 4000 }, () => [
			`u${Math.floor(600 * next())}`,
			`i${Math.floor(150 * next() ** 2)}`,
		]);
		const network = fromLinks(links, { bipartite: true });
		const among = Array.from({ length: 20 }, (_, at) => `i${5 * at + 3}`);
		const scores = (rows) =>
			rows.slice(0, 30).map((row) => row.score.toPrecision(9));
		const whole = network
			.predict({ method, top: 90_000 })
			.filter((row) => among.includes(row.target));
		const filtered = network.predict({ method, among, top: 30 });
		expect(filtered.every((row) => among.includes(row.target))).toBe(true);
		expect(scores(filtered)).toEqual(scores(whole));
	},
);
