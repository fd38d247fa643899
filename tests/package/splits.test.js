import { fromLinks } from "linkcast";
import { expect, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import { communities, noise, withoutTime } from "../support/networks.js";

test("a node left without a link does not give its hidden links away", () => {
	const network = fromLinks(noise({ nodes: 2000, links: 2000 }));
	const auc = (isolated) =>
		network.evaluate({ split: { kind: "random", repeats: 3, isolated } })
			.results[0].auc;
	expect(Math.abs(auc(undefined) - 0.5)).toBeLessThan(0.04);
	expect(auc("keep")).toBeGreaterThan(0.56);
});

test("a forecast's training rounds know nothing of nodes that come later", () => {
	const links = communities();
	// These come at the last instant, after every cut that training makes.
	const late = Array.from({ length: 40 }, (_, at) => [
		`z${at}`,
		`zz${at}`,
		1500,
	]);
	const { pairs, labels } = fromLinks([...links, ...late]).featureTable();
	expect(labels).toContain(1);
	expect(pairs.flat().filter((node) => node.startsWith("z"))).toEqual([]);
});

describeBoth("splits", (api) => {
	test("the default split asks what predict answers", async () => {
		const asks = async (links, split) => {
			const network = await api.fromLinks(links);
			const methods = ["ra"];
			expect(await network.evaluate({ methods })).toEqual(
				await network.evaluate({ methods, split }),
			);
			expect(await network.split()).toEqual(await network.split({ split }));
			return network;
		};
		const timed = await asks(communities(), { kind: "time", fraction: 0.2 });
		expect((await timed.sweepAlpha({ alphas: [0.5] })).cut).toBeGreaterThan(0);
		expect((await timed.fit()).forecast).toBe(true);

		const tenth = { kind: "random", fraction: 0.1 };
		await asks(withoutTime(communities()), tenth);
		const oneInstant = await asks(
			communities().map(([x, y]) => [x, y, 5]),
			tenth,
		);
		expect((await oneInstant.fit()).forecast).toBe(false);
	});

	test("a dropped node is not observed, and its links are unreachable", async () => {
		const network = await api.readNetwork(lines("a b / b c / c d / a c / d e"));
		const split = {
			kind: "given",
			links: [
				["a", "c"],
				["d", "e"],
			],
		};
		expect((await network.split({ split })).nodes).toEqual([
			"a",
			"b",
			"c",
			"d",
		]);
		expect(await network.evaluate({ methods: ["cn"], split })).toMatchObject({
			positives: 1,
			unreachable: 1,
		});
		const kept = await network.evaluate({
			methods: ["cn"],
			split: { ...split, isolated: "keep" },
		});
		expect(kept).toMatchObject({ positives: 2, unreachable: 0 });
	});

	test("a given split may name unknown nodes, and notes pairs that are no links", async () => {
		const network = await api.readNetwork(lines("a b / b c / c d"));
		const report = await network.evaluate({
			methods: ["cn"],
			split: {
				kind: "given",
				links: [
					["a", "c"],
					["a", "z"],
				],
			},
		});
		expect(report).toMatchObject({
			unreachable: 1,
			results: [{ auc: 0.75, averagePrecision: 0.5 }],
		});
		expect(report.notes.map((note) => note.code)).toEqual(["not-links"]);
	});

	test("own scores need the seed of their random split", async () => {
		const network = await api.fromLinks(withoutTime(communities()));
		const scores = [{ name: "mine", pairs: [["n1", "n2", 1]] }];
		await expectFailure(
			() => network.evaluate({ scores }),
			"invalid-option",
			/seed/,
		);
		await expectFailure(
			() => network.evaluate({ scores, seed: "random" }),
			"invalid-option",
			/seed/,
		);
		expect((await network.evaluate({ scores, seed: 3 })).results[0].label).toBe(
			"mine",
		);
	});
});
