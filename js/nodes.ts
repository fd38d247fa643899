/** Brings a table of nodes into the form that the core reads. */

import { checkOptions, toBytes, toContent, toJson } from "./encode.js";
import { fail } from "./errors.js";
import type { NodeOptions } from "./generated/types.js";
import { type Fields, isRecord, ownFields, WRAPPERS } from "./links.js";
import { type NetworkRequest, request } from "./requests.js";
import type { NodeTable } from "./types.js";

/** The core's limit on any input, in single-precision numbers. */
const MOST_NUMBERS = 128 * 2 ** 20;

function isNumbers(value: unknown): value is ArrayLike<number> {
	if (ArrayBuffer.isView(value)) return "length" in value;
	return (
		Array.isArray(value) &&
		value.length > 0 &&
		value.every((item) => typeof item === "number")
	);
}

/** Brings the other shapes that nodes come in to a list. */
function toItems(table: object): unknown[] {
	if (Symbol.iterator in table && !(table instanceof Map)) {
		const items = Array.from(table as Iterable<unknown>);
		return items.map((item) =>
			typeof item === "object" ? item : { id: item },
		);
	}
	const given = table as Fields;
	if (Array.isArray(given.nodes)) return toItems(given.nodes);
	const entries: [unknown, unknown][] =
		table instanceof Map ? [...table] : Object.entries(table);
	if (Array.isArray(given.id) || ArrayBuffer.isView(given.id)) {
		const cell = (column: unknown, row: number): unknown =>
			(column as unknown[])[row];
		return Array.from(given.id as ArrayLike<unknown>, (_, row) =>
			Object.fromEntries(
				entries.map(([field, column]) => [field, cell(column, row)]),
			),
		);
	}
	if (given.id !== undefined && !isRecord(given.id)) return [given];
	return entries.map(([id, value]) =>
		isRecord(value) ? { ...value, id } : { id, value },
	);
}

/** Lifts out Cytoscape's `data` and graphology's `attributes`. Other nested fields become `outer.inner`. */
function flattened(record: Fields): Fields {
	const flat: Fields = Object.create(null);
	for (const [field, value] of Object.entries(record)) {
		if (!isRecord(value)) flat[field] = value;
		else {
			const prefix = WRAPPERS.has(field) ? "" : `${field}.`;
			for (const [inner, own] of Object.entries(value))
				flat[prefix + inner] ??= own;
		}
	}
	return flat;
}

/** The fields that hold arrays of numbers of one length, with that length. */
function vectorWidths(
	records: Fields[],
	stated: NodeOptions["columns"],
): Map<string, number> {
	const widths = new Map<string, number>();
	const others = new Set<string>();
	for (const record of records) {
		for (const [field, value] of Object.entries(record)) {
			if (value === undefined || value === null) continue;
			const width = isNumbers(value) ? value.length : 0;
			if (width > 0 && (widths.get(field) ?? width) === width)
				widths.set(field, width);
			else others.add(field);
		}
	}
	for (const field of widths.keys()) {
		if (others.has(field) || (stated?.[field] ?? "vector") !== "vector")
			widths.delete(field);
	}
	return widths;
}

/** Column after column. NaN stands for a missing vector. */
function packVectors(
	records: Fields[],
	widths: Map<string, number>,
): Float32Array {
	let count = 0;
	for (const width of widths.values()) count += width * records.length;
	if (count > MOST_NUMBERS)
		fail(
			"limit-exceeded",
			"The vectors are larger than 512 MiB, the limit. Use shorter ones.",
		);
	const packed = new Float32Array(count).fill(Number.NaN);
	let start = 0;
	for (const [field, width] of widths) {
		for (const record of records) {
			const value = record[field];
			if (isNumbers(value)) packed.set(value, start);
			start += width;
		}
	}
	return packed;
}

function withoutVectors(record: Fields, widths: Map<string, number>): Fields {
	const rest: Fields = Object.create(null);
	for (const [field, value] of Object.entries(record)) {
		if (widths.has(field)) continue;
		const isListed = ArrayBuffer.isView(value) || value instanceof Set;
		rest[field] = isListed ? Array.from(value as Iterable<unknown>) : value;
	}
	return ownFields(rest, undefined);
}

export function nodesRequest(
	table: NodeTable,
	options: NodeOptions | undefined,
): NetworkRequest {
	let content: string | Uint8Array;
	let widths = new Map<string, number>();
	const isFile = typeof table !== "object" || table === null || toBytes(table);
	let vectors: Float32Array = new Float32Array();
	if (isFile) {
		content = toContent(table as string);
	} else {
		const items = toItems(table).map((item) =>
			isRecord(item) ? flattened(item) : item,
		);
		const records = items.filter(isRecord);
		if (records.length === items.length) {
			widths = vectorWidths(records, checkOptions(options).columns);
			vectors = packVectors(records, widths);
		}
		const plain = items.map((item) =>
			isRecord(item) ? withoutVectors(item, widths) : item,
		);
		content = toJson(plain, "The nodes", "invalid-input");
	}
	const [text, bytes] =
		typeof content === "string"
			? [content, undefined]
			: [undefined, new Uint8Array(content)];
	return {
		...request(
			"addNodes",
			options,
			text,
			bytes,
			isFile ? undefined : JSON.stringify([...widths]),
			vectors,
		),
		changes: true,
	};
}
