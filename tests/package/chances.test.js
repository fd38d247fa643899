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
	test.each([0.1, 0.25])(
		"they add up to the hits in equal groups when %f of the links are missing",
		(fraction) => {
			const network = fromLinks(
				withoutTime(communities({ nodes: 600, events: 6000 })),
			);
			expect(
				Math.abs(expectedOverFound(network, { kind: "random", fraction }) - 1),
			).toBeLessThan(0.15);
		},
	);

	test.skipIf(!DATA)("they add up to the hits on political blogs", () => {
		const network = readNetwork(dataFile("static/PB.txt"));
		expect(
			Math.abs(expectedOverFound(network, { kind: "random" }) - 1),
		).toBeLessThan(0.15);
	});

	test.skipIf(!DATA)("a forecast's allow for a change of routine", () => {
		const network = readNetwork(dataFile("temporal/canVote.txt.gz"), {
			columns: { source: 1, target: 2, time: 0, weight: 3 },
		});
		const split = { kind: "time" };
		const hidden = new Set(
			network.split({ split }).hidden.map((pair) => pair.join(" ")),
		);
		const best = network.predict({ split });
		expect(total(best)).toBeLessThan(
			1.3 * best.filter((pair) => hidden.has(pairKey(pair))).length,
		);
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

describe("the head of auto's list", () => {
	/** Of the top 100 over some splits. A pair is sure from a score of 0.9. */
	function head(network, method, seeds) {
		const outcome = { hits: 0, expected: 0, sure: 0, sureHits: 0 };
		for (const seed of seeds) {
			const options = { split: { kind: "random" }, seed };
			const hidden = new Set(
				network.split(options).hidden.map((pair) => pair.join(" ")),
			);
			for (const pair of network.predict({ ...options, method })) {
				const isHit = Number(hidden.has(pairKey(pair)));
				outcome.hits += isHit;
				outcome.expected += pair.score;
				outcome.sure += Number(pair.score >= 0.9);
				outcome.sureHits += pair.score >= 0.9 ? isHit : 0;
			}
		}
		return outcome;
	}

	function expectSoundHead(network, splits = 3) {
		const seeds = Array.from({ length: splits }, (_, at) => at + 1);
		const [auto, ra, l3] = ["auto", "ra", "l3"].map((method) =>
			head(network, method, seeds),
		);
		expect(auto.hits).toBeGreaterThanOrEqual(0.85 * Math.max(ra.hits, l3.hits));
		expect(auto.sureHits).toBeGreaterThanOrEqual(0.8 * auto.sure);
		expect(Math.abs(auto.expected - auto.hits)).toBeLessThan(
			0.3 * auto.hits + 2 * Math.sqrt(auto.expected),
		);
	}

	test("is not taken by the leaves of tiny components", () => {
		const paths = Array.from({ length: 30 }, (_, at) => [
			[`hub${at}`, `left${at}`],
			[`hub${at}`, `right${at}`],
		]);
		const dense = withoutTime(
			communities({ nodes: 1500, events: 45_000, group: 30, noise: 0.02 }),
		);
		expectSoundHead(fromLinks([...dense, ...paths.flat()]));
	});

	test.skipIf(!DATA).each([
		[
			"openflights-routes.dat.gz",
			{ header: false, columns: { source: 2, target: 4 } },
			3,
		],
		// Any method has only two or three hits a split here.
		["eva-corporate.txt.gz", { bipartite: false }, 15],
	])("is sound on %s", (file, options, splits) => {
		expectSoundHead(readNetwork(dataFile(`wide/${file}`), options), splits);
	});
});

describe("the index that stands in on a small network", () => {
	test("is l3 where unlike nodes link", () => {
		const next = random(3);
		const member = (club, at) => [
			`club${club}`,
			`${club % 2 ? "odd" : "even"}${at}`,
		];
		const links = [0, 1, 2, 3, 4, 5].flatMap((club) =>
			[0, 1, 2, 3, 4, 5, 6, 7]
				.filter(() => next() < 0.8)
				.map((at) => member(club, at)),
		);
		expect(fromLinks(links, { bipartite: false }).fit().learner).toBe("l3");
	});

	test.skipIf(!DATA)("finds the members of the revolution's clubs", () => {
		const network = readNetwork(dataFile("wide/american_revolution.txt.gz"), {
			bipartite: false,
		});
		const { results } = network.evaluate({
			split: { kind: "random", repeats: 5 },
		});
		expect(results[0].auc).toBeGreaterThan(0.9);
	});

	test("uses weights that vary", () => {
		const network = readNetwork(
			"source,target,weight\na,b,1\nb,c,1\na,d,9\nd,z,9",
		);
		const best = (method) => network.predict({ method, node: "a" });
		expect(best("auto")).toEqual(best({ id: "ra", weighted: true }));
		expect(best({ id: "auto", weighted: false })).toEqual(best("ra"));
		expect(network.fit().model.index).toEqual({ id: "ra", weighted: true });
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
			{ liked: false },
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
