/** What a person sees: safe text, aligned tables, notes and progress. */

import type { Note, Progress } from "linkcast";
import type { Flags } from "./flags.js";

/** Control codes, and those that break or reorder a line. */
export const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const DOUBLE_WIDTH =
	/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}！-｠]/u;
const SIGNIFICANT_DIGITS = 4;

export function spelledOut(sign: string): string {
	return `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function printable(text: string): string {
	return text.replace(UNPRINTABLE, spelledOut);
}

function widthOf(text: string): number {
	if (/^[ -~]*$/.test(text)) return text.length;
	let width = 0;
	for (const { segment } of new Intl.Segmenter().segment(text))
		width += DOUBLE_WIDTH.test(segment) ? 2 : 1;
	return width;
}

function shown(value: unknown): string {
	if (typeof value !== "number") return printable(String(value ?? ""));
	return Number.isInteger(value) || Math.abs(value) >= 10 ** SIGNIFICANT_DIGITS
		? value.toFixed(0)
		: value.toPrecision(SIGNIFICANT_DIGITS);
}

/** Lines whose cells are in columns, with numbers to the right. */
export function aligned(lines: unknown[][]): string {
	const widths: number[] = [];
	const isNumeric: boolean[] = [];
	for (const line of lines) {
		for (const [column, value] of line.entries()) {
			widths[column] = Math.max(widths[column] ?? 0, widthOf(shown(value)));
			isNumeric[column] ||= typeof value === "number";
		}
	}
	const padded = (value: unknown, column: number): string => {
		const room = " ".repeat((widths[column] ?? 0) - widthOf(shown(value)));
		return isNumeric[column] ? room + shown(value) : shown(value) + room;
	};
	return lines
		.map((line) => `${line.map(padded).join("  ").trimEnd()}\n`)
		.join("");
}

let showsProgress = false;

export function clearProgress(): void {
	if (showsProgress) process.stderr.write("\r\x1b[K");
	showsProgress = false;
}

/** A line on standard error. */
export function say(text: string): void {
	clearProgress();
	process.stderr.write(`${printable(text)}\n`);
}

export function sayNotes(
	flags: Flags,
	notes: readonly Pick<Note, "message">[],
): void {
	if (!flags.has("quiet"))
		for (const { message } of notes) say(`Note: ${message}`);
}

/** An `onProgress` that keeps one line up to date, if someone is there to see it. */
export function progress(
	flags: Flags,
	doing: string,
): ((progress: Progress) => void) | undefined {
	if (flags.has("quiet") || !process.stderr.isTTY) return undefined;
	return ({ done, total }) => {
		showsProgress = true;
		process.stderr.write(
			`\r${doing} ${Math.floor((100 * done) / total)}%\x1b[K`,
		);
	};
}
