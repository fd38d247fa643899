import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The folder of real data sets. Tests that need it are skipped without it. */
export const DATA = process.env.LINKCAST_DATA;
export const dataFile = (path) => readFileSync(join(DATA, path));

/** A seeded generator of numbers in [0, 1). */
export function random(seed) {
	let state = seed * 7919 + 1;
	return () => {
		state = (state * 48271) % 2147483647;
		return state / 2147483647;
	};
}

/** Timed links within groups of `group` nodes, with some noise between them. */
export function communities({
	nodes = 200,
	events = 1500,
	group = 20,
	noise = 0.1,
	seed = 1,
} = {}) {
	const next = random(seed);
	const below = (limit) => Math.floor(next() * limit);
	return Array.from({ length: events }, (_, time) => {
		const source = below(nodes);
		const target =
			next() < noise ? below(nodes) : source - (source % group) + below(group);
		return [`n${source}`, `n${target}`, time];
	}).filter(([source, target]) => source !== target);
}

export const withoutTime = (links) =>
	links.map(([source, target]) => [source, target]);

/** Links between uniformly random nodes, in which there is nothing to find. */
export function noise({ nodes, links, seed = 1 }) {
	const next = random(seed);
	const node = () => `n${Math.floor(next() * nodes)}`;
	return Array.from({ length: links }, () => [node(), node()]);
}

export const pairKey = ({ source, target }) => `${source} ${target}`;

/** Timed messages within groups of 10, most of which answer or follow up a recent one. */
export function messages({
	nodes = 60,
	events = 2500,
	perStamp = 1,
	seed = 1,
} = {}) {
	const next = random(seed);
	const below = (limit) => Math.floor(next() * limit);
	const rows = [];
	while (rows.length < events) {
		const time = Math.floor(rows.length / perStamp);
		const earlier = rows.at(-1 - below(12));
		const source = below(nodes);
		const other =
			next() < 0.8 ? source - (source % 10) + below(10) : below(nodes);
		if (earlier && next() < 0.5) rows.push([earlier[1], earlier[0], time]);
		else if (source !== other) rows.push([`n${source}`, `n${other}`, time]);
	}
	return rows;
}
