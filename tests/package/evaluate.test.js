import { expect, test } from "vitest";
import {
	describeBoth,
	expectClose,
	expectFailure,
	lines,
} from "../support/apis.js";
import { communities, withoutTime } from "../support/networks.js";

describeBoth("evaluate", (api) => {
	const load = () => api.fromLinks(communities());

	test("repeats give means, spread and runs, the same for the same seed", async () => {
		const network = await load();
		const options = {
			methods: ["ra", "pa"],
			split: { kind: "random", repeats: 4 },
		};
		const drawn = await network.evaluate({ ...options, seed: "random" });
		expect(await network.evaluate({ ...options, seed: drawn.seed })).toEqual(
			drawn,
		);
		const [{ auc, sd, runs }] = drawn.results;
		expect(new Set(runs.map((run) => run.auc)).size).toBe(4);
		expect(auc).toBeCloseTo(
			runs.reduce((sum, run) => sum + run.auc, 0) / 4,
			12,
		);
		expect(sd.auc ** 2).toBeCloseTo(
			runs.reduce((sum, run) => sum + (run.auc - auc) ** 2, 0) / 3,
			12,
		);
	});

	test.each(["unlinked", "two-hop"])(
		"sampled %s non-links come close to the exact AUC",
		async (candidates) => {
			const network = await api.fromLinks(
				withoutTime(communities({ nodes: 400, events: 3000 })),
			);
			const exact = await network.evaluate({
				methods: ["ra", "pa"],
				candidates,
				negatives: "all",
			});
			const sampled = await network.evaluate({
				methods: ["ra", "pa"],
				candidates,
				negatives: 3000,
			});
			expect([exact.sampled, sampled.sampled, sampled.candidates]).toEqual([
				false,
				true,
				exact.candidates,
			]);
			for (const index of [0, 1])
				expect(sampled.results[index].auc).toBeCloseTo(
					exact.results[index].auc,
					1.5,
				);
		},
	);

	test("the α sweep equals separate evaluations", async () => {
		const network = await load();
		const { results } = await network.sweepAlpha({
			methods: [{ id: "lstv", layer: 50 }],
		});
		expect(results.map((result) => result.method.alpha)).toEqual([
			0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1,
		]);
		const methods = [
			"ra",
			{ id: "lstv", layer: 50, alpha: 0.3 },
			{ id: "synchrony", layer: 50 },
		];
		const separate = await (await load()).evaluate({ methods });
		expectClose(
			[0, 3, 10].map((step) => results[step].auc),
			separate.results.map((result) => result.auc),
			10,
		);
	});

	test("the thinned ROC curve has the exact area", async () => {
		const [{ auc, curves }] = (
			await (await load()).evaluate({ methods: ["aa"], curves: true })
		).results;
		const area = curves.roc
			.slice(1)
			.reduce(
				(sum, [x, y], i) =>
					sum + ((x - curves.roc[i][0]) * (y + curves.roc[i][1])) / 2,
				0,
			);
		expect(area).toBeCloseTo(auc, 3);
		expect(curves.precisionRecall.at(-1)[0]).toBe(1);
	});

	test("a time split by fraction hides at most that share, and always the last stamp", async () => {
		const network = await api.readNetwork(
			lines("from,to,time / a,b,1 / b,c,2 / c,d,3 / a,c,4 / a,e,4 / a,b,4"),
		);
		const at = (fraction, more) =>
			network.evaluate({
				methods: ["cn"],
				split: { kind: "time", fraction },
				...more,
			});
		expect(await at(0.1)).toMatchObject({
			cut: 3,
			positives: 1,
			unreachable: 1,
			candidates: 3,
		});
		expect(await at(0.7, { candidates: "all" })).toMatchObject({
			cut: 2,
			positives: 2,
			unreachable: 2,
		});
		expect((await at(0.5, { candidates: "all" })).results[0]).toMatchObject({
			new: { candidates: 3, positives: 1, auc: 0.75 },
			repeated: { candidates: 3, positives: 1, auc: 0.5 },
		});
		await expectFailure(() => at(1), "invalid-option", /fraction/);
	});

	test("progress rises to its total", async () => {
		const seen = [];
		await (await load()).evaluate({
			methods: ["lstv"],
			split: { kind: "random", repeats: 2 },
			onProgress: (p) => seen.push(p),
		});
		expect(seen.length).toBeGreaterThan(10);
		expect(seen.map((p) => p.done)).toEqual(
			seen.map((p) => p.done).sort((a, b) => a - b),
		);
		expect(seen.at(-1).done).toBe(seen.at(-1).total);
	});
});

describeBoth("describing and predicting", (api) => {
	test("statistics of a triangle with a tail", async () => {
		const network = await api.readNetwork(lines("a b / b c / a c / c d / a b"));
		const {
			averageDegree,
			averageWeightedDegree,
			density,
			clustering,
			diameter,
			averagePathLength,
		} = await network.statistics({ paths: true });
		expectClose(
			[
				averageDegree,
				averageWeightedDegree,
				density,
				clustering,
				diameter,
				averagePathLength,
			],
			[2, 2.5, 4 / 6, 7 / 9, 2, 8 / 6],
		);
	});

	test("activity counts every event once, and at both its ends", async () => {
		const links = communities({ nodes: 40 });
		const { events, nodes } = await (await api.fromLinks(links)).activity({
			bins: 7,
			nodes: 40,
		});
		const sum = (values) => values.reduce((a, b) => a + b);
		expect([
			events.length,
			sum(events),
			sum(nodes.flatMap((row) => row.events)),
		]).toEqual([7, links.length, 2 * links.length]);
	});

	test("predictEach is predict for each node", async () => {
		const network = await api.fromLinks(
			communities({ nodes: 40, events: 150 }),
		);
		const oneByOne = [];
		for (const node of await network.nodes())
			oneByOne.push(
				...(await network.predict({ method: "lstv", node, top: 3 })),
			);
		expect(await network.predictEach({ method: "lstv", top: 3 })).toEqual(
			oneByOne,
		);
		expect(oneByOne).toHaveLength(120);
	});
});
