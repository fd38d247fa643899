/** A file and how to read it. */

import type { NodeOptions, ReadOptions } from "linkcast";
import type { Settings } from "./link.js";

export interface NodeFile {
	name: string;
	bytes: Uint8Array;
	options: NodeOptions;
}

export interface Source {
	/** Tells files apart, even of one name. With another table of nodes, a file has another id. */
	id: string;
	name: string;
	/** The settings that ask for this file. */
	origin: Partial<Settings> & { sample: string };
	bytes: Uint8Array;
	options: ReadOptions;
	/** `options`, with any that the page added in reading it. */
	readWith?: ReadOptions;
	nodes?: NodeFile | undefined;
}

export const isOwn = (source: Source): boolean =>
	source.origin.sample === "own";

let made = 0;

/** History and storage outlive a reload, so a counter alone would come to name another file. */
export const newId = (): string => `own ${performance.timeOrigin} ${made++}`;

export function ownSource(
	id: string,
	{ name, bytes, options, nodes }: Omit<Source, "id" | "origin">,
): Source {
	return {
		id,
		name,
		origin: { sample: "own", file: id },
		bytes,
		options,
		nodes,
	};
}

export const isAnySet = (options: object): boolean =>
	Object.values(options).some((value) => value !== undefined);
