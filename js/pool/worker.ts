/** The program that each worker runs. The build turns it into a string inside the package. */

import { call, glue, instantiate } from "../core.js";
import { LinkcastError } from "../errors.js";
import type { Request } from "../requests.js";
import type { Progress } from "../types.js";
import type { FromWorker, ToWorker, Update } from "./messages.js";

const port = globalThis.process?.getBuiltinModule?.(
	"node:worker_threads",
).parentPort;
const handles = new Map<number, glue.Handle>();

function post(message: FromWorker): void {
	(port ?? self).postMessage(message);
}

function forget(network: number): void {
	handles.get(network)?.free();
	handles.delete(network);
}

function bringUpToDate(
	network: number,
	{ source, calls }: Update,
	onProgress: Request["onProgress"],
): void {
	if (source) {
		forget(network);
		const handle = call<glue.Handle>(glue.Handle, { ...source, onProgress });
		handle.onTrained((key: string, text: string) =>
			post({ kind: "trained", key, text }),
		);
		handles.set(network, handle);
	}
	for (const each of calls) call(handles.get(network) ?? {}, each);
	if (source || calls.length > 0) post({ kind: "updated" });
}

async function obey(message: ToWorker): Promise<void> {
	if (message.kind === "start") return instantiate(message.module);
	if (message.kind === "forget") return forget(message.network);
	const { network, update } = message;
	const onProgress = message.progress
		? (progress: Progress) => post({ kind: "progress", progress })
		: undefined;
	if (network !== undefined && update) {
		// The first call on a network is the one that reads it, and has nothing else to report.
		bringUpToDate(
			network,
			update,
			message.call.operation === "summary" ? onProgress : undefined,
		);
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
