/** The network in use. It is replaced only by one that has been read, so a bad file costs nothing. */

import { batch, computed, signal } from "@preact/signals";
import {
	type Choice,
	LinkcastError,
	type PooledNetwork,
	type ReadOptions,
	type Suitability,
	type Summary,
} from "linkcast";
import { findSample } from "../samples/list.js";
import { messageOf, pool } from "./engine.js";
import { DEFAULTS, type Settings } from "./link.js";
import { setLastFile } from "./preferences.js";
import { amend, linkWarning, settings, update } from "./settings.js";
import { isOwn, type Source } from "./source.js";
import { recall, touch } from "./storage.js";

/** What a network holds, and which methods suit it. */
export type Profile = Summary & Suitability;

export interface Dataset {
	key: string;
	source: Source;
	network: PooledNetwork;
	summary: Profile;
}

/** A file that could not be read, kept so that it can be corrected. */
export interface Failure {
	name: string;
	message: string;
	source: Source | undefined;
	/** Whether the fault is in the table of nodes. */
	inNodes: boolean;
	/** If the file is only ambiguous: the ways to read it. */
	choices: Choice[] | undefined;
	/** Whether the file is sound, and only needs one of the choices. */
	isQuestion: boolean;
	/** If it was never obtained. */
	retry: (() => void) | undefined;
	dismissed?: boolean;
}

export const MOST_BYTES = 512 * 2 ** 20;

export const dataset = signal<Dataset | undefined>(undefined);
export const loading = signal<{ name: string; cancel(): void } | undefined>(
	undefined,
);
export const failure = signal<Failure | undefined>(undefined);

/** What belonged to the previous network. */
export const FRESH = {
	file: "",
	node: "",
	pair: [],
	read: {},
	generator: {},
	side: "source" as const,
	among: [],
	exclude: [],
	added: [],
	colour: "",
	step: 0,
};

/** The user's latest files by id, oldest first, so that Back works even without storage. */
const ownFiles = new Map<string, Source>();

function remember(source: Source): void {
	ownFiles.delete(source.id);
	ownFiles.set(source.id, source);
	let held = [...ownFiles.values()].reduce(
		(sum, file) => sum + file.bytes.length,
		0,
	);
	for (const [id, { bytes }] of ownFiles) {
		if (held <= MOST_BYTES) return;
		held -= bytes.length;
		ownFiles.delete(id);
	}
}

const keyOf = (id: string, options: ReadOptions): string =>
	JSON.stringify([id, options]);

export const settingsOf = ({ origin, options }: Source): Partial<Settings> => ({
	...FRESH,
	...origin,
	read: options,
});

/**
 * The page has no control for the type of link, so a file's types are merged unless one is the goal.
 * Also gives the options that it was read with.
 */
async function read(
	{ bytes, options }: Source,
	signal: AbortSignal,
): Promise<[PooledNetwork, ReadOptions]> {
	const network = await pool.readNetwork(bytes, { ...options, signal });
	const { types, goal } = await network.summary();
	if (!types || goal !== undefined) return [network, options];
	const merging = { ...options, types: false };
	// A saved network refuses this, and keeps its types.
	const merged = await pool
		.readNetwork(bytes, { ...merging, signal })
		.catch(() => undefined);
	if (!merged) return [network, options];
	network.dispose();
	return [merged, merging];
}

export interface Opening {
	name: string;
	obtain(signal: AbortSignal): Promise<Source>;
	/** Called in the step in which the network is put in use. */
	after?(source: Source): void;
	retry?(): void;
}

/** Reads a file and puts it in use. Gives false if it cannot be read. */
export async function open({
	name,
	obtain,
	after,
	retry,
}: Opening): Promise<boolean> {
	loading.peek()?.cancel();
	const controller = new AbortController();
	const { signal } = controller;
	const attempt = { name, cancel: () => controller.abort() };
	loading.value = attempt;
	let obtained: Source | undefined;
	let unfinished: PooledNetwork | undefined;
	try {
		const source = await obtain(signal);
		obtained = source;
		const [network, readWith] = await read(source, signal);
		unfinished = network;
		if (source.nodes)
			await network.addNodes(source.nodes.bytes, {
				...source.nodes.options,
				signal,
			});
		const summary = {
			...(await network.summary()),
			...(await network.suitability()),
		};
		signal.throwIfAborted();
		unfinished = undefined;
		dataset.peek()?.network.dispose();
		if (isOwn(source)) remember(source);
		batch(() => {
			dataset.value = {
				key: keyOf(source.id, source.options),
				source: { ...source, readWith },
				network,
				summary,
			};
			failure.value = undefined;
			after?.(source);
		});
		setLastFile(isOwn(source) ? source : undefined);
		if (isOwn(source)) void touch(source);
		return true;
	} catch (error) {
		unfinished?.dispose();
		// Unless another file is on its way, the settings go back to describing the one in use.
		const kept = loading.peek() === attempt ? dataset.peek() : undefined;
		const failed = !signal.aborted;
		if (kept && kept.key !== keyOf(...wantedNow()))
			amend(settingsOf(kept.source));
		const nodes = unfinished && obtained?.nodes;
		if (failed)
			failure.value = {
				name: nodes?.name ?? name,
				message: messageOf(error),
				source: obtained,
				inNodes: nodes !== undefined,
				choices: error instanceof LinkcastError ? error.choices : undefined,
				isQuestion:
					error instanceof LinkcastError && error.code === "ambiguous-input",
				retry: obtained ? undefined : retry,
			};
		return !failed;
	} finally {
		if (loading.peek() === attempt) loading.value = undefined;
	}
}

/** The id of the file that the settings ask for, and how to read it. */
function wantedNow(): [string, ReadOptions] {
	const { sample, file, generator, seed, read } = settings.value;
	const drawn = findSample(sample)?.sliders && seed;
	return [
		sample === "own" ? file : JSON.stringify([sample, generator, drawn]),
		read,
	];
}

const wanted = computed(() =>
	settings.value.view === "lessons" ? undefined : keyOf(...wantedNow()),
);

function fallBack(reason: string): void {
	linkWarning.value = reason;
	amend({ ...FRESH, sample: DEFAULTS.sample });
}

function openSample(id: string, options: ReadOptions): void {
	const { sample: name, generator, seed } = settings.peek();
	const sample = findSample(name);
	if (!sample) {
		fallBack(
			"This link names a sample that is not here. Its settings are shown on another.",
		);
		return;
	}
	const origin = { sample: name, generator, ...(sample.sliders && { seed }) };
	const obtain = async (): Promise<Source> => {
		const { bytes, nodes } = await sample.load(generator, seed);
		const table = nodes && {
			name: `${name}-nodes.csv`,
			bytes: nodes,
			options: {},
		};
		return { id, name: `${name}.csv`, origin, bytes, options, nodes: table };
	};
	const retry = (): void => {
		if (dataset.peek()) update({ ...FRESH, ...origin, read: options });
		else openSample(id, options);
	};
	void open({ name: sample.name, obtain, retry });
}

async function openKnown(id: string, options: ReadOptions): Promise<void> {
	const known = ownFiles.get(id) ?? (id ? await recall(id) : undefined);
	if (wanted.peek() !== keyOf(id, options)) return;
	if (known)
		await open({
			name: known.name,
			obtain: async () => ({ ...known, options }),
		});
	else if (id)
		fallBack(
			"Your file is not kept in this browser, so a sample is shown. Drop the file here to go on.",
		);
	else
		fallBack(
			"This link was made with someone's own file, which never goes into a link. Its settings are shown on a sample: to see the same results, drop the file here or, if this browser keeps it, choose it under Data.",
		);
}

wanted.subscribe((key) => {
	if (key === undefined) return;
	if (dataset.peek()?.key === key) {
		loading.peek()?.cancel();
		failure.value = undefined;
	} else if (settings.peek().sample === "own") void openKnown(...wantedNow());
	else openSample(...wantedNow());
});
