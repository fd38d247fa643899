/** The program that each worker runs. The build turns it into a string inside the package. */

import { call, glue, instantiate } from "../core.js";
import { LinkcastError } from "../errors.js";
import type { Request } from "../requests.js";
import type { Progress } from "../types.js";
import type { FromWorker, Seat, ToWorker, Update } from "./messages.js";

const port = globalThis.process?.getBuiltinModule?.(
	"node:worker_threads",
).parentPort;
const handles = new Map<number, glue.Handle>();

const crews = new Map<number, glue.CrewHandle>();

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

function runSeated(seat: Seat, run: () => unknown): FromWorker {
	const crew =
		crews.get(seat.crew) ??
		new glue.CrewHandle(seat.size, (parts: number) =>
			post({ kind: "sharing", parts }),
		);
	crews.set(seat.crew, crew);
	for (const parcel of seat.parcels) crew.receive(parcel);
	crew.seat(seat.part);
	try {
		const result = run();
		crew.leave();
		return { kind: "result", result };
	} catch (error) {
		const parcel = crew.leave();
		if (!parcel) throw error;
		return { kind: "parcel", parcel };
	}
}

function disband(crew: number): void {
	crews.get(crew)?.free();
	crews.delete(crew);
}

async function obey(message: ToWorker): Promise<void> {
	if (message.kind === "disband") return disband(message.crew);
	if (message.kind === "start") return instantiate(message.module);
	if (message.kind === "forget") return forget(message.network);
	const { network, update, seat } = message;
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
	const run = (): unknown => call(target, { ...message.call, onProgress });
	post(seat ? runSeated(seat, run) : { kind: "result", result: run() });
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
