import { readFileSync } from "node:fs";
import { inspect, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import "../support/apis.js";

const CASES = JSON.parse(readFileSync("tests/inputs/expected.json", "utf8"));
/** What a refusal must call each file. */
const NAMES = {
	"bare-first-cell-empty.csv": /Line 1: The source is missing/,
	"edgelist.dl": /DL/,
	"guess.gdf": /GDF/,
	"large-file-pointer.csv": /LFS/,

	"node-features.txt": /feature matrix/,
	"node-sheet.csv": /table of nodes/,
	"not-found.csv": /server's error/,
	"yed.tgf": /TGF/,
};
const NOTES = {
	"exponent-ids.csv": /"1e\+05" and "100000" are different/,
	"konect-dynamic.tsv": /remove a link/,
	"konect-signed.tsv": /negative/,
};

function facts(bytes, options) {
	const summary = readNetwork(bytes, options).summary();
	return {
		...summary,
		types: summary.types?.length,
		seconds:
			summary.time?.seconds &&
			summary.time.seconds[1] - summary.time.seconds[0],
	};
}

/** The summaries that the choices lead to, within some questions. */
function readings(bytes, options, questions) {
	const { error } = inspect(bytes, options);
	if (!error) return [facts(bytes, options)];
	if (error.code !== "ambiguous-input" || questions === 0) return [];
	expect(error.choices.length).toBeGreaterThan(1);
	return error.choices.flatMap((choice) =>
		readings(bytes, { ...options, ...choice.options }, questions - 1),
	);
}

describe("files as people have them", () => {
	test.each(CASES)("$file: $outcome", ({ file, options, outcome, right }) => {
		const bytes = readFileSync(`tests/inputs/${file}`);
		if (file in NAMES) {
			expect(() => readNetwork(bytes, options)).toThrow(NAMES[file]);
			expect(inspect(bytes, options).error.code).toBe("invalid-input");
		} else if (file in NOTES) {
			expect(
				facts(bytes, options)
					.notes.map((note) => note.message)
					.join(),
			).toMatch(NOTES[file]);
		} else if (outcome === "read" || !inspect(bytes, options).error) {
			expect(facts(bytes, options)).toMatchObject(right);
		} else if (outcome === "read or offer first") {
			const [first] = inspect(bytes, options).error.choices;
			expect(facts(bytes, { ...options, ...first.options })).toMatchObject(
				right,
			);
		} else {
			expect(readings(bytes, options, 2)).toContainEqual(
				expect.objectContaining(right),
			);
		}
	});
});

test.each(CASES)(
	"every choice for $file leads to a network",
	({ file, options }) => {
		const bytes = readFileSync(`tests/inputs/${file}`);
		const deadEnds = (chosen, questions) => {
			const { error } = inspect(bytes, chosen);
			if (!error) return [];
			if (!error.choices?.length || questions === 0) return [error.message];
			return error.choices.flatMap((choice) =>
				deadEnds({ ...chosen, ...choice.options }, questions - 1),
			);
		};
		const choices = inspect(bytes, options).error?.choices ?? [];
		expect(
			choices.flatMap((choice) =>
				deadEnds({ ...options, ...choice.options }, 2),
			),
		).toEqual([]);
	},
);
