/** Lends idle workers to one long call, loop by loop. */

import type { Request } from "../requests.js";
import type { Progress } from "../types.js";
import { Crew, WAITING } from "./crew.js";
import type { NetworkRecord } from "./record.js";
import type { Scheduler } from "./scheduler.js";

/** Beside `evaluate`: the calls with loops to share, whose other work is cheap or cached when they run again. */
export const SHARED_OPERATIONS = new Set([
	"evaluateNext",
	"explain",
	"fit",
	"predict",
	"predictEach",
	"score",
]);
/** More workers than this gain little, as each must also do what cannot be shared. */
const LARGEST_CREW = 4;

/** A claim that no loop has a part for. */
const NO_PART = 2 ** 30;

/** The parts of one loop. */
class Stage {
	/** Known once the leader has got there. */
	parts = 0;
	claimed = 0;
	readonly helpers: Promise<void>[] = [];

	get hasMore(): boolean {
		return this.claimed < this.parts;
	}
}

class SharedCall<T> {
	readonly #scheduler: Scheduler;
	readonly #network: NetworkRecord;
	readonly #request: Request;
	readonly #crew: Crew;
	readonly #helping = new AbortController();
	#stage = new Stage();
	/** Helpers that have caught up with the leader. `undefined` until there is something to share. */
	#ready: number | undefined;
	#reported = -1;

	constructor(
		scheduler: Scheduler,
		network: NetworkRecord,
		request: Request,
		size: number,
	) {
		this.#scheduler = scheduler;
		this.#network = network;
		this.#request = request;
		this.#crew = new Crew(size);
	}

	async run(): Promise<T> {
		const stopHelpers = (): void => this.#helping.abort();
		this.#request.signal?.addEventListener("abort", stopHelpers);
		try {
			for (;;) {
				const outcome = await this.#runStage();
				if (outcome !== WAITING) return outcome;
			}
		} catch (error) {
			stopHelpers();
			throw error;
		} finally {
			this.#stage = new Stage();
			this.#request.signal?.removeEventListener("abort", stopHelpers);
			this.#scheduler.disband(this.#crew);
		}
	}

	async #runStage(): Promise<T | typeof WAITING> {
		const stage = new Stage();
		this.#stage = stage;
		// The helpers start at once, as they too must do all that comes before the loop.
		const helpers = Math.min(this.#ready ?? 0, this.#scheduler.free - 1);
		const leading = this.#lead(stage);
		// Its training cannot be shared, so the helpers do theirs meanwhile.
		if (this.#request.operation === "evaluateNext") this.#recruit();
		for (let helper = 0; helper < helpers; helper++)
			stage.helpers.push(this.#help(stage));
		let outcome = await leading;
		while (outcome === WAITING && stage.hasMore)
			outcome = await this.#lead(stage);
		if (outcome === WAITING) await Promise.all(stage.helpers);
		return outcome;
	}

	#lead(stage: Stage): Promise<T | typeof WAITING> {
		const onProgress = this.#request.onProgress && this.#report;
		const onSharing = (parts: number): void => {
			stage.parts = parts;
			this.#recruit();
			this.#employ();
		};
		return this.#scheduler.run(
			{ ...this.#request, onProgress },
			this.#network,
			{
				crew: this.#crew,
				part: stage.claimed++,
				isHelp: false,
				onSharing,
			},
		);
	}

	/** Each run starts its bar from nothing. */
	readonly #report = (progress: Progress): void => {
		if (progress.done <= this.#reported) return;
		this.#reported = progress.done;
		this.#request.onProgress?.(progress);
	};

	#runHelp(part: number): Promise<unknown> {
		const { operation, inputs } = this.#request;
		const request = { operation, inputs, signal: this.#helping.signal };
		const role = { crew: this.#crew, part, isHelp: true };
		return this.#scheduler.run(request, this.#network, role);
	}

	/** A worker claims no part until it has got as far as a loop, so the leader never waits for it to catch up. */
	#recruit(): void {
		if (this.#ready !== undefined) return;
		this.#ready = 0;
		const join = (): void => {
			this.#ready = (this.#ready ?? 0) + 1;
			this.#employ();
		};
		for (let helper = 1; helper < this.#crew.size; helper++)
			this.#runHelp(NO_PART).then(join, () => {});
	}

	#employ(): void {
		const stage = this.#stage;
		while (stage.hasMore && stage.helpers.length < (this.#ready ?? 0))
			stage.helpers.push(this.#help(stage));
	}

	async #help(stage: Stage): Promise<void> {
		try {
			let outcome: unknown;
			do outcome = await this.#runHelp(stage.claimed++);
			while (outcome === WAITING && stage.hasMore && stage === this.#stage);
		} catch {
			// The leader makes up for its part.
			this.#ready = 0;
		}
	}
}

/** Every run must be the same call, so a random seed is drawn here, once. */
function withFixedSeed(request: Request): Request {
	const text = request.inputs.at(-1);
	if (typeof text !== "string" || !text.includes('"seed":"random"'))
		return request;
	const options = JSON.parse(text);
	if (options.seed === "random")
		[options.seed] = crypto.getRandomValues(new Uint32Array(1));
	const inputs = [...request.inputs.slice(0, -1), JSON.stringify(options)];
	return { ...request, inputs };
}

export function runShared<T>(
	scheduler: Scheduler,
	network: NetworkRecord,
	request: Request,
): Promise<T> {
	const size = Math.min(scheduler.free, LARGEST_CREW);
	if (size < 2) return scheduler.run(request, network);
	return new SharedCall<T>(
		scheduler,
		network,
		withFixedSeed(request),
		size,
	).run();
}
