/** Carries the parts of a job to workers. The core plans, runs and merges them. */

import { LinkcastError } from "../errors.js";
import type { Plan, Request } from "../requests.js";
import type { Progress } from "../types.js";
import type { NetworkRecord } from "./record.js";
import type { Scheduler } from "./scheduler.js";

/** The calls that the core can run in parts. */
export const JOBS = new Set(["evaluate", "evaluateNext", "predictEach"]);

/** One bar for all parts and the merge, which never goes back. */
class JobProgress {
	readonly #listener: Request["onProgress"];
	readonly #done: number[];
	#reported = -1;

	constructor(listener: Request["onProgress"], parts: number) {
		this.#listener = listener;
		this.#done = new Array(parts).fill(0);
	}

	/** A listener for one part or, without `part`, for the merge. Every stage reports on the scale of a whole call. */
	of(part?: number): Request["onProgress"] {
		const report = ({ done, total }: Progress): void => {
			if (part === undefined) this.#done.fill(done);
			else this.#done[part] = done;
			const sum = this.#done.reduce((sum, each) => sum + each, 0);
			if (sum <= this.#reported) return;
			this.#reported = sum;
			this.#listener?.({ done: sum, total: total * this.#done.length });
		};
		return this.#listener && report;
	}
}

/** Lets a part that was preempted, or whose worker crashed, be run again. */
function ignoreLostWorker(error: unknown): undefined {
	const isLost =
		error instanceof LinkcastError &&
		["cancelled", "worker-failed"].includes(error.code);
	if (!isLost) throw error;
}

export async function runJob<T>(
	scheduler: Scheduler,
	network: NetworkRecord,
	request: Request,
): Promise<T> {
	const { operation, inputs, signal } = request;
	const call = [operation, inputs.at(-2), inputs.at(-1)];
	const plan = await scheduler.run<Plan>(
		{ operation: "plan", inputs: [...call, scheduler.free], signal },
		network,
	);
	if (plan.parts === 1) return scheduler.run(request, network);

	const planned = [...call, JSON.stringify(plan)];
	const progress = new JobProgress(request.onProgress, plan.parts);
	// A signal each, because Node warns of more than ten listeners on one.
	const controllers = Array.from(
		{ length: plan.parts },
		() => new AbortController(),
	);
	function abortAll(): void {
		for (const controller of controllers) controller.abort(signal?.reason);
	}
	function runPart(part: number, isPreemptible: boolean): Promise<Uint8Array> {
		const own = {
			operation: "runPart",
			inputs: [...planned, part, undefined],
			signal: controllers[part]?.signal,
			onProgress: progress.of(part),
		};
		return scheduler.run(own, network, isPreemptible);
	}
	/** A slice after the first borrows an idle worker. If it loses that worker, it is run again at the end. */
	function tryPart(part: number): Promise<Uint8Array | undefined> {
		return plan.isSliced && part > 0
			? runPart(part, true).catch(ignoreLostWorker)
			: runPart(part, false);
	}

	if (signal?.aborted) abortAll();
	signal?.addEventListener("abort", abortAll);
	try {
		const tried = await Promise.all(
			controllers.map((_, part) => tryPart(part)),
		);
		const parts: Uint8Array[] = [];
		for (const [part, bytes] of tried.entries())
			parts.push(bytes ?? (await runPart(part, false)));
		return await scheduler.run(
			{
				operation: "merge",
				inputs: [...planned, parts],
				signal,
				onProgress: progress.of(),
			},
			network,
		);
	} finally {
		signal?.removeEventListener("abort", abortAll);
		// One failed part stops the others.
		abortAll();
	}
}
