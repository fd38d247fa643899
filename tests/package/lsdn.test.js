import { init, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import {
	describeBoth,
	expectClose,
	expectFailure,
	lines,
} from "../support/apis.js";
import {
	communities,
	DATA,
	dataFile,
	random,
	withoutTime,
} from "../support/networks.js";

const LEARNED = [
	"lsdn",
	"tree",
	"forest",
	"bayes",
	"knn",
	"svm",
	"mlp",
	"logistic",
	"boost",
];
const INDICES = ["cn", "jaccard", "pa", "aa", "ra", "salton", "sorensen"];

describeBoth("LSDN", (api) => {
	const load = () => api.fromLinks(withoutTime(communities()));

	test.each(LEARNED)(
		"%s predicts, scores, explains and is evaluated",
		async (method) => {
			const network = await load();
			const top = await network.predict({ method, top: 5 });
			const pairs = top.map(({ source, target }) => [target, source]);
			expectClose(
				await network.score(pairs, { method }),
				top.map(({ score }) => score),
				10,
			);
			const { terms, features } = await network.explain(...pairs[0], {
				method,
			});
			expect(terms.reduce((sum, term) => sum + term.value, 0)).toBeCloseTo(
				top[0].score,
				9,
			);
			expect(features.length).toBeGreaterThan(0);

			const { positives, candidates, results } = await network.evaluate({
				methods: [method],
			});
			const { trueRatio, balanced } = results[0].classification;
			const { truePositives, falsePositives, falseNegatives, trueNegatives } =
				trueRatio.confusion;
			expect(results[0].auc).toBeGreaterThan(0.8);
			expect([
				truePositives + falseNegatives,
				falsePositives + trueNegatives,
			]).toEqual([positives, candidates - positives]);
			expect(trueRatio.fScore).toBeCloseTo(
				2 / (1 / trueRatio.precision + 1 / trueRatio.recall),
			);
			expect(
				balanced.confusion.falsePositives + balanced.confusion.trueNegatives,
			).toBeCloseTo(positives);
			expect(balanced.precision).toBeGreaterThan(trueRatio.precision);
		},
	);

	test("fit gives each stage's evidence, and stages can be switched", async () => {
		const network = await load();
		const fit = await network.fit({
			method: { id: "lsdn", oversample: 3, undersample: 2, epochs: 4 },
		});
		expect(fit).toMatchObject({
			learner: "mlp",
			chosen: fit.selection.merits[0].features,
		});
		expect([fit.selection.correlations.length, fit.loss.length]).toEqual([
			8, 4,
		]);
		const { positives } = fit.classes.before;
		expect(fit.classes.after).toEqual({
			positives: 3 * positives,
			negatives: 6 * positives,
		});
		const plain = await network.fit({
			method: { id: "lsdn", learner: "bayes", select: false, balance: false },
		});
		expect(plain).toMatchObject({
			learner: "bayes",
			chosen: INDICES,
			classes: { after: fit.classes.before },
		});
		await expectFailure(
			() => network.fit({ method: { id: "lsdn", trees: 3 } }),
			"invalid-option",
			/mlp.*trees/,
		);
	});

	test("a fitted model is reused", async () => {
		const network = await load();
		const reports = async (seed) => {
			let count = 0;
			await network.fit({ method: "mlp", seed, onProgress: () => count++ });
			return count;
		};
		expect([
			(await reports(1)) > 10,
			await reports(1),
			(await reports(2)) > 10,
		]).toEqual([true, 1, true]);
	});

	test("the feature table holds the indices, and a training link's are computed without it", async () => {
		const network = await load();
		const { features, pairs, rows, labels } = await network.featureTable({
			method: "lsdn",
		});
		expect(features).toEqual(INDICES);
		const link = labels.indexOf(1);
		const [whole] = (
			await network.featureTable({ method: "lsdn", pairs: [pairs[link]] })
		).rows;
		for (const [column, method] of INDICES.entries())
			expectClose(
				await network.score([pairs[link]], { method }),
				[whole[column]],
				5,
			);
		const { sourceDegree, targetDegree } = await network.explain(
			...pairs[link],
			{ method: "cn" },
		);
		expect(rows[link][2]).toBeLessThanOrEqual(
			(sourceDegree - 1) * (targetDegree - 1),
		);
	});

	test("two-hop candidates report the links lost, and farther pairs rank last", async () => {
		const network = await api.fromLinks([
			...withoutTime(communities()),
			["far", "away"],
			["far", "n1"],
			["away", "off"],
		]);
		const [all, near] = [
			await network.evaluate({ methods: ["cn"] }),
			await network.evaluate({ methods: ["cn"], candidates: "two-hop" }),
		];
		expect(near.lost).toBeGreaterThan(0);
		expect(near.positives + near.lost).toBe(all.positives);
		const scores = await network.score(
			[
				["off", "n1"],
				["off", "far"],
			],
			{ method: "tree" },
		);
		expect([scores[0], scores[1] > 0]).toEqual([0, true]);
	});

	test("forecasting learns from snapshots which links persist", async () => {
		const next = random(3);
		const lasting = withoutTime(communities({ events: 600 }));
		const events = Array.from({ length: 8 }, (_, time) =>
			[
				...lasting.filter(() => next() < 0.8),
				...withoutTime(communities({ events: 300, seed: time + 2 })),
			].map((pair) => [...pair, time]),
		);
		const network = await api.fromLinks(events.flat());
		const report = await network.evaluate({
			methods: [{ id: "lsdn", window: 2 }, "ra"],
			split: { kind: "time", at: 6 },
			candidates: "all",
		});
		const { fit, repeated } = report.results[0];
		expect(fit.features.map((feature) => feature.name)).toEqual(
			expect.arrayContaining(["ra@t-1", "ra@t-2", "ra@union", "linked@t-1"]),
		);
		expect(repeated.auc).toBeGreaterThan(report.results[1].repeated.auc + 0.15);
		expect((await network.fit({ method: "logistic" })).features).toHaveLength(
			28,
		);
	});

	test("an enclosing subgraph, and too little to learn from", async () => {
		const network = await api.readNetwork(
			lines("a b / b c / c d / d e / e f / b g / g c"),
		);
		expect(await network.enclosingSubgraph("a", "c")).toMatchObject({
			nodes: ["a", "c", "b", expect.anything(), expect.anything()],
			links: { length: 5 },
		});
		expect(
			(await network.enclosingSubgraph("a", "c", { hops: 2 })).nodes
				.sort()
				.join(""),
		).toBe("abcdeg");
		await expectFailure(
			() => network.predict({ method: "lsdn" }),
			"too-little-data",
			/ra/,
		);
	});
});

test.skipIf(!DATA)("LSDN reaches the paper's 99% on ego-Facebook", async () => {
	await init();
	const network = readNetwork(dataFile("papers/facebook_combined.txt"));
	expect(
		network.evaluate({ methods: ["lsdn"] }).results[0].auc,
	).toBeGreaterThan(0.99);
	expect(
		network.evaluate({ methods: ["lsdn"], candidates: "two-hop" }).results[0]
			.auc,
	).toBeGreaterThan(0.975);
});
