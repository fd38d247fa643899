// Small inputs with known answers, each standing for a kind of fault.

import { memoryUsage, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import {
	describeBoth,
	expectClose,
	expectFailure,
	lines,
} from "../support/apis.js";
import { communities } from "../support/networks.js";

const given = (...links) => ({ kind: "given", links });

describeBoth("known answers", (api) => {
	const read = (text, options) => api.readNetwork(lines(text), options);

	test("the synchrony paper's Fig. 1", async () => {
		const network = await read("1 2 1 / 2 4 1 / 1 3 2 / 3 4 2 / 1 5 3", {
			columns: { source: 0, target: 1, time: 2 },
		});
		const pairs = ["14", "23", "25", "35", "45"].map((pair) =>
			[...pair].map(Number),
		);
		const score = (method) => network.score(pairs, { method });
		expectClose(await score("cn"), [2, 2, 1, 1, 0]);
		expectClose(await score("synchrony"), [0.816497, 0, 0, 0, 0]);
		expectClose(
			await score({ id: "lstv", index: "cn" }),
			[1, 0.5, 0.25, 0.25, 0],
		);
		expectClose(
			await score({ id: "lstd", index: "cn" }),
			[3.583519, 3.583519, 2.079442, 2.484907, 0],
		);
		expectClose(
			await score({ id: "lstdv", index: "cn" }),
			[0.971873, 0.5, 0.29014, 0.346713, 0],
		);
		expect(
			await network.explain(1, 4, { method: { id: "lstv", index: "cn" } }),
		).toMatchObject({
			commonNeighbours: [
				{ node: "2", term: 1 },
				{ node: "3", term: 1 },
			],
			activity: { layers: [1, 2, 3], source: [1, 1, 1], target: [1, 1, 0] },
			blend: {
				synchrony: { contribution: expect.closeTo(0.5) },
				index: { value: 2, contribution: 0.5 },
			},
		});
	});

	test("self-loops do not inflate degrees", async () => {
		const network = await read("a b / b c / b b");
		const summary = await network.summary();
		expect(summary).toMatchObject({ links: 2, events: 2 });
		expect(summary.notes.map((note) => note.code)).toContain("self-loops");
		expectClose(await network.score([["a", "c"]], { method: "aa" }), [
			1 / Math.LN2,
		]);
		await expectFailure(
			() => network.score([["a", "a"]], { method: "aa" }),
			"invalid-pair",
		);
	});

	test("mirrored rows do not leak", async () => {
		const network = await read("a b / b a / b c / c b / c d / d c / d a / a d");
		expect((await network.summary()).links).toBe(4);
		const report = await network.evaluate({
			methods: ["cn"],
			split: { kind: "random", fraction: 0.25 },
		});
		expect(report).toMatchObject({
			positives: 1,
			candidates: 3,
			results: [{ auc: 0 }],
		});
	});

	test("node 0 is kept and a short list ends", async () => {
		expect(
			await (await read("0 1 / 1 2 / 2 3")).predict({ method: "cn", top: 10 }),
		).toEqual([
			{ source: "0", target: "2", score: 1 },
			{ source: "1", target: "3", score: 1 },
			{ source: "0", target: "3", score: 0 },
		]);
	});

	test.each(["abcdef", "fedcba", "czaybx"])(
		"ties count half, with nodes named %s",
		async ([a, b, c, d, e, f]) => {
			const network = await read(`${a} ${b} / ${c} ${d} / ${e} ${f}`);
			const { candidates, results } = await network.evaluate({
				methods: ["cn"],
				split: given([a, c]),
			});
			expectClose(
				[
					candidates,
					results[0].auc,
					results[0].averagePrecision,
					results[0].rankingScore,
				],
				[12, 0.5, 1 / 12, 6.5 / 12],
			);
		},
	);

	test("one call gives a number", async () => {
		expect(
			await (await read("a b / b c / c d")).evaluate({
				methods: ["cn"],
				split: given(["a", "c"]),
			}),
		).toMatchObject({
			candidates: 3,
			results: [
				{
					auc: 0.75,
					averagePrecision: 0.5,
					precisionAtK: 0.5,
					rankingScore: 0.5,
				},
			],
		});
	});

	test.each([
		"a,c,100 / a,b,9 / b,c,10 / c,d,11",
		"c,d,11 / a,b,9 / a,c,100 / b,c,10",
	])("unsorted rows keep the future out: %s", async (rows) => {
		const network = await read(`source,target,time / ${rows}`);
		const report = await network.evaluate({
			methods: ["cn"],
			split: { kind: "time", at: 50 },
		});
		expect(report).toMatchObject({
			candidates: 3,
			positives: 1,
			results: [{ auc: 0.75 }],
		});
	});

	test("ids are neither numbers nor missing", async () => {
		const network = await read(
			"007 7 / 1e3 1000 / NA null / __proto__ 9007199254740993",
		);
		expect(await network.nodes()).toEqual([
			"007",
			"1000",
			"1e3",
			"7",
			"9007199254740993",
			"NA",
			"__proto__",
			"null",
		]);
	});

	test("a bad call poisons nothing", async () => {
		const network = await read("a b / b c / c d");
		const own = new Error("mine");
		const onProgress = () => {
			throw own;
		};
		await expectFailure(
			() => network.predict({ method: "cn", node: "zed" }),
			"unknown-node",
			/zed/,
		);
		await expectFailure(
			() => network.predict({ method: "cn", top: -1 }),
			"invalid-option",
			/top/,
		);
		await expectFailure(
			() => network.predict({ method: "cn", top: Number.NaN }),
			"invalid-option",
			/top/,
		);
		await expectFailure(
			() => api.fromLinks([["a", "b", Number.NaN]]),
			"invalid-input",
			/NaN/,
		);
		await expectFailure(() => api.readNetwork(""), "empty-input");
		await expectFailure(
			() => network.predict({ metod: "cn" }),
			"invalid-option",
			/metod/,
		);
		await expectFailure(
			() => network.predict({ method: "nope" }),
			"unknown-method",
			/nope/,
		);
		await expectFailure(
			() => network.predict({ method: { id: "lstv", alfa: 1 } }),
			"invalid-option",
			/alfa/,
		);
		await expectFailure(
			() => network.predict({ method: { id: "lstd", c: 1 } }),
			"invalid-option",
			/above 1/,
		);
		await expectFailure(
			() => network.predict({ method: "lstv" }),
			"needs-time",
		);
		await expect(
			(async () => network.evaluate({ methods: ["cn"], onProgress }))(),
		).rejects.toBe(own);
		expect(await network.predict({ method: "cn", top: 1 })).toEqual([
			{ source: "a", target: "c", score: 1 },
		]);
	});

	test.each(["a b / b c / a c", "a b"])(
		"nothing to rank in %s",
		async (text) => {
			const network = await read(text);
			expect(await network.predict({ method: "ra" })).toEqual([]);
			expect(await network.predict()).toEqual([]);
			await expectFailure(
				() => network.evaluate({ methods: ["ra"] }),
				"too-little-data",
			);
		},
	);

	test("hidden events leave the activity vectors", async () => {
		const distinct = new Map(
			communities().map((link) => [link.slice(0, 2).sort().join(), link]),
		);
		const network = await api.fromLinks([...distinct.values()]);
		expect(
			(await network.evaluate({ methods: ["synchrony"] })).results[0].auc,
		).toBe(0.5);
		expect(
			await network.evaluate({ methods: ["synchrony"], knownActivity: true }),
		).toMatchObject({
			results: [{ auc: 1 }],
			notes: [{ code: "known-activity" }],
		});
	});

	test("use after dispose is a clear error", async () => {
		const network = await read("a b / b c");
		network.dispose();
		network[Symbol.dispose]();
		await expectFailure(() => network.summary(), "disposed");
	});
});

test("memory levels off, and early results stay valid", () => {
	const text = communities({ nodes: 40, events: 60 }).join("\n");
	const round = () => {
		const network = readNetwork(text);
		const results = [
			network.predict({ method: "ra", top: 3 }),
			network.score([network.nodes().slice(0, 2)], { method: "pa" }),
		];
		network.dispose();
		return results;
	};
	const first = round();
	for (let count = 0; count < 1000; count++) round();
	const settled = memoryUsage();
	for (let count = 0; count < 9000; count++) round();
	expect(memoryUsage()).toBe(settled);
	expect(first).toEqual(round());
});
