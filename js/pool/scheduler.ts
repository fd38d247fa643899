/**
 * Hands tasks to workers. A running task can only be stopped by ending its worker, so each network's
 * record is kept, from which whichever worker next needs it makes a copy.
 */

import { LinkcastError } from "../errors.js";
import type { Request } from "../requests.js";

import type { FromWorker } from "./messages.js";
import type { Copy, NetworkRecord } from "./record.js";
import { startThread, type Thread } from "./thread.js";

/** How long a call waits for a worker that has a preemptible task, before it ends that worker. */
const PATIENCE_MS = 50;

/** One request to one worker. */
interface Task {
	/** Whether it only borrows an idle worker, and so gives way to any other task. */
	isPreemptible: boolean;
	request: Request;
	network: NetworkRecord | undefined;
	resolve(result: unknown): void;
	reject(error: unknown): void;
}

interface Slot {
	thread: Thread;
	networks: Map<number, Copy>;
	/** When it last finished a task, by the count of all that have finished. */
	lastUsed: number;
	/** The version of the task's network that the worker will have after its update. */
	pending?: Copy | undefined;
	task?: Task | undefined;
}

export class Scheduler {
	readonly #size: number;
	readonly #module: () => Promise<WebAssembly.Module>;
	readonly #slots = new Set<Slot>();
	readonly #waiting = new Set<Task>();
	#finished = 0;
	#closed = false;

	constructor(size: number, module: () => Promise<WebAssembly.Module>) {
		this.#size = size;
		this.#module = module;
	}

	/** How many workers are idle, or could be preempted. */
	get free(): number {
		const needed = this.#tasks().filter((task) => !task.isPreemptible);
		return Math.max(0, this.#size - needed.length);
	}

	run<T>(
		request: Request,
		network?: NetworkRecord,
		isPreemptible = false,
	): Promise<T> {
		const { signal } = request;
		let abort = (): void => {};
		const outcome = new Promise<unknown>((resolve, reject) => {
			const task: Task = { request, network, isPreemptible, resolve, reject };
			abort = () => this.#cancel(task, cancelled(signal?.reason));
			if (this.#closed) return reject(disposed("pool"));
			if (network?.forgotten) return reject(disposed("network"));
			if (signal?.aborted) return abort();
			signal?.addEventListener("abort", abort);
			this.#waiting.add(task);
			this.#dispatch();
		});
		return outcome.finally(() =>
			signal?.removeEventListener("abort", abort),
		) as Promise<T>;
	}

	/** Rejects a network's tasks and frees it in every worker. */
	forget(network: NetworkRecord): void {
		network.forget();

		for (const task of this.#tasks())
			if (task.network === network) this.#cancel(task, disposed("network"));
		for (const slot of this.#slots) {
			if (slot.networks.delete(network.id))
				slot.thread.post({ kind: "forget", network: network.id });
		}
	}

	close(): void {
		this.#closed = true;
		for (const task of this.#tasks()) this.#cancel(task, disposed("pool"));
		for (const slot of this.#slots) this.#retire(slot);
	}

	#tasks(): Task[] {
		return [
			...this.#waiting,
			...[...this.#slots].flatMap((slot) => slot.task ?? []),
		];
	}

	#cancel(task: Task, error: unknown): void {
		this.#waiting.delete(task);
		for (const slot of this.#slots) if (slot.task === task) this.#retire(slot);
		task.reject(error);
		this.#dispatch();
	}

	#retire(slot: Slot): void {
		this.#slots.delete(slot);
		slot.task = undefined;
		slot.thread.stop();
	}

	#dispatch(): void {
		if (this.#waiting.size === 0) return;
		const assignAll = (module: WebAssembly.Module): void => {
			for (const task of this.#waiting) {
				const idle = [...this.#slots].filter((slot) => !slot.task);
				// The worker that was used last is the likeliest to have what the task needs in its cache.
				idle.sort((a, b) => b.lastUsed - a.lastUsed);
				const holder = idle.find(
					(slot) => task.network && slot.networks.has(task.network.id),
				);
				const slot =
					holder ??
					idle[0] ??
					(this.#slots.size < this.#size ? this.#start(module) : undefined);
				if (!slot) {
					this.#preempt();
					return;
				}
				this.#assign(slot, task);
			}
		};
		this.#module()
			.then(assignAll)
			.catch((cause) => {
				for (const task of this.#waiting)
					task.reject(cause instanceof LinkcastError ? cause : crashed(cause));
				this.#waiting.clear();
			});
	}

	/** Makes room for the first waiting task that is not preemptible, unless a worker comes free soon. */
	#preempt(): void {
		const victim = [...this.#slots].find(
			(slot) => slot.task?.isPreemptible,
		)?.task;
		const task =
			victim && [...this.#waiting].find((task) => !task.isPreemptible);
		if (!victim || !task) return;
		setTimeout(() => {
			if (this.#waiting.has(task)) this.#cancel(victim, cancelled(undefined));
		}, PATIENCE_MS);
	}

	#start(module: WebAssembly.Module): Slot {
		const onCrash = (cause: unknown): void => {
			if (slot.task) this.#cancel(slot.task, crashed(cause));
			else this.#retire(slot);
		};
		const slot: Slot = {
			thread: startThread((message) => this.#receive(slot, message), onCrash),
			networks: new Map(),
			lastUsed: 0,
		};
		slot.thread.post({ kind: "start", module });
		this.#slots.add(slot);
		return slot;
	}

	#assign(slot: Slot, task: Task): void {
		const { network, request } = task;
		const update = network?.updateFor(slot.networks.get(network.id));
		slot.pending = network?.current;
		// Until it says that it has caught up, its copy is in no known state.
		if (network && (update?.source || update?.calls.length))
			slot.networks.delete(network.id);

		slot.thread.post({
			kind: "call",
			call: { operation: request.operation, inputs: request.inputs },
			progress: request.onProgress !== undefined,
			network: network?.id,
			update,
		});
		this.#waiting.delete(task);
		slot.task = task;
		slot.thread.setBusy(true);
	}

	#receive(slot: Slot, message: FromWorker): void {
		const { task } = slot;
		if (!task) return;
		const copy = task.network && slot.networks.get(task.network.id);
		if (message.kind === "updated") {
			if (task.network && !task.network.forgotten && slot.pending)
				slot.networks.set(task.network.id, slot.pending);
		} else if (message.kind === "trained") {
			task.network?.noteModel(message.key, message.text, copy);
		} else if (message.kind === "progress") {
			try {
				task.request.onProgress?.(message.progress);
			} catch (error) {
				this.#cancel(task, error);
			}
		} else if (
			message.kind === "failure" &&
			["internal", "worker-failed"].includes(message.failure.code)
		) {
			this.#cancel(task, new LinkcastError(message.failure));
		} else {
			slot.task = undefined;
			slot.lastUsed = ++this.#finished;
			slot.thread.setBusy(false);
			if (message.kind === "result" && task.request.changes && copy) {
				task.network?.noteChange({
					operation: task.request.operation,
					inputs: task.request.inputs,
				});
				copy.version++;
			}
			if (message.kind === "result") task.resolve(message.result);
			else task.reject(new LinkcastError(message.failure));
			this.#dispatch();
		}
	}
}

export function disposed(what: "pool" | "network"): LinkcastError {
	return new LinkcastError({
		code: "disposed",
		message: `This ${what} has been disposed of. Make a new one.`,
	});
}

export function cancelled(reason: unknown): LinkcastError {
	return new LinkcastError(
		{ code: "cancelled", message: "The call was cancelled by its signal." },
		reason,
	);
}

function crashed(cause: unknown): LinkcastError {
	const message = `A worker crashed (${cause}). It will be replaced, and networks stay loaded: try the call again.`;
	return new LinkcastError({ code: "worker-failed", message }, cause);
}
