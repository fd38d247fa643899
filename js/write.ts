/** Results as CSV and JSON. */

import { fail } from "./errors.js";
import type { NextReport, Report } from "./generated/types.js";

/**
 * A spreadsheet runs such a cell as a formula, and an apostrophe before it keeps it text. The reader
 * takes one apostrophe off again, so a name that has its own gets another.
 */
const FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r])/;

function cell(value: unknown): string {
	if (typeof value !== "string") return String(value ?? "");
	const text = FORMULA.test(value) ? `'${value}` : value;
	return /[",;\t\r\n]|^[\s#%]|\s$/.test(text)
		? `"${text.replaceAll('"', '""')}"`
		: text;
}

/** A record's scalars, with those of nested records under dotted names. Reasons share a cell, and other lists are left out. */
function flatten(record: object, prefix = ""): [string, unknown][] {
	return Object.entries(record).flatMap(
		([name, value]): [string, unknown][] => {
			if (typeof value !== "object" || value === null)
				return [[prefix + name, value]];
			// A column for each of hundreds of types would bury the rest.
			if (name === "byType") return [];
			if (name === "reasons" && Array.isArray(value))
				return [
					[prefix + name, value.map((reason) => reason?.text).join("; ")],
				];
			return Array.isArray(value) ? [] : flatten(value, `${prefix}${name}.`);
		},
	);
}

function rowsOf({
	results,
	notes: _,
	options: _options,
	...protocol
}: Report): object[] {
	return results.map(
		({ method: _method, label, fit: _fit, curves: _curves, ...metrics }) => ({
			method: label,
			...metrics,
			...protocol,
			sampled: metrics.sampled,
		}),
	);
}

export function isReport(value: unknown): value is Report {
	return Array.isArray((value as Report | undefined)?.results);
}

/**
 * Predictions, one report or several (a row for each method), or any list of records, as CSV.
 * @example toCsv(network.predict())
 */
export function toCsv(data: readonly object[] | Report | NextReport): string {
	const items: unknown = isReport(data) ? [data] : data;
	if (
		!Array.isArray(items) ||
		items.some(
			(item) =>
				typeof item !== "object" || item === null || Array.isArray(item),
		)
	) {
		fail(
			"invalid-option",
			"toCsv takes predictions, reports or other records with named fields.",
		);
	}
	const records: object[] = items.flatMap((item) =>
		isReport(item) ? rowsOf(item) : [item],
	);
	const rows = records.map((record) => new Map(flatten(record)));
	const names = new Set(rows.length === 0 ? ["source", "target", "score"] : []);
	for (const row of rows) for (const name of row.keys()) names.add(name);
	const lines = [
		[...names],
		...rows.map((row) => [...names].map((name) => row.get(name))),
	];
	return lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
}

/**
 * Any result as JSON, with typed arrays as plain ones.
 * @example toJson(network.evaluate())
 */
export function toJson(data: object): string {
	const plain = (_: string, value: unknown): unknown =>
		value instanceof Float64Array ? [...value] : value;
	return `${JSON.stringify(data, plain, 2)}\n`;
}
