/** The program that each worker runs. The build turns it into a string inside the package. */

import { call, glue, instantiate } from "../core.js";
import { LinkcastError } from "../errors.js";
import type { Progress } from "../types.js";
import type { FromWorker, ToWorker } from "./messages.js";

const port = globalThis.process?.getBuiltinModule?.(
	"node:worker_threads",
).parentPort;
const handles = new Map<number, glue.Handle>();

function post(message: FromWorker): void {
	(port ?? self).postMessage(message);
}

async function obey(message: ToWorker): Promise<void> {
	if (message.kind === "start") return instantiate(message.module);
	if (message.kind === "forget") {
		handles.get(message.network)?.free();
		handles.delete(message.network);
		return;
	}
	const { network, source } = message;
	const onProgress = message.progress
		? (progress: Progress) => post({ kind: "progress", progress })
		: undefined;
	if (network !== undefined && source) {
		// The first call on a network is the one that reads it, and has nothing else to report.
		const isReading = message.call.operation === "summary";
		handles.set(
			network,
			call(glue.Handle, {
				...source,
				onProgress: isReading ? onProgress : undefined,
			}),
		);
		post({ kind: "loaded" });
	}
	const target = network === undefined ? glue : (handles.get(network) ?? {});
	post({
		kind: "result",
		result: call(target, { ...message.call, onProgress }),
	});
}

function report(error: unknown): void {
	const { code, message, line, choices } =
		error instanceof LinkcastError
			? error
			: new LinkcastError({
					code: "worker-failed",
					message: `A worker failed (${error}). Try the call again.`,
				});
	post({ kind: "failure", failure: { code, message, line, choices } });
}

let queue: Promise<void> = Promise.resolve();

function receive(message: ToWorker): void {
	queue = queue.then(() => obey(message)).catch(report);
}

if (port) port.on("message", receive);
else self.onmessage = (event: MessageEvent<ToWorker>) => receive(event.data);
