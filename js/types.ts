/** Hand-written types. Options and results are generated from the Rust core. */

/** A node's name. A number means its decimal text. */
export type Name = string | number | bigint;

/** Two nodes. In a directed or bipartite network the source comes first. */
export type Pair = readonly [Name, Name] | readonly Name[];

/** Several nodes. */
export type Names = readonly Name[] | ReadonlySet<Name>;

/** What a learned method learned, as plain data. It holds no node and no link. */
export interface Model {
	format: string;
	version: number;
	/** The features that it uses, by name. */
	features: string[];
	[field: string]: unknown;
}

/** What a cell of a table may be compared with. */
export type Cell = string | number | boolean;

/** A column, by header or by position from 0. */
export type Column = string | number;

/** A whole number below 2³², or `"random"` to draw one. The default is fixed. */
export type Seed = number | "random";

/** The content of a file. */
export type FileContent = string | ArrayBuffer | ArrayBufferView;

/** A time: a number, a date, or a date as text. */
export type Time = number | string | Date;

/** `[source, target, time]`. */
export type TimedPair = readonly [Name, Name, Time] | readonly (Name | Time)[];

/** `[source, target, time?, weight?]`, or a record with named fields. */
export type Link = readonly (Name | Time | null | undefined)[] | object;

/**
 * Links as a program has them: a list of tuples or records, one array a column, d3's
 * `{ nodes, links }`, a graphology graph, Cytoscape's elements, or an Arrow table.
 */
export type Links = Iterable<Link> | object;

/** Nodes and their attributes: a file's content, a list of records, or records keyed by node. */
export type NodeTable = FileContent | Iterable<object> | object;

/** How far a long call has come. */
export interface Progress {
	done: number;
	total: number;
}

/** Whether calls run on this thread or on a pool of workers. */
export type Mode = "direct" | "pooled";

/** A result, or on a pool a promise of it. */
export type Returned<M extends Mode, T> = M extends "pooled" ? Promise<T> : T;

/** Options of every long call. An error thrown by `onProgress` stops the call and is rethrown. */
export type Controls<M extends Mode = "direct"> = {
	onProgress?: (progress: Progress) => void;
} & (M extends "pooled" ? { signal?: AbortSignal } : unknown);

/** Where to find the WebAssembly: a URL, its bytes, or a compiled `WebAssembly.Module`. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | object;
