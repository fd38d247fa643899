/**
 * Hands jobs to workers. A running job can only be stopped by ending its worker, so each network's
 * record is kept, from which whichever worker next needs it makes a copy.
 */

import { LinkcastError } from "../errors.js";
import type { Request } from "../requests.js";
import { type Crew, type Role, WAITING } from "./crew.js";
import type { FromWorker } from "./messages.js";
import type { Copy, NetworkRecord } from "./record.js";
import { startThread, type Thread } from "./thread.js";

/** How long a call waits for a worker that is only helping another, before it ends that worker. */
const PATIENCE_MS = 50;

function isHelp(job: Job | undefined): boolean {
	return job?.role?.isHelp ?? false;
}

interface Job {
	role: Role | undefined;
	request: Request;
	network: NetworkRecord | undefined;
	resolve(result: unknown): void;
	reject(error: unknown): void;
}

interface Slot {
	thread: Thread;
	networks: Map<number, Copy>;
	crews: Set<Crew>;
	/** What the job's network will be here once the worker has caught up. */
	awaited?: Copy | undefined;
	job?: Job | undefined;
}

export class Scheduler {
	readonly #size: number;
	readonly #module: () => Promise<WebAssembly.Module>;
	readonly #slots = new Set<Slot>();
	readonly #waiting = new Set<Job>();
	#closed = false;

	constructor(size: number, module: () => Promise<WebAssembly.Module>) {
		this.#size = size;
		this.#module = module;
	}

	/** How many workers have nothing better to do than help. */
	get free(): number {
		return this.#size - this.#jobs().filter((job) => !isHelp(job)).length;
	}

	/** Drops the help that has not started, and frees the crew in every worker. */
	disband(crew: Crew): void {
		crew.isOver = true;
		for (const job of this.#waiting)
			if (job.role?.crew === crew) this.#cancel(job, cancelled(undefined));
		for (const slot of this.#slots) {
			if (slot.job?.role?.crew === crew) slot.thread.setBusy(false);
			if (slot.crews.delete(crew))
				slot.thread.post({ kind: "disband", crew: crew.id });
		}
	}

	run<T>(request: Request, network?: NetworkRecord, role?: Role): Promise<T> {
		const { signal } = request;
		let abort = (): void => {};
		const outcome = new Promise<unknown>((resolve, reject) => {
			const job: Job = { request, network, role, resolve, reject };
			abort = () => this.#cancel(job, cancelled(signal?.reason));
			if (this.#closed) return reject(disposed("pool"));
			if (network?.forgotten) return reject(disposed("network"));
			if (signal?.aborted) return abort();
			signal?.addEventListener("abort", abort);
			this.#waiting.add(job);
			this.#dispatch();
		});
		return outcome.finally(() =>
			signal?.removeEventListener("abort", abort),
		) as Promise<T>;
	}

	/** Rejects a network's jobs and frees it in every worker. */
	forget(network: NetworkRecord): void {
		network.forget();
		// A helper that has outlasted its call is about to finish, and is worth keeping.
		for (const job of this.#jobs())
			if (job.network === network && !job.role?.crew.isOver)
				this.#cancel(job, disposed("network"));
		for (const slot of this.#slots) {
			if (slot.networks.delete(network.id) || slot.job?.network === network)
				slot.thread.post({ kind: "forget", network: network.id });
		}
	}

	close(): void {
		this.#closed = true;
		for (const job of this.#jobs()) this.#cancel(job, disposed("pool"));
		for (const slot of this.#slots) this.#retire(slot);
	}

	#jobs(): Job[] {
		return [
			...this.#waiting,
			...[...this.#slots].flatMap((slot) => slot.job ?? []),
		];
	}

	#cancel(job: Job, error: unknown): void {
		this.#waiting.delete(job);
		for (const slot of this.#slots) if (slot.job === job) this.#retire(slot);
		job.reject(error);
		this.#dispatch();
	}

	#retire(slot: Slot): void {
		this.#slots.delete(slot);
		slot.job = undefined;
		slot.thread.stop();
	}

	#dispatch(): void {
		if (this.#waiting.size === 0) return;
		const assignAll = (module: WebAssembly.Module): void => {
			const waiting = [...this.#waiting];
			const inTurn = [
				...waiting.filter((job) => !isHelp(job)),
				...waiting.filter(isHelp),
			];
			for (const job of inTurn) {
				const idle = [...this.#slots].filter((slot) => !slot.job);
				const member = idle.find(
					(slot) => job.role && slot.crews.has(job.role.crew),
				);
				const holder = idle.find(
					(slot) => job.network && slot.networks.has(job.network.id),
				);
				const slot =
					member ??
					holder ??
					idle[0] ??
					(this.#slots.size < this.#size ? this.#start(module) : undefined);
				if (!slot) {
					this.#claimHelper(job);
					return;
				}
				this.#assign(slot, job);
			}
		};
		this.#module()
			.then(assignAll)
			.catch((cause) => {
				for (const job of this.#waiting)
					job.reject(cause instanceof LinkcastError ? cause : crashed(cause));
				this.#waiting.clear();
			});
	}

	/** Makes room for a call, unless a worker comes free soon. */
	#claimHelper(job: Job): void {
		const helper = [...this.#slots].find((slot) => isHelp(slot.job))?.job;
		if (!helper || isHelp(job)) return;
		setTimeout(() => {
			if (this.#waiting.has(job)) this.#cancel(helper, cancelled(undefined));
		}, PATIENCE_MS);
	}

	#start(module: WebAssembly.Module): Slot {
		const onCrash = (cause: unknown): void => {
			if (slot.job) this.#cancel(slot.job, crashed(cause));
			else this.#retire(slot);
		};
		const slot: Slot = {
			thread: startThread((message) => this.#receive(slot, message), onCrash),
			networks: new Map(),
			crews: new Set(),
		};
		slot.thread.post({ kind: "start", module });
		this.#slots.add(slot);
		return slot;
	}

	#assign(slot: Slot, job: Job): void {
		const { network, request } = job;
		const update = network?.updateFor(slot.networks.get(network.id));
		slot.awaited = network?.current;
		// Until it says that it has caught up, its copy is in no known state.
		if (network && (update?.source || update?.calls.length))
			slot.networks.delete(network.id);
		if (job.role) slot.crews.add(job.role.crew);
		slot.thread.post({
			kind: "call",
			call: { operation: request.operation, inputs: request.inputs },
			progress: request.onProgress !== undefined,
			network: network?.id,
			update,
			seat: job.role?.crew.seat(slot, job.role.part),
		});
		this.#waiting.delete(job);
		slot.job = job;
		slot.thread.setBusy(true);
	}

	#receive(slot: Slot, message: FromWorker): void {
		const { job } = slot;
		if (!job) return;
		const copy = job.network && slot.networks.get(job.network.id);
		if (message.kind === "updated") {
			if (job.network && !job.network.forgotten && slot.awaited)
				slot.networks.set(job.network.id, slot.awaited);
		} else if (message.kind === "trained") {
			if (!isHelp(job)) job.network?.noteModel(message.key, message.text, copy);
		} else if (message.kind === "sharing") {
			job.role?.onSharing?.(message.parts);
		} else if (message.kind === "progress") {
			try {
				job.request.onProgress?.(message.progress);
			} catch (error) {
				this.#cancel(job, error);
			}
		} else if (
			message.kind === "failure" &&
			["internal", "worker-failed"].includes(message.failure.code)
		) {
			this.#cancel(job, new LinkcastError(message.failure));
		} else {
			slot.job = undefined;
			slot.thread.setBusy(false);
			if (message.kind === "result" && job.request.changes && copy) {
				job.network?.noteChange({
					operation: job.request.operation,
					inputs: job.request.inputs,
				});
				copy.version++;
			}
			if (message.kind === "parcel") {
				job.role?.crew.add(message.parcel, slot);
				job.resolve(WAITING);
			} else if (message.kind === "result") job.resolve(message.result);
			else job.reject(new LinkcastError(message.failure));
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
