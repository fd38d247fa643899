/** The worker pool, and running its calls from components. */

import { signal } from "@preact/signals";
import {
	type Controls,
	createPool,
	type Links,
	type MethodInfo,
	type PooledNetwork,
	type ReadOptions,
} from "linkcast";
import wasm from "linkcast/linkcast.wasm?url";
import { useEffect, useRef, useState } from "preact/hooks";

export const pool = createPool({ wasm });

export const catalogue = signal<MethodInfo[]>([]);
/** The methods for the next event. */
export const nextCatalogue = signal<MethodInfo[]>([]);
export const engineError = signal<string | undefined>(undefined);

async function loadCatalogues(): Promise<void> {
	const methods = await pool.listMethods();
	nextCatalogue.value = await pool.listMethods({ question: "next" });
	catalogue.value = methods;
}

loadCatalogues().catch((error) => {
	engineError.value = messageOf(error);
});

export function messageOf(error: unknown): string {
	return error instanceof Error ? error.message : String(error);
}

export type JobControls = Required<Controls<"pooled">>;

export interface JobState<T> {
	/** The latest result. While the job runs again, that is the one before. */
	value?: T | undefined;
	/** Whether `value` belongs to other inputs. */
	stale?: boolean;
	/** From 0 to 1 while running. */
	progress?: number | undefined;
	error?: string | undefined;
	cancelled?: boolean;
}

export interface Job<T> extends JobState<T> {
	cancel(): void;
	retry(): void;
}

/** The result for the current inputs, once it is complete. */
export const finished = <T>(job: Job<T>): T | undefined =>
	job.progress === undefined && !job.cancelled ? job.value : undefined;

const results = new Map<string, unknown>();
const MOST_RESULTS = 100;
/** Stopping a job ends its worker and the models in it, so one that is nearly done may finish. */
const GRACE_MS = 400;

/**
 * Runs `work` whenever `inputs` change, one run at a time, skipping those that are overtaken.
 * `inputs` must name the job and everything that it depends on. `show` displays a partial result.
 */
export function useJob<T>(
	inputs: unknown[],
	work: (controls: JobControls, show: (partial: T) => void) => Promise<T>,
): Job<T> {
	const key = JSON.stringify(inputs);
	const [state, setState] = useState<JobState<T> & { key?: string }>({});
	const [attempt, setAttempt] = useState(0);
	const running = useRef({
		done: Promise.resolve(),
		controller: new AbortController(),
	});

	useEffect(() => {
		if (results.has(key))
			return setState({ key, value: results.get(key) as T });
		const controller = new AbortController();
		let current = true;
		const set = (change: JobState<T>): void => {
			if (current)
				setState((before) => ({
					key,
					value: before.value,
					stale: before.key !== key || before.stale,
					...change,
				}));
		};
		let progress = 0;
		const onProgress: JobControls["onProgress"] = ({ done, total }) => {
			if (done / total < progress + 0.01) return;
			progress = done / total;
			set({ progress });
		};
		const run = async (): Promise<void> => {
			if (!current) return;
			const value = await work(
				{ signal: controller.signal, onProgress },
				(partial) => set({ value: partial, stale: false, progress }),
			);
			if (results.size >= MOST_RESULTS)
				results.delete(results.keys().next().value ?? "");
			results.set(key, value);
			// During a drag every run is overtaken, and its result is still the newest there is.
			setState((before) =>
				current
					? { key, value }
					: results.has(before.key ?? "")
						? before
						: { ...before, value, stale: true },
			);
		};
		const failed = (error: unknown): void =>
			set(
				controller.signal.aborted
					? { cancelled: true }
					: { value: undefined, error: messageOf(error) },
			);
		set({ progress });
		running.current = {
			controller,
			done: running.current.done.then(run).catch(failed),
		};
		return () => {
			current = false;
			setTimeout(() => controller.abort(), GRACE_MS);
		};
	}, [key, attempt]);

	const fresh = results.has(key)
		? { value: results.get(key) as T }
		: { value: state.value, stale: true, progress: 0 };
	return {
		...(state.key === key ? state : fresh),
		cancel: () => running.current.controller.abort(),
		retry: () => setAttempt(attempt + 1),
	};
}

/** Uses a network for the length of one job. */
export async function withNetwork<T>(
	links: Links,
	use: (network: PooledNetwork) => Promise<T>,
	options?: ReadOptions,
): Promise<T> {
	using network = await pool.fromLinks(links, options);
	return await use(network);
}
