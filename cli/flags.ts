/** A command's flags: declaring, parsing and reading them. */

import { parseArgs } from "node:util";
import type { Pool } from "linkcast";

/** A mistake that another command line mends. */
export class Misuse extends Error {
	readonly advice: string[];

	constructor(message: string, advice: string[] = []) {
		super(message);
		this.advice = advice;
	}
}

export interface Flag {
	name: string;
	/** What stands for its value in the help. Without one it is a switch. */
	value?: string;
	repeats?: boolean;
	/** Whether `--no-NAME` exists too. */
	negatable?: boolean;
	/** Without it, the flag is not listed. */
	help?: string;
}

export interface Command {
	name: string;
	summary: string;
	/** The words that follow its name. Those in brackets may be left out. */
	operands: string[];
	flags: Flag[];
	/** Listed after the command's own. */
	readingFlags: Flag[];
	examples: string[];
	/** Returns the whole output. */
	run(pool: Pool, flags: Flags): Promise<string | Uint8Array>;
}

export const COMMON_FLAGS: Flag[] = [
	{ name: "json", help: "Print what the API returns, as JSON" },
	{
		name: "out",
		value: "FILE",
		help: "Write to this file, wholly or not at all",
	},
	{ name: "quiet", help: "Print no progress and no notes" },
	{ name: "workers", value: "N", help: "Default: one a core" },
	{ name: "help", help: "Print this" },
];

type Values = Record<
	string,
	string | boolean | (string | boolean)[] | undefined
>;

export function toNumber(text: string, what: string): number {
	if (text.trim() === "" || !Number.isFinite(Number(text)))
		throw new Misuse(`${what} takes a number, not "${text}".`);
	return Number(text);
}

export class Flags {
	readonly operands: string[];
	readonly #values: Values;

	constructor(operands: string[], values: Values) {
		this.operands = operands;
		this.#values = values;
	}

	has(name: string): boolean {
		return name in this.#values;
	}

	/** True for `--name`, and false for `--no-name`. */
	switch(name: string): boolean | undefined {
		if (this.has(name)) return true;
		return this.has(`no-${name}`) ? false : undefined;
	}

	list(name: string): string[] | undefined {
		return this.has(name) ? [this.#values[name]].flat().map(String) : undefined;
	}

	/** The core checks that the text is one of the choices that `T` lists. */
	text<T extends string = string>(name: string): T | undefined {
		return this.list(name)?.[0] as T | undefined;
	}

	number(name: string): number | undefined {
		const text = this.text(name);
		return text === undefined ? undefined : toNumber(text, `--${name}`);
	}

	/** A number if it is all digits, and otherwise a name. */
	numberOrText<T extends string = string>(
		name: string,
	): number | T | undefined {
		const text = this.text<T>(name);
		return text !== undefined && /^\d+$/.test(text) ? Number(text) : text;
	}

	/** Refuses flags that would be ignored. */
	refuse(names: string[], reason: string): void {
		const given = names.find((name) => this.has(name));
		if (given) throw new Misuse(`--${given} ${reason}.`);
	}
}

export function parseFlags(command: Command, args: string[]): Flags {
	const known = [...command.flags, ...command.readingFlags, ...COMMON_FLAGS];
	const options: Record<
		string,
		{ type: "string" | "boolean"; multiple?: boolean; short?: string }
	> = {};
	for (const { name, value, negatable } of known) {
		options[name] = value
			? { type: "string", multiple: true }
			: { type: "boolean" };
		if (negatable) options[`no-${name}`] = { type: "boolean" };
	}
	options.help = { type: "boolean", short: "h" };
	const advice = [
		`Run linkcast ${command.name} --help for its flags and examples.`,
	];
	let flags: Flags;
	try {
		const { positionals, values } = parseArgs({
			args,
			options,
			allowPositionals: true,
		});
		flags = new Flags(positionals, values);
	} catch (cause) {
		const { code, message } = cause as NodeJS.ErrnoException;
		const isUnknown = code === "ERR_PARSE_ARGS_UNKNOWN_OPTION";
		throw new Misuse(
			isUnknown ? `${message.split(". ")[0]}.` : message.replaceAll("\n", " "),
			advice,
		);
	}
	for (const { name, repeats } of known)
		if (!repeats && (flags.list(name)?.length ?? 0) > 1)
			throw new Misuse(`--${name} can be given only once.`);
	const fewest = command.operands.filter(
		(operand) => !operand.startsWith("["),
	).length;
	const count = flags.operands.length;
	if (!flags.has("help") && (count < fewest || count > command.operands.length))
		throw new Misuse(
			`Usage: linkcast ${command.name} ${command.operands.join(" ")} [flags]`,
			advice,
		);
	return flags;
}
