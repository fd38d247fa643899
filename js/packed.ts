/** Many plain links as numbers, which cross into the core several times faster than JSON text. */

import { isUnsafeInteger } from "./encode.js";
import { type Fields, isRecord } from "./links.js";

/** Fewer rows than this go as JSON, which takes every shape and words every error. */
const FEWEST_ROWS = 1000;
const MOST_CELLS = 80_000_000;
/** An object with one of these is a graph or a pandas layout, not a set of columns. */
const GRAPH_KEYS = /^(nodes|links|edges|elements|data|columns|index)$/;

/** What the core's `Packed` is made from. */
type Packed = [shape: string, cells: Float64Array];

class Packer {
	readonly cells: Float64Array;
	readonly #width: number;
	readonly #texts: string[] = [];
	readonly #codes = new Map<string, number>();

	constructor(rows: number, width: number) {
		this.cells = new Float64Array(rows * width);
		this.#width = width;
	}

	/** False if the value is not plain. */
	put(place: number, value: unknown): boolean {
		const code =
			typeof value === "number" && Number.isSafeInteger(value)
				? value
				: this.#codeOf(value);
		if (code !== undefined) this.cells[place] = code;
		return code !== undefined;
	}

	finish(header?: string[]): Packed {
		return [
			JSON.stringify({ header, width: this.#width, texts: this.#texts }),
			this.cells,
		];
	}

	#newCode(text: string): number {
		return this.#texts.push(text) - 0.5;
	}

	#codeOf(value: unknown): number | undefined {
		if (typeof value === "string") {
			let code = this.#codes.get(value);
			if (code === undefined) {
				code = this.#newCode(value);
				this.#codes.set(value, code);
			}
			return code;
		}
		if (value === null || value === undefined) return this.#codeOf("");
		// Only the JSON route can tell whether such a number is a name, which it may not be.
		if (isUnsafeInteger(value)) return undefined;
		if (typeof value === "bigint" || Number.isFinite(value))
			return this.#newCode(String(value));
		const date = value instanceof Date ? value.toJSON() : null;
		return date === null ? undefined : this.#newCode(date);
	}
}

function packerFor(rows: number, width: number): Packer | undefined {
	return rows >= FEWEST_ROWS && width >= 2 && rows * width <= MOST_CELLS
		? new Packer(rows, width)
		: undefined;
}

function packTuples(rows: unknown[], first: unknown[]): Packed | undefined {
	const width = first.length;
	// A first tuple whose names never come again may be a header.
	const namesAgain = (row: unknown, at: number): boolean =>
		at > 0 &&
		Array.isArray(row) &&
		[first[0], first[1]].some((name) => name === row[0] || name === row[1]);
	if (typeof first[0] === "string" && !rows.some(namesAgain)) return undefined;
	const packer = packerFor(rows.length, width);
	if (!packer) return undefined;
	let place = 0;
	for (const row of rows) {
		if (!Array.isArray(row) || row.length !== width) return undefined;
		for (let column = 0; column < width; column++)
			if (!packer.put(place++, row[column])) return undefined;
	}
	return packer.finish();
}

function packRecords(rows: unknown[], first: Fields): Packed | undefined {
	const header = Object.keys(first);
	const packer = packerFor(rows.length, header.length);
	if (!packer || header.some((key) => first[key] === undefined))
		return undefined;
	let place = 0;
	for (const row of rows) {
		if (typeof row !== "object") return undefined;
		let column = 0;
		for (const key in row)
			if (
				key !== header[column++] ||
				!packer.put(place++, (row as Fields)[key])
			)
				return undefined;
		if (column !== header.length) return undefined;
	}
	return packer.finish(header);
}

function packColumns(table: Fields): Packed | undefined {
	const header = Object.keys(table);
	const columns = Object.values(table) as ArrayLike<unknown>[];
	const length = columns[0]?.length ?? 0;
	const isColumn = (column: ArrayLike<unknown>): boolean =>
		(Array.isArray(column) || ArrayBuffer.isView(column)) &&
		column.length === length;
	const packer =
		columns.every(isColumn) && !header.some((key) => GRAPH_KEYS.test(key))
			? packerFor(length, header.length)
			: undefined;
	if (!packer) return undefined;
	for (const [first, column] of columns.entries())
		for (let row = 0; row < length; row++)
			if (!packer.put(row * header.length + first, column[row]))
				return undefined;
	return packer.finish(header);
}

/** `undefined` unless the links are many, and are tuples, records or columns of plain values. */
export function packLinks(links: unknown): Packed | undefined {
	if (!Array.isArray(links))
		return isRecord(links) ? packColumns(links) : undefined;
	const [first] = links;
	if (Array.isArray(first)) return packTuples(links, first);
	return isRecord(first) ? packRecords(links, first) : undefined;
}
