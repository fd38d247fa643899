/** The synchronous API, which runs on the caller's thread. */

import { call, glue, memorySize, release } from "./core.js";
import { fail } from "./errors.js";
import type {
	CatalogueOptions,
	Comparison,
	Contest,
	Inspection,
	MethodInfo,
	ReadOptions,
} from "./generated/types.js";
import { type NetworkCall, NetworkMethods } from "./network.js";
import { evaluateOwn } from "./own.js";
import {
	compareRequest,
	fileRequest,
	finished,
	linksRequest,
	request,
} from "./requests.js";
import type { Controls, FileContent, Links } from "./types.js";

/** A network in this thread's memory. Make one with `readNetwork` or `fromLinks`. */
export class Network extends NetworkMethods<"direct"> {
	#handle: glue.Handle | undefined;

	/** @internal */
	constructor(handle: glue.Handle) {
		super();
		this.#handle = handle;
	}

	/** @internal */
	protected run<T>(make: () => NetworkCall): T {
		const request = make();
		const handle = (): glue.Handle =>
			this.#handle ??
			fail("disposed", "This network has been disposed of. Read it again.");
		if (!request.ownMethods?.length)
			return finished(request, call(handle(), request));
		return evaluateOwn(
			handle,
			request,
			(observed) => new Network(observed),
		) as T;
	}

	dispose(): void {
		release(this.#handle);
		this.#handle = undefined;
	}
}

/**
 * Reads a file's bytes or text. Format and columns are worked out unless `options` gives them.
 * @example readNetwork("ann,bob\nbob,cy")
 */
export function readNetwork(
	input: FileContent,
	options?: ReadOptions & Controls,
): Network {
	return new Network(call(glue.Handle, fileRequest("read", input, options)));
}

/**
 * Makes a network from a program's own links.
 * @example fromLinks([["ann", "bob"], ["bob", "cy"]])
 */
export function fromLinks(
	links: Links,
	options?: ReadOptions & Controls,
): Network {
	return new Network(call(glue.Handle, linksRequest(links, options)));
}

/**
 * What the reader makes of a file: format, first rows, roles and notes, even if it cannot be read.
 * @example inspect(bytes).error?.choices
 */
export function inspect(input: FileContent, options?: ReadOptions): Inspection {
	return call(glue, fileRequest("inspect", input, options));
}

/**
 * The catalogue: the methods for a question, each with its formula, parameters and source.
 * @example listMethods().map((method) => method.id)
 */
export function listMethods(options?: CatalogueOptions): MethodInfo[] {
	return call(glue, request("listMethods", options));
}

/**
 * Ranks the results of one test by AUC, and says which differences are beyond noise.
 * @example compare(network.evaluate({ methods: ["auto", "ra"] }))
 */
export function compare(contest: Contest): Comparison {
	return call(glue, compareRequest(contest));
}

/**
 * The size of this thread's WebAssembly memory in bytes. It grows as needed and never shrinks.
 * @example memoryUsage()
 */
export function memoryUsage(): number {
	return memorySize();
}
