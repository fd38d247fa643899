/** Writes generated tables into the hand-written docs. */

import { readFileSync, writeFileSync } from "node:fs";

export type Cell = string | number;

export function table(header: Cell[], rows: Cell[][]): string {
	const line = (cells: Cell[]): string => `| ${cells.join(" | ")} |`;
	return [line(header), line(header.map(() => "---")), ...rows.map(line)].join(
		"\n",
	);
}

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->` in a page. */
export function writeSection(
	page: string,
	name: string,
	content: string,
): void {
	const [text, open, close] = [
		readFileSync(page, "utf8"),
		`<!-- ${name} -->`,
		`<!-- /${name} -->`,
	];
	const [start, end] = [text.indexOf(open), text.indexOf(close)];
	if (start < 0 || end < start)
		throw new Error(`${page} has no section "${name}".`);
	writeFileSync(
		page,
		`${text.slice(0, start)}${open}\n${content}\n\n${text.slice(end)}`,
	);
}

/** Prints a section and writes it into its page. */
export function publish(page: string, name: string, content: string): void {
	console.log(`\n${name}\n${content}`);
	writeSection(page, name, content);
}

export const percent = (share: number | undefined): string =>
	share === undefined ? "" : (100 * share).toFixed(1);
export const mean = (values: number[]): number =>
	values.reduce((sum, value) => sum + value, 0) / values.length;

export const time = (ms = Number.NaN): string =>
	ms < 999.5
		? `${Number(ms.toPrecision(ms < 100 ? 2 : 3))} ms`
		: `${(ms / 1000).toFixed(1)} s`;
