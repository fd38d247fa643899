/** Results as CSV and JSON. */

import { fail } from "./errors.js";
import type { Report } from "./generated/types.js";

function cell(value: unknown): string {
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet runs a cell that starts with one of these as a formula; an apostrophe keeps it text.
  const text = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]|^[\s#%]|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A record's scalars, with those of nested records under dotted names. Lists are left out. */
function flatten(record: object, prefix = ""): [string, unknown][] {
  return Object.entries(record).flatMap(([name, value]): [string, unknown][] => {
    if (typeof value !== "object" || value === null) return [[prefix + name, value]];
    return Array.isArray(value) ? [] : flatten(value, `${prefix}${name}.`);
  });
}

function rowsOf({ results, notes: _, ...protocol }: Report): object[] {
  return results.map(({ method: _method, label, fit: _fit, curves: _curves, ...metrics }) => ({
    method: label,
    ...metrics,
    ...protocol,
    sampled: metrics.sampled,
  }));
}

/** Predictions, a report (one row a method) or any list of records, as CSV. */
export function toCsv(data: readonly object[] | Report): string {
  if (!Array.isArray(data) && !Array.isArray((data as Report | undefined)?.results)) {
    fail("invalid-option", "toCsv takes predictions or a report.");
  }
  const rows = ("results" in data ? rowsOf(data) : data).map((row) => new Map(flatten(row)));
  const names = new Set(rows.length === 0 ? ["source", "target", "score"] : []);
  for (const row of rows) for (const name of row.keys()) names.add(name);
  const lines = [[...names], ...rows.map((row) => [...names].map((name) => row.get(name)))];
  return lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
}

/** Any result as JSON, with typed arrays as plain ones. */
export function toJson(data: object): string {
  const plain = (_: string, value: unknown): unknown => (value instanceof Float64Array ? [...value] : value);
  return `${JSON.stringify(data, plain, 2)}\n`;
}
