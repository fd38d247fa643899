/** The WebAssembly instance of this thread, and the one way of calling into it. */

import { type Failure, fail, LinkcastError } from "./errors.js";
import * as glue from "./generated/linkcast.js";
import type { Request } from "./requests.js";

let memory: WebAssembly.Memory | undefined;
let busy = false;

export async function instantiate(module: WebAssembly.Module): Promise<void> {
	memory = (await glue.default({ module_or_path: module })).memory;
}

export function memorySize(): number {
	return memory?.buffer.byteLength ?? 0;
}

function checkIdle(): void {
	if (busy)
		fail(
			"busy",
			"Linkcast cannot be called from its own progress callback. Wait for the call to return.",
		);
}

/** Runs a request on the module's functions, on `Handle`'s constructors, or on a handle. */
export function call<T>(
	target: object,
	{ operation, inputs, onProgress, signal }: Request,
): T {
	if (!memory)
		fail(
			"not-initialised",
			"Linkcast is not ready. Call `await init()` once, first.",
		);
	if (signal)
		fail(
			"invalid-option",
			"Option signal works on a pool only. Use createPool().",
		);
	checkIdle();
	// An exception must not unwind through Rust, so it is held while the core stops by itself.
	let interruption: { error: unknown } | undefined;
	const report = (done: number, total: number): boolean => {
		try {
			onProgress?.({ done, total });
		} catch (error) {
			interruption = { error };
		}
		return !interruption;
	};
	busy = true;
	try {
		return Reflect.apply(Reflect.get(target, operation), target, [
			...inputs,
			onProgress && report,
		]);
	} catch (thrown) {
		if (interruption) throw interruption.error;
		if (!(thrown instanceof Error)) throw new LinkcastError(thrown as Failure);
		return fail(
			"internal",
			"Linkcast ran out of memory or met a bug. Dispose of unused networks and try again.",
			thrown,
		);
	} finally {
		busy = false;
	}
}

/** Frees a network. One that was in use when the instance trapped cannot be freed, and is let go. */
export function release(handle: glue.Handle | undefined): void {
	checkIdle();
	try {
		handle?.free();
	} catch {
		// The call that trapped has reported it.
	}
}

export { glue };
