/** Brings the graph objects of other libraries into a form that JSON can carry. */

import { toJson } from "./encode.js";
import { fail } from "./errors.js";

export type Fields = Record<string, unknown>;
/** Says what stands in a link for a node object. A node's own fields have none. */
type End = (node: Fields) => unknown;

/** Fields that are surely read. A NaN in any other, such as a layout's, does no harm. */
const READ =
	/^(\d*|source|target|from|to|time|timestamp|date|ts?|year|weight|value|id)$/i;
const ENDS = /^(source|target|from|to)$/;
/** Cytoscape and graphology keep a node's or a link's own fields under these. */
export const WRAPPERS = new Set(["data", "attributes"]);
const NAME_FIELDS = ["id", "key", "name", "label"];

export function isRecord(value: unknown): value is Fields {
	return (
		typeof value === "object" &&
		value !== null &&
		!(Symbol.iterator in value) &&
		!(value instanceof Date)
	);
}

function isScalar(value: unknown): boolean {
	return typeof value !== "object" || value === null || value instanceof Date;
}

/** What a node object is called when no list of nodes says. */
function nameOf(node: Fields): unknown {
	const usual = NAME_FIELDS.map((field) => node[field]).find(
		(value) => value !== undefined,
	);
	return (
		usual ??
		Object.values(node).find((value) => typeof value === "string") ??
		node.index
	);
}

/**
 * A node's or a link's own values, without references to other objects, which may be circular.
 * After a simulation, d3's links hold their nodes and not their ids: `end` says what to put there.
 */
export function ownFields(
	record: Fields,
	end: End | undefined,
	isOuter = true,
): Fields {
	const own: Fields = Object.create(null);
	// An order's lines and the like. Beside named ends, other objects are a library's own.
	const opensRecords = (): boolean =>
		isOuter &&
		end !== undefined &&
		!Object.keys(record).some((key) => ENDS.test(key));
	for (const key of Object.keys(record)) {
		const value = record[key];
		if (isScalar(value)) {
			const isUnusable =
				typeof value === "function" ||
				typeof value === "symbol" ||
				(typeof value === "number" && !Number.isFinite(value));
			if (!isUnusable || (end ? READ.test(key) : key === "id"))
				own[key] = value;
		} else if (Array.isArray(value)) {
			if (
				value.every((item) => typeof item === "string" || Number.isFinite(item))
			)
				own[key] = value;
			else if (value.every(isRecord) && opensRecords())
				own[key] = value.map((item) => ownFields(item, end, false));
		} else if (isRecord(value)) {
			if (end && ENDS.test(key)) own[key] = end(value);
			else if ((isOuter && WRAPPERS.has(key)) || opensRecords())
				own[key] = ownFields(value, end, false);
		}
	}
	return own;
}

function plainItems(items: Iterable<unknown>, end?: End): unknown[] {
	return Array.from(items, (item) =>
		isRecord(item) ? ownFields(item, end) : item,
	);
}

/** `{ nodes, links }` or `{ nodes, edges }`, with nothing else but what describes the graph. */
function plainGraph(graph: Fields, links: Iterable<unknown>): Fields {
	const nodes = Array.isArray(graph.nodes) ? graph.nodes : [];
	const positions = new Map(nodes.map((node, position) => [node, position]));
	const end = (node: Fields): unknown =>
		node.id ?? node.key ?? positions.get(node) ?? nameOf(node);
	const { directed, options } = graph;
	return {
		directed,
		options: isRecord(options) ? ownFields(options, end) : undefined,
		nodes: plainItems(nodes),
		links: plainItems(links, end),
	};
}

/** 0, 1, 1, 2, 2, 3 could be three pairs, two triples, or all sources and then all targets. */
function refuseFlatList(): never {
	return fail(
		"invalid-input",
		"A flat list does not say where one link ends and the next begins. Pass pairs, as in [[0, 1], [1, 2]], " +
			"or one array a column, as in { source, target }. For a file's bytes, use readNetwork.",
	);
}

function plain(links: unknown): unknown {
	if (typeof links !== "object" || links === null) {
		fail(
			"invalid-input",
			"fromLinks takes an array of links or a graph object. For a file's text, use readNetwork.",
		);
	}
	if (ArrayBuffer.isView(links)) refuseFlatList();
	const given = links as Fields;
	// A Cytoscape instance or collection, or a graphology graph.
	for (const method of ["elements", "jsons", "toJSON"]) {
		const convert = given[method];
		if (
			typeof convert === "function" &&
			!(method === "elements" && given.jsons)
		)
			return plain(convert.call(given));
	}
	if (Symbol.iterator in links) {
		const items = plainItems(links as Iterable<unknown>, nameOf);
		return items.length > 2 && items.every((item) => typeof item !== "object")
			? refuseFlatList()
			: items;
	}
	const listed = given.links ?? given.edges;
	return Array.isArray(listed) ? plainGraph(given, listed) : links;
}

export function linksToJson(links: unknown): string {
	return toJson(plain(links), "The links", "invalid-input");
}
