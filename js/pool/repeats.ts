/** Shares the repeats of an evaluation among workers. The core merges them as it does its own. */

import type { Report } from "../generated/types.js";
import type { NetworkRequest } from "../requests.js";
import type { Progress } from "../types.js";
import type { Scheduler, Stored } from "./scheduler.js";

export async function evaluateInParallel(
	scheduler: Scheduler,
	network: Stored,
	request: NetworkRequest,
): Promise<Report> {
	const [json, alphas] = request.inputs;
	const options: { split?: { repeats?: unknown } } = JSON.parse(String(json));
	if ((options.split?.repeats ?? 1) === 1)
		return scheduler.run(request, network);

	const { signal } = request;
	const [seed, repeats] = await scheduler.run<[number, number]>({
		operation: "planRepeats",
		inputs: [json],
		signal,
	});
	const parts = Array.from({ length: repeats }, () => ({
		done: 0,
		controller: new AbortController(),
	}));
	const abortAll = (): void => {
		for (const part of parts) part.controller.abort(signal?.reason);
	};
	if (signal?.aborted) abortAll();
	signal?.addEventListener("abort", abortAll);
	try {
		const runs = parts.map((part, repeat) => {
			const report = ({ done, total }: Progress): void => {
				part.done = done;
				request.onProgress?.({
					done: parts.reduce((sum, each) => sum + each.done, 0),
					total: total * repeats,
				});
			};
			const inputs = [JSON.stringify({ ...options, seed }), alphas, repeat];
			const controls = {
				signal: part.controller.signal,
				onProgress: request.onProgress && report,
			};
			return scheduler.run<Report>(
				{ operation: "evaluate", inputs, ...controls },
				network,
			);
		});
		const reports = await Promise.all(runs);
		const inputs = [JSON.stringify(reports)];
		const merged = await scheduler.run<Report>({
			operation: "mergeReports",
			inputs,
			signal,
		});
		// Curves and training evidence are those of the first run, and do not pass through the merge.
		return {
			...merged,
			results: merged.results.map((result, at) => ({
				...reports[0]?.results[at],
				...result,
			})),
		};
	} finally {
		signal?.removeEventListener("abort", abortAll);
		// One failed repeat stops the others.
		abortAll();
	}
}
