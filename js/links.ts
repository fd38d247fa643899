/** Brings the graph objects of other libraries into a form that JSON can carry. */

import { toJson } from "./encode.js";
import { fail } from "./errors.js";

/** Fields that the reader may use. A NaN elsewhere, such as in a layout, does no harm. */
const MEANINGFUL =
	/^\d*$|source|target|from|to$|time|date|^ts?$|year|weight|value|^id$/i;

function adapt(key: string, item: unknown): unknown {
	// After a simulation, d3's links hold their nodes and not their ids.
	if (
		(key === "source" || key === "target") &&
		typeof item === "object" &&
		item &&
		!(Symbol.iterator in item)
	) {
		const { id, index } = item as { id?: unknown; index?: unknown };
		return id ?? index ?? item;
	}
	const unusable =
		typeof item === "function" ||
		(typeof item === "number" && !Number.isFinite(item));
	return unusable && !MEANINGFUL.test(key) ? undefined : item;
}

/** 0, 1, 1, 2, 2, 3 could be three pairs, two triples, or all sources and then all targets. */
function refuseFlatList(): never {
	return fail(
		"invalid-input",
		"A flat list does not say where one link ends and the next begins. Pass pairs, as in [[0, 1], [1, 2]], " +
			"or one array a column, as in { source, target }. For a file's bytes, use readNetwork.",
	);
}

export function linksToJson(links: unknown): string {
	if (typeof links !== "object" || links === null) {
		fail(
			"invalid-input",
			"fromLinks takes an array of links or a graph object. For a file's text, use readNetwork.",
		);
	}
	// A Cytoscape instance or collection. A graphology graph has its own toJSON.
	const cytoscape = links as { elements?: unknown; jsons?: unknown };
	if (typeof cytoscape.elements === "function")
		return linksToJson(cytoscape.elements());
	if (typeof cytoscape.jsons === "function")
		return linksToJson(cytoscape.jsons());
	if (ArrayBuffer.isView(links)) refuseFlatList();
	const listed =
		!Array.isArray(links) && Symbol.iterator in links
			? [...(links as Iterable<unknown>)]
			: links;
	if (
		Array.isArray(listed) &&
		listed.length > 2 &&
		listed.every((item) => typeof item !== "object")
	)
		refuseFlatList();
	return toJson(listed, "The links", "invalid-input", adapt);
}
