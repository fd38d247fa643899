/** The same API as promises, on workers. */

import { checkOptions } from "../encode.js";
import { fail } from "../errors.js";
import type {
	CatalogueOptions,
	Comparison,
	Contest,
	Inspection,
	MethodInfo,
	ReadOptions,
} from "../generated/types.js";
import { compile } from "../load.js";
import {
	makeDisposable,
	type NetworkCall,
	NetworkMethods,
} from "../network.js";
import {
	compareRequest,
	fileRequest,
	finished,
	linksRequest,
	type NetworkRequest,
	type ReadRequest,
	request,
} from "../requests.js";
import type { Controls, FileContent, Links, WasmSource } from "../types.js";
import { JOBS, runJob } from "./job.js";
import { NetworkRecord } from "./record.js";
import { Scheduler } from "./scheduler.js";

import { Turns } from "./turns.js";

export interface PoolOptions {
	/** At most this many workers, started as needed. Default: one a core, up to 4. */
	workers?: number;
	/** As for `init`, which a pool does not need. */
	wasm?: WasmSource;
}

/** A network on a pool. Its methods return promises and take a `signal`. */
export class PooledNetwork extends NetworkMethods<"pooled"> {
	readonly #scheduler: Scheduler;
	readonly #record: NetworkRecord;
	readonly #turns = new Turns();

	/** @internal */
	constructor(scheduler: Scheduler, record: NetworkRecord) {
		super();
		this.#scheduler = scheduler;
		this.#record = record;
	}

	/** @internal */
	protected async run<T>(make: () => NetworkCall): Promise<T> {
		const request = make();
		if (request.ownMethods?.length)
			fail(
				"invalid-option",
				"A function cannot be sent to a worker. Evaluate your own method with the direct API, or give its scores as pairs.",
			);
		if (request.changes)
			return this.#turns.change(() => this.#change<T>(request), request.signal);
		const ask = (): Promise<unknown> => this.#ask(request);
		return finished(request, await this.#turns.ask(ask, request.signal));
	}

	#ask<T>(request: NetworkRequest): Promise<T> {
		if (JOBS.has(request.operation))
			return runJob(this.#scheduler, this.#record, request);
		return this.#scheduler.run(request, this.#record);
	}

	async #change<T>(request: NetworkRequest): Promise<T> {
		const summary = await this.#scheduler.run<T>(request, this.#record);
		// The change has been made, so it stands even if this fails. The next will try again.
		if (this.#record.wantsFolding) await this.#fold().catch(() => {});
		return summary;
	}

	async #fold(): Promise<void> {
		const ask = <T>(operation: string): Promise<T> =>
			this.#scheduler.run({ operation, inputs: [] }, this.#record);
		this.#record.fold(await ask<Uint8Array>("save"), await ask<string>("age"));
	}

	dispose(): void {
		this.#scheduler.forget(this.#record);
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
		return this.#store(fileRequest("read", input, options));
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
		return this.#scheduler.run(fileRequest("inspect", input, options));
	}

	/** The catalogue: the methods for a question, each with its formula, parameters and source. */
	async listMethods(options?: CatalogueOptions): Promise<MethodInfo[]> {
		return this.#scheduler.run(request("listMethods", options));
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
		const record = new NetworkRecord(this.#nextId++, {
			operation,
			inputs: copies,
		});
		await this.#scheduler.run(
			{ operation: "summary", inputs: [], signal, onProgress },
			record,
		);
		return new PooledNetwork(this.#scheduler, record);
	}
}

makeDisposable(Pool.prototype);

/**
 * Makes a pool of workers, in a browser or in Node. It needs no `init` and no server headers.
 * @example const network = await createPool().readNetwork(bytes)
 */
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
