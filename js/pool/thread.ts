/**
 * Starts a worker in a browser or in Node. It is started from text, never from a URL, so that it
 * works under any bundler and from any origin.
 */

import { workerSource } from "../generated/worker-source.js";
import type { FromWorker, ToWorker } from "./messages.js";

export interface Thread {
	post(message: ToWorker): void;
	/** An idle worker must not keep a Node process running. */
	setBusy(busy: boolean): void;
	stop(): void;
}

let workerUrl: string | undefined;

export function startThread(
	onMessage: (message: FromWorker) => void,
	onCrash: (cause: unknown) => void,
): Thread {
	// Asked for at run time, so that bundlers see no import of a Node module.
	const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
	if (threads) {
		const worker = new threads.Worker(workerSource, {
			eval: true,
			execArgv: [],
		});
		worker
			.on("message", onMessage)
			.on("error", onCrash)
			.on("messageerror", onCrash);
		worker.on("exit", (code) => onCrash(`it exited with code ${code}`));
		return {
			post: (message) => worker.postMessage(message),
			setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
			stop: () => void worker.terminate(),
		};
	}
	workerUrl ??= URL.createObjectURL(
		new Blob([workerSource], { type: "text/javascript" }),
	);
	const worker = new Worker(workerUrl);
	worker.onmessage = (event: MessageEvent<FromWorker>) => onMessage(event.data);
	worker.onmessageerror = () => onCrash("a message could not be read");
	worker.onerror = (event) => {
		event.preventDefault();
		onCrash(
			event.message ??
				"it could not start; the content-security policy must allow worker-src blob:",
		);
	};
	return {
		post: (message) => worker.postMessage(message),
		setBusy: () => {},
		stop: () => worker.terminate(),
	};
}
