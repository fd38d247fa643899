import { fromLinks, init, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import {
	communities,
	DATA,
	dataFile,
	pairKey,
	random,
	withoutTime,
} from "../support/networks.js";

await init();

const total = (predictions) =>
	predictions.reduce((sum, { score }) => sum + score, 0);

/** The sum of the top 300's scores over their hits, on three splits. */
function expectedOverFound(network, split) {
	let expected = 0;
	let found = 0;
	for (const seed of [1, 2, 3]) {
		const hidden = new Set(
			network.split({ split, seed }).hidden.map((pair) => pair.join(" ")),
		);
		const best = network.predict({ split, seed, top: 300 });
		expected += total(best);
		found += best.filter((pair) => hidden.has(pairKey(pair))).length;
	}
	return expected / found;
}

describe("auto's scores are chances", () => {
	// Within equal groups no pair is likelier than another, so the top is picked by noise and runs high.
	test.each([0.1, 0.25])(
		"they roughly add up to the hits in equal groups when %f of the links are missing",
		(fraction) => {
			const network = fromLinks(
				withoutTime(communities({ nodes: 600, events: 6000 })),
			);
			expect(
				Math.abs(expectedOverFound(network, { kind: "random", fraction }) - 1),
			).toBeLessThan(0.3);
		},
	);

	test.skipIf(!DATA)("they add up to the hits on political blogs", () => {
		const network = readNetwork(dataFile("static/PB.txt"));
		expect(
			Math.abs(expectedOverFound(network, { kind: "random" }) - 1),
		).toBeLessThan(0.15);
	});

	test("they grow with the share that is missing", () => {
		const network = fromLinks(withoutTime(communities()));
		const method = { id: "auto", missing: 0.3 };
		expect(total(network.predict({ method }))).toBeGreaterThan(
			1.5 * total(network.predict()),
		);
		expect(network.fit({ method }).assumption).toContain("30%");
	});

	test("a forecast's grow with its horizon", () => {
		const network = fromLinks(communities({ nodes: 400, events: 3000 }));
		const within = (horizon) =>
			total(network.predict({ method: { id: "auto", horizon } }));
		expect(within(400) / within(100)).toBeGreaterThan(2.5);
		expect(within(750) / total(network.predict())).toBeCloseTo(1, 0);
		expect(network.fit().assumption).toContain("a quarter as many events");
		expect(
			network.fit({ method: { id: "auto", horizon: 400 } }).assumption,
		).toContain("400");
	});
});

describe("the shortlist", () => {
	function expectExactTop(network) {
		const exact = network
			.predict({ method: { id: "auto", shortlist: false } })
			.map(pairKey);
		const found = network.predict().map(pairKey);
		expect(found.slice(0, 10).sort()).toEqual(exact.slice(0, 10).sort());
		expect(
			found.filter((pair) => exact.includes(pair)).length,
		).toBeGreaterThanOrEqual(99);
	}

	test.each([{}, { directed: true }, { bipartite: true }])(
		"keeps the best pairs of %o",
		(kind) => {
			expectExactTop(
				fromLinks(communities({ nodes: 1200, events: 6000 }), kind),
			);
		},
	);

	test.skipIf(!DATA)("keeps those of CollegeMsg as two sides", () => {
		expectExactTop(
			readNetwork(dataFile("temporal/CollegeMsg.txt.gz"), { bipartite: true }),
		);
	});
});

describe("auto and weights", () => {
	const split = { kind: "random", repeats: 3 };
	const group = (node) => Math.floor(Number(node.slice(1)) / 20);
	const gain = (weigh) => {
		const pairs = withoutTime(
			communities({ nodes: 400, events: 6000, noise: 0.8 }),
		);
		const network = fromLinks(
			pairs.map(([source, target]) => ({
				source,
				target,
				weight: weigh(source, target),
			})),
		);
		const [weighted, plain] = network.evaluate({
			methods: ["auto", { id: "auto", weighted: false }],
			split,
		}).results;
		return weighted.auc - plain.auc;
	};

	test.each([0.05, -1])(
		"telling weights help, with %f between groups",
		(between) => {
			expect(
				gain((x, y) => (group(x) === group(y) ? 1 : between)),
			).toBeGreaterThan(0.01);
		},
	);

	test("useless ones do no harm", () => {
		const next = random(5);
		expect(gain(() => 20 * next() - 5)).toBeGreaterThan(-0.01);
	});
});
