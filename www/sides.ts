/** The sides of a two-sided network as nouns, from the file's header. */

import type { Side, Summary } from "linkcast";
import { count, counted } from "./format.js";

export const otherSide = (side: Side): Side =>
	side === "source" ? "target" : "source";

export const capital = (text: string): string =>
	text.replace(/./u, (first) => first.toUpperCase());

/** "movieId" gives "movie". */
export function nounOf({ sides }: Summary, side: Side): string {
	const words = (sides?.[side].name ?? "node")
		.replace(/([a-z])([A-Z])/g, "$1 $2")
		.replaceAll("_", " ")
		.toLowerCase()
		.replace(/ (id|name|title)$/, "");
	return /^(source|target|from|to)$/.test(words) ? `${side} node` : words;
}

export function plural(noun: string): string {
	if (noun === "person") return "people";
	if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
	if (/(ss|x|ch|sh)$/.test(noun)) return `${noun}es`;
	return /[^a-z]$|s$/.test(noun) ? noun : `${noun}s`;
}

/** "user 12", but not "user user12". */
export function titled(summary: Summary, side: Side, name: string): string {
	const noun = nounOf(summary, side);
	return !summary.sides || name.toLowerCase().startsWith(noun)
		? name
		: `${noun} ${name}`;
}

/** "80 users, 200 films, 1,500 links" */
export function sizeOf(summary: Summary): string {
	const { nodes, links, directed, sides } = summary;
	const ofSide = (side: Side, size: number): string => {
		const noun = nounOf(summary, side);
		return `${count(size)} ${size === 1 ? noun : plural(noun)}`;
	};
	const ends = sides
		? `${ofSide("source", sides.source.nodes)}, ${ofSide("target", sides.target.nodes)}`
		: counted(nodes, "node");
	return `${ends}, ${counted(links, directed ? "directed link" : "link")}`;
}
