/** Carries the parts of a job to workers. The core plans, runs and merges them. */

import type { Request } from "../requests.js";
import type { Progress } from "../types.js";
import type { NetworkRecord } from "./record.js";
import type { Scheduler } from "./scheduler.js";
import { runShared } from "./sharing.js";

export async function runInParts<T>(
	scheduler: Scheduler,
	network: NetworkRecord,
	request: Request,
): Promise<T> {
	const { inputs, signal } = request;
	const plan = await scheduler.run<{ seed: number; parts: number }>(
		{ operation: "plan", inputs, signal },
		network,
	);
	if (plan.parts === 1) return runShared(scheduler, network, request);

	// A signal each, because Node warns of more than ten listeners on one.
	const parts = Array.from({ length: plan.parts }, () => ({
		done: 0,
		controller: new AbortController(),
	}));
	const abortAll = (): void => {
		for (const part of parts) part.controller.abort(signal?.reason);
	};
	if (signal?.aborted) abortAll();
	signal?.addEventListener("abort", abortAll);
	try {
		const runs = parts.map((part, number) => {
			const report = ({ done, total }: Progress): void => {
				part.done = done;
				request.onProgress?.({
					done: parts.reduce((sum, each) => sum + each.done, 0),
					total: total * plan.parts,
				});
			};
			return scheduler.run<string>(
				{
					operation: "runPart",
					inputs: [JSON.stringify(plan), number, ...inputs, undefined],
					signal: part.controller.signal,
					onProgress: request.onProgress && report,
				},
				network,
			);
		});
		const outcomes = await Promise.all(runs);
		return await scheduler.run({
			operation: "merge",
			inputs: [`[${outcomes.join()}]`],
			signal,
		});
	} finally {
		signal?.removeEventListener("abort", abortAll);
		// One failed part stops the others.
		abortAll();
	}
}
