import { fromLinks, init, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import {
	communities,
	DATA,
	dataFile,
	withoutTime,
} from "../support/networks.js";

await init();

const OF_THE_HEAD = ["averagePrecision", "precisionAtK", "recallAtK"];
const METRICS = ["auc", "rankingScore", ...OF_THE_HEAD];

/** Checks each sampled metric against the exact one, and returns how many were left out. */
function compare(network, options, negatives) {
	const exact = network.evaluate({ ...options, negatives: "all" });
	const sampled = network.evaluate({ ...options, negatives });
	let leftOut = 0;
	for (const [at, result] of sampled.results.entries()) {
		expect(result.sampled).toBe(true);
		for (const metric of METRICS) {
			const wanted = exact.results[at][metric];
			if (result[metric] === undefined && OF_THE_HEAD.includes(metric))
				leftOut++;
			else
				expect(
					Math.abs(result[metric] - wanted),
					`${metric} of ${result.label}`,
				).toBeLessThanOrEqual(0.1 * wanted);
		}
	}
	expect(sampled.notes.some((note) => note.code === "metrics-left-out")).toBe(
		leftOut > 0,
	);
	return leftOut;
}

test.each([1, 2, 3])(
	"sampled metrics are within a tenth of the exact ones (seed %i)",
	(seed) => {
		const network = fromLinks(
			withoutTime(communities({ nodes: 3000, events: 15_000, seed })),
		);
		expect(
			compare(network, { methods: ["ra", "cn", "l3"], k: 100, seed }, 20_000),
		).toBe(0);
		compare(network, { methods: ["pa", "random"], seed }, 5000);
		// A larger sample leaves out none, also of the default method.
		expect(compare(network, { methods: ["auto"], seed }, 50_000)).toBe(0);
	},
);

test.skipIf(!DATA)(
	"a sample of MathOverflow does not flatter the top of the list",
	() => {
		const network = readNetwork(dataFile("temporal/sx-mathoverflow.txt.gz"));
		expect(
			compare(
				network,
				{ methods: ["ra"], k: 100, split: { kind: "random" } },
				100_000,
			),
		).toBe(0);
	},
);
