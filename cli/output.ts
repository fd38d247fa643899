/** Results as a table, CSV or JSON, on standard output or in a file. */

import {
	accessSync,
	constants,
	existsSync,
	fstatSync,
	realpathSync,
	renameSync,
	rmSync,
	statSync,
	writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { toCsv, toJson } from "linkcast";
import { type Flags, Misuse } from "./flags.js";
import { aligned, clearProgress, spelledOut, UNPRINTABLE } from "./terminal.js";

/** The flags that name a file to read. */
const INPUTS = ["nodes", "test", "valid", "model", "negatives"];

const STANDARD_INPUT = 0;

/** The file to write, unless the result goes to standard output. */
export function destination(flags: Flags): string | undefined {
	const path = flags.text("out");
	return path === "-" ? undefined : path;
}

export function isForPeople(flags: Flags): boolean {
	return process.stdout.isTTY && destination(flags) === undefined;
}

/** JSON leaves some control codes as they are, but may spell any character out. */
export function safeJson(json: string): string {
	return json.replace(UNPRINTABLE, (sign) =>
		sign === "\n" ? sign : spelledOut(sign),
	);
}

/** `rows` stand for `result` unless JSON is asked for. */
export function render(
	flags: Flags,
	result: object,
	rows: readonly object[],
): string {
	if (flags.has("json")) return safeJson(toJson(result));
	if (!isForPeople(flags)) return toCsv(rows);
	if (rows.length === 0) return "Nothing to list.\n";
	const names = new Set<string>();
	for (const row of rows)
		for (const [name, value] of Object.entries(row))
			if (value !== undefined) names.add(name);
	return aligned([
		[...names],
		...rows.map((row) => [...names].map((name) => Reflect.get(row, name))),
	]);
}

export function fileError(doing: string, path: string, cause: unknown): Error {
	const { code = "", message } = cause as NodeJS.ErrnoException;
	const reasons: Record<string, string> = {
		ENOENT: "there is no such file or folder",
		EISDIR: "it is a folder",
		EACCES: "permission is denied",
		ENOSPC: "the disk is full",
	};
	return new Error(`Cannot ${doing} ${path}: ${reasons[code] ?? message}.`);
}

/** Fails before the work is done, if its result could not be kept. */
export function checkDestination(flags: Flags): void {
	const path = destination(flags);
	if (path === undefined) return;
	try {
		accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
	} catch (cause) {
		throw fileError("write", path, cause);
	}
	if (!existsSync(path)) return;
	if (statSync(path).isDirectory())
		throw fileError("write", path, { code: "EISDIR" });
	const target = statSync(path);
	const isTarget = (input: string | undefined): boolean => {
		const own =
			input === "-"
				? fstatSync(STANDARD_INPUT)
				: input && statSync(input, { throwIfNoEntry: false });
		return (
			!!own && own.isFile() && own.dev === target.dev && own.ino === target.ino
		);
	};
	const inputs = [
		flags.operands[0] ?? "-",
		...INPUTS.flatMap((name) => flags.list(name) ?? []),
	];
	if (inputs.some(isTarget))
		throw new Misuse(
			`--out would overwrite ${path}, which is an input. Choose another name.`,
		);
}

export function deliver(text: string | Uint8Array, path?: string): void {
	clearProgress();
	if (path === undefined) return void process.stdout.write(text);
	const known = statSync(path, { throwIfNoEntry: false });
	const target = known?.isFile() ? realpathSync(path) : path;
	const draft = `${target}.${process.pid}.part`;
	try {
		// A device or a named pipe must not be replaced by a file.
		if (known && !known.isFile()) return void writeFileSync(path, text);
		writeFileSync(draft, text, { mode: known?.mode });
		renameSync(draft, target);
	} catch (cause) {
		rmSync(draft, { force: true });
		throw fileError("write", path, cause);
	}
}
