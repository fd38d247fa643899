/** The same API as promises, on workers. */

import { checkOptions } from "../encode.js";
import { fail } from "../errors.js";
import type {
	Comparison,
	Contest,
	Inspection,
	MethodInfo,
	ReadOptions,
} from "../generated/types.js";
import { compile } from "../load.js";
import { makeDisposable, NetworkMethods } from "../network.js";
import {
	compareRequest,
	inspectRequest,
	linksRequest,
	type NetworkRequest,
	type ReadRequest,
	readRequest,
} from "../requests.js";
import type { Controls, FileContent, Links, WasmSource } from "../types.js";
import { runInParts } from "./job.js";
import { disposed, Scheduler, type Stored } from "./scheduler.js";

export interface PoolOptions {
	/** At most this many workers, started as needed. Default: one a core, up to 4. */
	workers?: number;
	/** As for `init`, which a pool does not need. */
	wasm?: WasmSource;
}

/** A network on a pool. Its methods return promises and take a `signal`. */
export class PooledNetwork extends NetworkMethods<"pooled"> {
	readonly #scheduler: Scheduler;
	#stored: Stored | undefined;

	/** @internal */
	constructor(scheduler: Scheduler, stored: Stored) {
		super();
		this.#scheduler = scheduler;
		this.#stored = stored;
	}

	/** @internal */
	protected async run<T>(make: () => NetworkRequest): Promise<T> {
		const request = make();
		if (!this.#stored) throw disposed("network");
		if (request.operation !== "evaluate")
			return this.#scheduler.run(request, this.#stored);
		return runInParts(this.#scheduler, this.#stored, request);
	}

	dispose(): void {
		if (this.#stored) this.#scheduler.forget(this.#stored);
		this.#stored = undefined;
	}
}

/** Workers, each with its own WebAssembly instance. Make one with `createPool`. */
export class Pool {
	readonly #scheduler: Scheduler;
	#nextId = 0;

	/** @internal */
	constructor(scheduler: Scheduler) {
		this.#scheduler = scheduler;
	}

	/** Reads a file's bytes or text. Format and columns are worked out unless `options` gives them. */
	async readNetwork(
		input: FileContent,
		options?: ReadOptions & Controls<"pooled">,
	): Promise<PooledNetwork> {
		return this.#store(readRequest(input, options));
	}

	/** Makes a network from a program's own links. */
	async fromLinks(
		links: Links,
		options?: ReadOptions & Controls<"pooled">,
	): Promise<PooledNetwork> {
		return this.#store(linksRequest(links, options));
	}

	/** What the reader makes of a file: format, first rows, roles and notes, even if it cannot be read. */
	async inspect(
		input: FileContent,
		options?: ReadOptions & Controls<"pooled">,
	): Promise<Inspection> {
		return this.#scheduler.run(inspectRequest(input, options));
	}

	/** The catalogue: every method with its formula, parameters and source. */
	listMethods(): Promise<MethodInfo[]> {
		return this.#scheduler.run({ operation: "listMethods", inputs: [] });
	}

	/** Ranks the results of one test by AUC, and says which differences are beyond noise. */
	async compare(contest: Contest): Promise<Comparison> {
		return this.#scheduler.run(compareRequest(contest));
	}

	/** Ends the workers and rejects unfinished calls. Safe to call twice. */
	dispose(): void {
		this.#scheduler.close();
	}

	declare [Symbol.dispose]: () => void;

	async #store({
		operation,
		inputs,
		signal,
		onProgress,
	}: ReadRequest): Promise<PooledNetwork> {
		// The bytes are copied: they may be read again long after the caller has reused the buffer.
		const copies = inputs.map((input) =>
			input instanceof Uint8Array ? input.slice() : input,
		);
		const stored: Stored = {
			id: this.#nextId++,
			source: { operation, inputs: copies },
		};
		await this.#scheduler.run(
			{ operation: "summary", inputs: [], signal, onProgress },
			stored,
		);
		return new PooledNetwork(this.#scheduler, stored);
	}
}

makeDisposable(Pool.prototype);

/** Makes a pool of workers, in a browser or in Node. It needs no `init` and no server headers. */
export function createPool(options?: PoolOptions): Pool {
	const cores =
		globalThis.navigator?.hardwareConcurrency ??
		globalThis.process?.getBuiltinModule?.("node:os").availableParallelism();
	const {
		workers = Math.min(cores ?? 2, 4),
		wasm,
		...unknown
	} = checkOptions(options);
	for (const name of Object.keys(unknown)) {
		fail(
			"invalid-option",
			`createPool has no option "${name}". It takes workers and wasm.`,
		);
	}
	if (!Number.isInteger(workers) || workers < 1 || workers > 64) {
		fail(
			"invalid-option",
			`Option workers must be a whole number from 1 to 64, not ${workers}.`,
		);
	}
	return new Pool(new Scheduler(workers, () => compile(wasm)));
}
