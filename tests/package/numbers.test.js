// Rows of whole numbers are read in blocks, and all others as text. Both must give one network.

import { fromLinks, init, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import { expectFailure } from "../support/apis.js";
import { random } from "../support/networks.js";

await init();

const HEADER = ["source", "target", "time", "weight"];

/** Ids of every length, so that each way of looking one up is used. */
function numbers(count) {
	const next = random(3);
	const id = () => Math.floor(next() * 40) * 10 ** Math.floor(next() * 14);
	return Array.from({ length: count }, (_, row) => [
		id(),
		id(),
		1_700_000_000 + Math.floor(next() * row),
		1 + (row % 3),
	]);
}

const csv = (rows, mark = ",", end = "\n") =>
	[HEADER, ...rows].map((row) => row.join(mark)).join(end);
const content = (network) => [network.summary(), network.events()];

test.each(["\n", "\r\n"])(
	"blocks agree with text, with lines ending in %j",
	(end) => {
		const rows = numbers(3000);
		rows[700][0] = "007";
		rows[1300][1] = "ann";
		rows[1301][3] = 0.5;
		rows[2000][2] = -5;
		const options = { directed: true };
		// A blank after each comma keeps every row out of the blocks.
		const asText = readNetwork(csv(rows, ", ", end), options);
		expect(content(readNetwork(csv(rows, ",", end), options))).toEqual(
			content(asText),
		);
		expect(fromLinks(rows, options).events()).toEqual(asText.events());
	},
);

test("typed columns agree with text", () => {
	const rows = numbers(3000);
	const column = (name, at) => [
		name,
		Float64Array.from(rows, (row) => row[at]),
	];
	const options = { bipartite: false };
	const typed = fromLinks(Object.fromEntries(HEADER.map(column)), options);
	expect(typed.events()).toEqual(
		readNetwork(csv(rows, ", "), options).events(),
	);
});

test("a bad row after many blocks is blamed on its own line", async () => {
	const rows = numbers(9000);
	rows[8000][2] = "soon";
	await expectFailure(
		() => readNetwork(csv(rows)),
		"invalid-input",
		/8002.*"soon"/,
	);
});
