/** `linkcast suggest` and `linkcast suggester`. */

import { type Command, Misuse } from "./flags.js";
import { LIST_FLAGS, listRows } from "./lists.js";
import { SEED, seedOf, TYPE } from "./methods.js";
import { isForPeople, render } from "./output.js";
import { openNetwork, READING_FLAGS } from "./reading.js";
import { progress, sayNotes } from "./terminal.js";

const TEST_FLAGS = [
	{
		name: "given",
		value: "N",
		help: "With --evaluate: how many items of each basket are given",
	},
	{
		name: "min-items",
		value: "N",
		help: "With --evaluate: test only baskets of this size or more",
	},
	{
		name: "fraction",
		value: "SHARE",
		help: "With --evaluate: how much to hide",
	},
	{
		name: "at",
		value: "TIME",
		help: "With --evaluate: test the baskets after this time",
	},
	SEED,
];

export const suggest: Command = {
	name: "suggest",
	summary: "List the items that are likeliest to join a basket",
	operands: ["FILE"],
	flags: [
		{
			name: "item",
			value: "NAME",
			repeats: true,
			help: "An item of the basket",
		},
		...LIST_FLAGS,
		TYPE,
		{
			name: "evaluate",
			help: "Hide part of each later basket, and measure how much is found",
		},
		...TEST_FLAGS,
	],
	readingFlags: READING_FLAGS,
	examples: [
		"linkcast suggest orders.csv --item teapot --item cup --reasons 1",
		"linkcast suggest orders.csv --evaluate --given 3",
	],
	async run(pool, flags) {
		if (flags.has("evaluate"))
			flags.refuse(
				["item", "reasons", "among", "exclude"],
				"cannot be used with --evaluate",
			);
		else
			flags.refuse(
				TEST_FLAGS.map((flag) => flag.name),
				"needs --evaluate",
			);
		const network = await openNetwork(pool, flags);
		const type = flags.text("type");
		if (flags.has("evaluate")) {
			const report = await network.evaluateSuggest({
				type,
				k: flags.number("top"),
				given: flags.number("given"),
				minItems: flags.number("min-items"),
				fraction: flags.number("fraction"),
				at: flags.text("at"),
				seed: seedOf(flags),
				onProgress: progress(flags, "Evaluating"),
			});
			sayNotes(flags, [{ message: `Baskets tested: ${report.baskets}.` }]);
			const rows = report.results.map(({ label, precisionAtK, recallAtK }) => ({
				method: label,
				[`precision@${report.k}`]: precisionAtK,
				[`recall@${report.k}`]: recallAtK,
			}));
			return render(flags, report, rows);
		}
		const rows = await network.suggest(flags.list("item") ?? [], {
			type,
			top: flags.number("top"),
			reasons: flags.number("reasons"),
			among: flags.list("among"),
			exclude: flags.list("exclude"),
		});
		sayNotes(flags, rows.notes ?? []);
		return render(flags, rows, listRows(rows));
	},
};

export const suggester: Command = {
	name: "suggester",
	summary:
		"Write a small file of items, with nothing about any person, for linkcast/suggest",
	operands: ["FILE"],
	flags: [
		{
			name: "min-support",
			value: "N",
			help: "Leave out what has fewer different sources. Default: 5",
		},
		{
			name: "per-item",
			value: "N",
			help: "The partners that each item keeps. Default: 20",
		},
		TYPE,
	],
	readingFlags: READING_FLAGS,
	examples: [
		"linkcast suggester orders.csv --out shop.bin",
		"linkcast suggester orders.csv --nodes products.csv --nodes-label title --out shop.bin",
	],
	async run(pool, flags) {
		flags.refuse(["json"], "is not for this command, which writes bytes");
		if (isForPeople(flags))
			throw new Misuse("A suggester is not text. Add --out FILE.");
		const network = await openNetwork(pool, flags);
		const bytes = await network.toSuggester({
			minSupport: flags.number("min-support"),
			perItem: flags.number("per-item"),
			type: flags.text("type"),
		});
		sayNotes(flags, bytes.notes ?? []);
		return bytes;
	},
};
