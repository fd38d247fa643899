/** Numbers and times as the page prints them. */

import type { TimeSpan } from "linkcast";

export const count = (value: number): string =>
	Math.round(value).toLocaleString("en");
/** A dash stands for a metric that was left out. */
export const fixed = (value: number | undefined): string =>
	value?.toFixed(3) ?? "–";
export const percent = (share: number): string =>
	`${Number((100 * share).toPrecision(2))}%`;
export const counted = (value: number, noun: string): string =>
	`${count(value)} ${noun}${Math.round(value) === 1 ? "" : "s"}`;

/** Three significant digits, or all of a whole number. */
export function brief(value: number): string {
	if (Number.isInteger(value) || Math.abs(value) >= 1000)
		return String(Math.round(value));
	return Math.abs(value) < 1e-4 ? value.toExponential(1) : value.toPrecision(3);
}

/** A network's time as a date, if it lies on the calendar and is not a bare year. */
export function asDate(time: number, span: TimeSpan): Date | undefined {
	if (!span.seconds || (!span.dates && span.last < 1e4)) return undefined;
	const [first, last] = span.seconds;
	return new Date(
		1000 *
			(first +
				((time - span.first) / (span.last - span.first || 1)) * (last - first)),
	);
}

export function moment(time: number, span: TimeSpan): string {
	const date = asDate(time, span);
	if (!date?.toJSON()) return brief(time);
	const isShort =
		(span.seconds?.[1] ?? 0) - (span.seconds?.[0] ?? 0) < 10 * 86400;
	return date
		.toJSON()
		.slice(0, isShort ? 16 : 10)
		.replace("T", " ");
}

export function signed(value: number, shown: (size: number) => string): string {
	return `${value < 0 ? "−" : "+"}${shown(Math.abs(value))}`;
}
