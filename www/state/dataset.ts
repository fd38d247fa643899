/** The network in use. It is replaced only by one that has been read, so a bad file costs nothing. */

import { batch, computed, signal } from "@preact/signals";
import type {
	PooledNetwork,
	ReadOptions,
	Suitability,
	Summary,
} from "linkcast";
import { findSample } from "../samples/list.js";
import { messageOf, pool } from "./engine.js";
import { DEFAULTS, type Settings } from "./link.js";
import { amend, linkWarning, settings, update } from "./settings.js";

/** A file and how to read it. */
export interface Source {
	/** Tells files apart, even of one name. */
	id: string;
	name: string;
	/** The settings that ask for this file. */
	origin: Partial<Settings> & { sample: string };
	bytes: Uint8Array;
	options: ReadOptions;
}

export const isOwn = (source: Source): boolean =>
	source.origin.sample === "own";

/** What a network holds, and which methods suit it. */
export type Profile = Summary & Suitability;

export interface Dataset {
	key: string;
	source: Source;
	network: PooledNetwork;
	summary: Profile;
}

const MOST_BYTES = 512 * 2 ** 20;

export const dataset = signal<Dataset | undefined>(undefined);
export const loading = signal<{ name: string; cancel(): void } | undefined>(
	undefined,
);
/** The last file that could not be read, kept so that its options can be corrected. */
export const failure = signal<
	{ name: string; message: string; source?: Source | undefined } | undefined
>(undefined);

/** What belonged to the previous network. */
export const FRESH = {
	file: "",
	node: "",
	pair: [],
	read: {},
	generator: {},
	side: "source" as const,
};

/** The user's latest files by id, oldest first, so that Back can return to them. */
const ownFiles = new Map<string, Source>();
let files = 0;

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
const settingsOf = ({ origin, options }: Source): Partial<Settings> => ({
	...FRESH,
	...origin,
	read: options,
});

/** Reads a file and puts it in use, calling `after` in the same step. Gives false if it cannot be read. */
async function open(
	name: string,
	obtain: (signal: AbortSignal) => Promise<Source>,
	after?: (source: Source) => void,
): Promise<boolean> {
	loading.peek()?.cancel();
	const controller = new AbortController();
	const { signal } = controller;
	const attempt = { name, cancel: () => controller.abort() };
	loading.value = attempt;
	let source: Source | undefined;
	try {
		const obtained = await obtain(signal);
		source = obtained;
		const network = await pool.readNetwork(source.bytes, {
			...source.options,
			signal,
		});
		const summary = {
			...(await network.summary()),
			...(await network.suitability()),
		};
		if (signal.aborted) network.dispose();
		signal.throwIfAborted();
		dataset.peek()?.network.dispose();
		batch(() => {
			dataset.value = {
				key: keyOf(obtained.id, obtained.options),
				source: obtained,
				network,
				summary,
			};
			failure.value = undefined;
			after?.(obtained);
		});
		return true;
	} catch (error) {
		// Unless another file is on its way, the settings go back to describing the one in use.
		const kept = loading.peek() === attempt ? dataset.peek() : undefined;
		const failed = !signal.aborted;
		if (kept && kept.key !== keyOf(...wantedNow()))
			amend(settingsOf(kept.source));
		if (failed) failure.value = { name, message: messageOf(error), source };
		return !failed;
	} finally {
		if (loading.peek() === attempt) loading.value = undefined;
	}
}

async function openOwn(
	name: string,
	obtain: (signal: AbortSignal) => Promise<Source>,
	view: "data" | "predict",
): Promise<void> {
	const use = (source: Source): void => {
		remember(source);
		update({ ...settingsOf(source), view });
	};
	if (!(await open(name, obtain, use))) update({ view: "data" });
}

/** Opens a user's file, pasted text or download, and goes straight to its predictions. */
export function openFile(
	name: string,
	obtain: (signal: AbortSignal) => Blob | Promise<Blob>,
): Promise<void> {
	const read = async (signal: AbortSignal): Promise<Source> => {
		const blob = await obtain(signal);
		if (blob.size > MOST_BYTES)
			throw new Error(
				"The file is larger than 512 MiB, the limit. Use a part of it.",
			);
		// History outlives a reload, so a counter would come to name another file.
		const id = `own ${performance.timeOrigin} ${files++}`;
		const bytes = new Uint8Array(await blob.arrayBuffer());
		return {
			id,
			name,
			origin: { sample: "own", file: id },
			bytes,
			options: {},
		};
	};
	return openOwn(name, read, "predict");
}

export function openAddress(address: string): Promise<void> {
	return openFile(address.split("/").at(-1) || address, async (signal) => {
		const response = await fetch(address, {
			signal,
			credentials: "omit",
			referrerPolicy: "no-referrer",
		}).catch(() => undefined);
		if (response?.ok) return response.blob();
		const reason = response
			? `The server answered ${response.status}.`
			: "The server is out of reach, or does not let other sites read it.";
		throw new Error(`${reason} Download the file, and drop it here.`);
	});
}

/** Reads a file again with other options. */
export function reread(source: Source, options: ReadOptions): void {
	if (isOwn(source))
		void openOwn(source.name, async () => ({ ...source, options }), "data");
	else update(settingsOf({ ...source, options }));
}

/** The id of the file that the settings ask for, and how to read it. */
function wantedNow(): [string, ReadOptions] {
	const { sample, file, generator, seed, read } = settings.value;
	return [
		sample === "own"
			? file
			: JSON.stringify([
					sample,
					generator,
					findSample(sample)?.sliders && seed,
				]),
		read,
	];
}

const wanted = computed(() =>
	settings.value.view === "lessons" ? undefined : keyOf(...wantedNow()),
);

wanted.subscribe((key) => {
	if (key === undefined) return;
	const [[id, options], { sample: name, generator, seed }] = [
		wantedNow(),
		settings.peek(),
	];
	const [own, sample] = [ownFiles.get(id), findSample(name)];
	if (dataset.peek()?.key === key) {
		loading.peek()?.cancel();
		failure.value = undefined;
	} else if (own) {
		void open(own.name, async () => ({ ...own, options }));
	} else if (sample) {
		const origin = { sample: name, generator, ...(sample.sliders && { seed }) };
		void open(sample.name, async () => ({
			id,
			name: `${name}.csv`,
			origin,
			bytes: await sample.load(generator, seed),
			options,
		}));
	} else {
		const reason =
			name === "own"
				? "was made with someone's own file, which never goes into a link"
				: "names a sample that is not here";
		linkWarning.value = `This link ${reason}. Its settings are shown on a sample: drop the file here to see the same results.`;
		amend({ ...FRESH, sample: DEFAULTS.sample });
	}
});
