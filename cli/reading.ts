/** Files into networks: the flags for reading, and an ambiguous file's choices as flags. */

import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import {
	type Choice,
	LinkcastError,
	type NodeOptions,
	type Pool,
	type PooledNetwork,
	type ReadOptions,
} from "linkcast";
import { withoutParquet } from "../js/parquet.js";
import { type Flag, type Flags, Misuse } from "./flags.js";
import { fileError } from "./output.js";
import { progress, sayNotes } from "./terminal.js";

const ROLES = ["source", "target", "time", "weight"] as const;
/** `--type` asks about a type, so the flag for its column has another name. */
const TYPE_COLUMN = "type-column";
/** What the flags of a node table start with. */
const NODES = "nodes-";

/** For a table of links, and with a prefix for one of nodes. */
const TABLE_FLAGS: Flag[] = [
	{
		name: "header",
		negatable: true,
		help: "Whether the first row is a header",
	},
	{
		name: "delimiter",
		value: "SIGN",
		help: 'One of , ; | :: or "tab" or "blank"',
	},
	{ name: "decimal", value: "SIGN", help: "The decimal mark: . or ," },
	{
		name: "encoding",
		value: "NAME",
		help: "Such as windows-1252. Default: UTF-8",
	},
	{ name: "sheet", value: "NAME", help: "A workbook's sheet" },
	{ name: "file", value: "PATH", help: "The file to read from a zip" },
];
const DELIMITER_NAMES: Record<string, string> = { tab: "\t", blank: " " };

export const READING_FLAGS: Flag[] = [
	{
		name: "directed",
		negatable: true,
		help: "Whether pairs are ordered. Default: only in a file of triples",
	},
	{
		name: "bipartite",
		negatable: true,
		help: "Whether the two columns are separate sides",
	},
	...ROLES.map((role) => ({
		name: role,
		value: "COLUMN",
		help: `The ${role} column, by header or position from 0`,
	})),
	{
		name: TYPE_COLUMN,
		value: "COLUMN",
		help: "The column of each link's type, such as a relation or an action",
	},
	{
		name: "types",
		negatable: true,
		help: "Whether to tell types of link apart",
	},
	{
		name: "goal",
		value: "TYPE",
		negatable: true,
		help: "The type to answer for. Default: the liking or the purchase",
	},
	{ name: "liked", negatable: true, help: "Whether the weights are ratings" },
	{
		name: "liked-from",
		value: "RATING",
		help: "The lowest rating that counts as liked",
	},
	{
		name: "returns",
		help: "Rows of negative weight are returns, and the others purchases",
	},
	{
		name: "where",
		value: "COLUMN=VALUE",
		repeats: true,
		help: "Keep only these rows; also >=, <=, > and <",
	},
	{ name: "members", help: "Link the targets of one source to each other" },
	{
		name: "serial-dates",
		negatable: true,
		help: "Times are a spreadsheet's serial dates",
	},
	{
		name: "lists",
		value: "COLUMN=SIGN",
		repeats: true,
		negatable: true,
		help: "The cell holds several names",
	},
	{
		name: "missing",
		value: "TEXT",
		repeats: true,
		negatable: true,
		help: 'A cell that means "no value"',
	},
	{
		name: "attributes",
		value: "NAME",
		repeats: true,
		help: "A node attribute in a graph file to learn from",
	},
	{
		name: "zeros",
		value: "keep|drop",
		help: "Whether a row of weight 0 is a link",
	},
	{
		name: "layout",
		value: "NAME",
		help: "links, matrix, adjacency or transposed",
	},
	{
		name: "time-unit",
		value: "UNIT",
		help: "What numeric times count, such as second",
	},
	{
		name: "date-order",
		value: "dmy|mdy|ymd",
		help: "For dates such as 01/02/2024",
	},
	{
		name: "comments",
		negatable: true,
		help: "Whether lines that start with # or % are comments",
	},
	{ name: "skip-bad-rows", help: "Skip rows that cannot be read" },
	...TABLE_FLAGS,
	{
		name: "nodes",
		value: "FILE",
		help: "A table of node attributes. --nodes-header, --nodes-sheet and the like apply to it",
	},
	{ name: `${NODES}id`, value: "COLUMN", help: "Its column of names" },
	{
		name: `${NODES}label`,
		value: "COLUMN",
		help: "Its column of display names",
	},
	{
		name: `${NODES}side`,
		value: "source|target",
		help: "The side that it describes",
	},
	{
		name: `${NODES}columns`,
		value: "COLUMN=KIND",
		repeats: true,
		help: "number, category, text, vector or ignore",
	},
	...TABLE_FLAGS.map(({ help: _, ...flag }) => ({
		...flag,
		name: NODES + flag.name,
	})),
];

/** The last value of a `COLUMN=VALUE` flag for each column. The core checks the values. */
function oneByColumn<T>(
	flags: Flags,
	name: string,
): Record<string, T> | undefined {
	if (flags.switch(name) === undefined) return undefined;
	const values = new Map<string, T>();
	for (const text of flags.list(name) ?? []) {
		const sign = text.indexOf("=");
		if (sign < 0)
			throw new Misuse(`--${name} takes COLUMN=VALUE, not "${text}".`);
		values.set(text.slice(0, sign), text.slice(sign + 1) as T);
	}
	return Object.fromEntries(values);
}

const BOUNDS: Record<string, string> = {
	">=": "atLeast",
	"<=": "atMost",
	">": "above",
	"<": "below",
};

/** The `where` option, from flags such as `label=1` and `rating>=4`. */
function conditions(flags: Flags): ReadOptions["where"] {
	if (!flags.has("where")) return undefined;
	const values = new Map<string, string[]>();
	const bounds = new Map<string, Record<string, string>>();
	for (const text of flags.list("where") ?? []) {
		const [, column, sign = "", value = ""] =
			/^(.*?)([<>]?=|[<>])(.*)$/s.exec(text) ?? [];
		if (column === undefined)
			throw new Misuse(`--where takes COLUMN=VALUE, not "${text}".`);
		const bound = BOUNDS[sign];
		if (bound)
			bounds.set(column, { ...bounds.get(column), [bound]: value.trim() });
		else values.set(column, [...(values.get(column) ?? []), value]);
		if (bounds.has(column) && values.has(column))
			throw new Misuse(
				`--where takes values or bounds for "${column}", not both.`,
			);
	}
	return Object.fromEntries([...values, ...bounds]);
}

function tableOptions(
	flags: Flags,
	prefix: string,
): Pick<ReadOptions, keyof ReadOptions & keyof NodeOptions> & {
	columns?: undefined;
} {
	const delimiter = flags.text(`${prefix}delimiter`);
	return {
		header: flags.switch(`${prefix}header`),
		delimiter: (DELIMITER_NAMES[delimiter ?? ""] ??
			delimiter) as ReadOptions["delimiter"],
		decimal: flags.text(`${prefix}decimal`),
		encoding: flags.text(`${prefix}encoding`),
		sheet: flags.numberOrText(`${prefix}sheet`),
		file: flags.text(`${prefix}file`),
	};
}

export function readOptions(flags: Flags): ReadOptions {
	const [source, target, time, weight] = ROLES.map((role) =>
		flags.numberOrText(role),
	);
	const atLeast = flags.number("liked-from");
	const hasEnds = source !== undefined && target !== undefined;
	if (!hasEnds)
		flags.refuse([...ROLES, TYPE_COLUMN], "needs both --source and --target");
	return {
		...tableOptions(flags, ""),
		columns: hasEnds
			? { source, target, time, weight, type: flags.numberOrText(TYPE_COLUMN) }
			: undefined,
		directed: flags.switch("directed"),
		bipartite: flags.switch("bipartite"),
		types: flags.switch("types"),
		goal: flags.has("no-goal") ? false : flags.text("goal"),
		liked: atLeast === undefined ? flags.switch("liked") : { atLeast },
		returns: flags.switch("returns"),
		where: conditions(flags),
		members: flags.switch("members"),
		serialDates: flags.switch("serial-dates"),
		lists: oneByColumn(flags, "lists"),
		missing: flags.has("no-missing") ? [] : flags.list("missing"),
		attributes: flags.list("attributes"),
		zeros: flags.text("zeros"),
		layout: flags.text("layout"),
		timeUnit: flags.text("time-unit"),
		dateOrder: flags.text("date-order"),
		comments: flags.switch("comments"),
		skipBadRows: flags.switch("skip-bad-rows"),
	};
}

/** A flag and its value, as a POSIX shell takes them. */
function spelled(name: string, value: unknown): string {
	const text = String(value);
	const word = /^[\w.,:=/@+-]+$/.test(text)
		? text
		: `'${text.replaceAll("'", "'\\''")}'`;
	return `--${name}${text.startsWith("-") ? "=" : " "}${word}`;
}

function asFlags([option, value]: [string, unknown], prefix: string): string[] {
	const name =
		prefix + option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
	if (typeof value === "boolean") return [value ? `--${name}` : `--no-${name}`];
	if (typeof value !== "object" || value === null) {
		const alias = Object.keys(DELIMITER_NAMES).find(
			(key) => option === "delimiter" && DELIMITER_NAMES[key] === value,
		);
		return [spelled(name, alias ?? value)];
	}
	const entries = Object.entries(value);
	if (entries.length === 0) return [`--no-${name}`];
	if (Array.isArray(value)) return value.map((item) => spelled(name, item));
	if (name === "columns")
		return entries
			.filter(([, column]) => column !== null)
			.map(([role, column]) =>
				spelled(role === "type" ? TYPE_COLUMN : role, column),
			);
	// Bounds in a choice are the caller's own, whose flags are there already.
	return entries.flatMap(([column, cells]) =>
		[cells]
			.flat()
			.filter((cell) => typeof cell !== "object")
			.map((cell) => spelled(name, `${column}=${cell}`)),
	);
}

/** An error about a file, with any choices as the flags to add. */
export function aboutFile(
	path: string,
	{ message, choices }: { message: string; choices?: Choice[] | undefined },
	prefix = "",
): Error {
	const text = `${path === "-" ? "standard input" : path}: ${message}`;
	if (!choices?.length) return new Error(text);
	const lines = choices.flatMap(({ label, options }) => {
		const flags = Object.entries(options).flatMap((option) =>
			asFlags(option, prefix),
		);
		return [`  ${label}`, `      ${flags.join(" ")}`];
	});
	return new Misuse(text, ["Add the flags of one of these:", ...lines]);
}

/** It can be read only once. */
let standardInput: Promise<Uint8Array> | undefined;

async function rawBytes(path: string): Promise<Uint8Array> {
	try {
		if (path !== "-") return await readFile(path);
		standardInput ??= buffer(process.stdin);
		return await standardInput;
	} catch (cause) {
		throw fileError("read", path, cause);
	}
}

export async function bytesOf(path: string): Promise<Uint8Array> {
	return withoutParquet(await rawBytes(path)).catch((error: Error) => {
		throw aboutFile(path, error);
	});
}

async function withFile<T>(
	path: string,
	prefix: string,
	use: (bytes: Uint8Array) => Promise<T>,
): Promise<T> {
	const bytes = await bytesOf(path);
	return use(bytes).catch((error: unknown) => {
		throw error instanceof LinkcastError
			? aboutFile(path, error, prefix)
			: error;
	});
}

export function readLinks(
	pool: Pool,
	flags: Flags,
	path: string,
	options?: ReadOptions,
): Promise<PooledNetwork> {
	const all = {
		...readOptions(flags),
		...options,
		onProgress: progress(flags, "Reading"),
	};
	return withFile(path, "", (bytes) => pool.readNetwork(bytes, all));
}

/** Adds the table of `--nodes`, if there is one, and says what was assumed. */
export async function complete(
	network: PooledNetwork,
	flags: Flags,
): Promise<PooledNetwork> {
	const path = flags.text("nodes");
	if (path === undefined) {
		flags.refuse(
			READING_FLAGS.map((flag) => flag.name).filter((name) =>
				name.startsWith(NODES),
			),
			"needs --nodes",
		);
	} else {
		const options: NodeOptions = {
			...tableOptions(flags, NODES),
			id: flags.numberOrText(`${NODES}id`),
			label: flags.numberOrText(`${NODES}label`),
			side: flags.text(`${NODES}side`),
			columns: oneByColumn(flags, `${NODES}columns`),
		};
		await withFile(path, NODES, (bytes) => network.addNodes(bytes, options));
	}
	sayNotes(flags, (await network.summary()).notes);
	return network;
}

/** The network of the command's first operand. */
export async function openNetwork(
	pool: Pool,
	flags: Flags,
): Promise<PooledNetwork> {
	return complete(
		await readLinks(pool, flags, flags.operands[0] ?? "-"),
		flags,
	);
}
