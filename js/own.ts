/** Evaluates a caller's own methods: hands each the observed network, and then the pairs to score. */

import { call, type glue } from "./core.js";
import { fail } from "./errors.js";
import type { Report } from "./generated/types.js";
import type { NetworkCall, NetworkMethods, OwnMethod } from "./network.js";
import type { Plan } from "./requests.js";
import type { Progress } from "./types.js";

const BATCH = 65_536;

function scoreAll(
	{ name, method }: OwnMethod,
	observed: NetworkMethods<"direct">,
	ends: Uint32Array,
	scores: Float64Array,
): void {
	const nodes = observed.nodes();
	const nameAt = (place: number): string => nodes[ends[place] ?? 0] ?? "";
	const score = method(observed);
	if (typeof score !== "function")
		fail(
			"invalid-option",
			`The method "${name}" must return a function from pairs to their scores, and not a promise.`,
		);
	for (let start = 0; start < scores.length; start += BATCH) {
		const size = Math.min(BATCH, scores.length - start);
		const pairs: [string, string][] = [];
		for (let at = start; at < start + size; at++)
			pairs.push([nameAt(2 * at), nameAt(2 * at + 1)]);
		const answers = score(pairs);
		if (answers?.length !== size)
			fail(
				"invalid-option",
				`The method "${name}" was given ${size} pairs, and must return as many scores, at once.`,
			);
		for (let at = 0; at < size; at++) {
			const answer = answers[at];
			if (answer === undefined || !Number.isFinite(answer))
				fail(
					"invalid-option",
					`The method "${name}" gave ${String(answer)} for ${JSON.stringify(pairs[at])}. A score is a finite number.`,
				);
			scores[start + at] = answer;
		}
	}
}

/**
 * `handle` gives the network that is evaluated, and `wrap` makes a network of a new handle.
 * @internal
 */
export function evaluateOwn(
	handle: () => glue.Handle,
	{ inputs, onProgress, signal, ownMethods = [] }: NetworkCall,
	wrap: (handle: glue.Handle) => NetworkMethods<"direct">,
): Report {
	const plan = call<Plan>(handle(), {
		operation: "plan",
		inputs: ["evaluate", ...inputs, 1],
		signal,
	});
	const planned = [...inputs, JSON.stringify(plan)];
	const parts: Uint8Array[] = [];
	for (let part = 0; part < plan.parts; part++) {
		const own = [...planned, part];
		const ends = call<Uint32Array>(handle(), {
			operation: "pairsToScore",
			inputs: own,
		});
		const count = ends.length / 2;
		const scores = new Float64Array(count * ownMethods.length);
		for (const [place, method] of ownMethods.entries()) {
			// Each gets its own copy, which it may change.
			const observed = wrap(
				call(handle(), { operation: "observed", inputs: own }),
			);
			try {
				scoreAll(
					method,
					observed,
					ends,
					scores.subarray(place * count, (place + 1) * count),
				);
			} finally {
				observed.dispose();
			}
		}
		const report = ({ done, total }: Progress): void =>
			onProgress?.({ done: part * total + done, total: plan.parts * total });
		parts.push(
			call(handle(), {
				operation: "runPart",
				inputs: ["evaluate", ...own, scores],
				onProgress: report,
			}),
		);
	}
	return call(handle(), {
		operation: "merge",
		inputs: ["evaluate", ...planned, parts],
	});
}
