/**
 * Keeps the calls on one network in the order in which they were made. Questions run side by side,
 * and a change waits for those before it and holds up those after it.
 */

import { cancelled } from "./scheduler.js";

function ignore(): void {}

/** Waits, unless the signal is aborted first. */
function wait(
	turn: Promise<unknown>,
	signal: AbortSignal | undefined,
): Promise<unknown> {
	if (!signal) return turn;
	return new Promise((resolve, reject) => {
		const abort = (): void => reject(cancelled(signal.reason));
		if (signal.aborted) return abort();
		signal.addEventListener("abort", abort);
		turn.then(() => resolve(signal.removeEventListener("abort", abort)));
	});
}

export class Turns {
	#lastChange: Promise<unknown> = Promise.resolve();
	readonly #questions = new Set<Promise<unknown>>();

	ask<T>(run: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
		const answer = wait(this.#lastChange, signal).then(run);
		const settled: Promise<unknown> = answer
			.then(ignore, ignore)
			.then(() => this.#questions.delete(settled));
		this.#questions.add(settled);
		return answer;
	}

	change<T>(
		run: () => Promise<T>,
		signal: AbortSignal | undefined,
	): Promise<T> {
		const turn = Promise.all([this.#lastChange, ...this.#questions]).then(
			ignore,
		);
		this.#questions.clear();
		const outcome = wait(turn, signal).then(run);
		// A change that is cancelled while it waits must not let later calls pass earlier ones.
		this.#lastChange = Promise.allSettled([turn, outcome]).then(ignore);
		return outcome;
	}
}
