import { readFileSync } from "node:fs";
import { join } from "node:path";
import { init, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { DATA } from "../support/networks.js";

await init();

describe.skipIf(!DATA)(
	"the reference values of an independent implementation",
	() => {
		test.each(["hypertext", "eu-email", "hollywood", "uk-routes"])(
			"%s",
			(name) => {
				const { file, columns, runs } = JSON.parse(
					readFileSync(join(DATA, "../expected", `${name}.json`), "utf8"),
				);
				const network = readNetwork(readFileSync(join(DATA, "..", file)), {
					columns,
				});
				expect(runs).toHaveLength(3);
				for (const { results, candidates, positives, ...options } of runs) {
					const split =
						options.split.kind === "given"
							? { ...options.split, isolated: "keep" }
							: options.split;
					const report = network.evaluate({
						...options,
						split,
						methods: results.map((result) => result.method),
					});
					const near = (value) => expect.closeTo(value, 5);
					expect(report).toMatchObject({
						candidates,
						positives,
						sampled: false,
						results: results.map(
							({ method, auc, averagePrecision, rankingScore }) => ({
								method,
								auc: near(auc),
								averagePrecision: near(averagePrecision),
								rankingScore: near(rankingScore),
							}),
						),
					});
				}
			},
		);
	},
);
