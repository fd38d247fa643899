/** The reader's messages, which name options of the package, in the words of the page's controls. */

import type { ReadOptions } from "linkcast";

export const OPTION_LABELS = {
	encoding: "Encoding",
	delimiter: "Delimiter",
	header: "Header",
	comments: "Comments",
	decimal: "Decimal mark",
	dateOrder: "Date order",
	timeUnit: "Time unit",
	layout: "Layout",
	zeros: "Weight 0",
	directed: "Directed",
	bipartite: "Two kinds of node",
	skipBadRows: "Skip bad rows",
} satisfies Partial<Record<keyof ReadOptions, string>>;

const NAMES = Object.keys(OPTION_LABELS).join("|");
const SETTING = new RegExp(
	String.raw`\b(set|pass|use) (?:the )?(${NAMES})\b(?: option)?(?:(?::| to) (?:true|false|"[^"]*"))?`,
	"gi",
);
/** Names that can only be options, wherever they stand. */
const CAMEL_CASE = /(?<!["\w])(dateOrder|timeUnit|skipBadRows)\b/g;

function labelOf(name: string): string {
	const found = Object.entries(OPTION_LABELS).find(
		([own]) => own.toLowerCase() === name.toLowerCase(),
	);
	return `“${found?.[1] ?? name}”`;
}

export function inPageWords(message: string): string {
	const change = (verb: string): string =>
		/^[A-Z]/.test(verb) ? "Change" : "change";
	return message
		.replace(/(Choose [^.]*), or set [^.]*\./g, "$1.")
		.replace(SETTING, (_, verb, name) => `${change(verb)} ${labelOf(name)}`)
		.replace(
			/\b([Ss]et|[Uu]se) (the )?columns( option)?/g,
			(_, verb) => `${change(verb)} the columns' roles`,
		)
		.replace(
			new RegExp(`with the (${NAMES}) option`, "g"),
			(_, name) => `under ${labelOf(name)}`,
		)
		.replace(CAMEL_CASE, labelOf);
}
