/** The text of `--help`, made from the commands' own declarations. */

import { readFileSync } from "node:fs";
import { COMMANDS } from "./commands.js";
import { COMMON_FLAGS, type Command, type Flag } from "./flags.js";
import { aligned } from "./terminal.js";

export function version(): string {
	return JSON.parse(
		readFileSync(new URL("../package.json", import.meta.url), "utf8"),
	).version;
}

function section(title: string, lines: string[][]): string {
	return lines.length === 0
		? ""
		: `\n${title}\n${aligned(lines.map((line) => ["", ...line]))}`;
}

function flagLines(flags: Flag[]): string[][] {
	const listed = flags.filter((flag) => flag.help);
	return listed.map(({ name, value, repeats, negatable, help }) => [
		`--${negatable ? "[no-]" : ""}${name}${value ? ` ${value}` : ""}`,
		`${help}${repeats ? " (may be repeated)" : ""}`,
	]);
}

export function overview(): string {
	return [
		"Linkcast predicts which links of a network are missing or come next.\n\nUsage: linkcast COMMAND FILE [flags]\n",
		section(
			"Commands",
			COMMANDS.map(({ name, summary }) => [name, summary]),
		),
		section(
			"Examples",
			COMMANDS.map(({ examples }) => examples.slice(0, 1)),
		),
		"\nFILE is a list of links in any usual format, or - for standard input. The output is a table on a\n",
		"terminal, and CSV in a pipe. linkcast COMMAND --help lists a command's flags.\n",
	].join("");
}

export function commandHelp({
	name,
	summary,
	operands,
	flags,
	readingFlags,
	examples,
}: Command): string {
	return [
		`${summary}.\n\nUsage: linkcast ${name} ${operands.join(" ")} [flags]\n`,
		section(
			"Examples",
			examples.map((example) => [example]),
		),
		section("Flags", flagLines([...flags, ...COMMON_FLAGS])),
		section(
			"Reading (whatever is left out is worked out)",
			flagLines(readingFlags),
		),
	].join("");
}
