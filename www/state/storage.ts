/** Recent files, their options and their models, in IndexedDB. docs/formats.md describes the records. */

import { signal } from "@preact/signals";
import {
	createStore,
	delMany,
	get,
	getMany,
	keys,
	setMany,
	type UseStore,
	update,
} from "idb-keyval";
import type { Fit, ReadOptions } from "linkcast";
import { lastFile, setLastFile } from "./preferences.js";
import { type NodeFile, ownSource, type Source } from "./source.js";

const VERSION = 1;
export const MOST_FILES = 10;
const MOST_MODELS = 6;

/** What the list of kept files shows, and how to read the file. */
export interface KeptFile {
	version: number;
	id: string;
	name: string;
	size: number;
	options: ReadOptions;
	nodesName?: string | undefined;
	/** When it was last opened, in milliseconds since 1970. */
	opened: number;
	/** The latest last. Each key holds the options of reading and of training. */
	models: { key: string; fit: Fit }[];
}

interface Content {
	bytes: Uint8Array;
	nodes?: NodeFile | undefined;
}

/** The latest first. */
export const keptFiles = signal<KeptFile[]>([]);
export const storageProblem = signal<string | undefined>(undefined);

const aboutKey = (id: string): string => `about:${id}`;
const contentKey = (id: string): string => `content:${id}`;

let store: UseStore | undefined;
let turn: Promise<unknown> = Promise.resolve();

/** Runs jobs one after another. One that fails gives `undefined`, and the page carries on. */
function inTurn<T>(
	job: (store: UseStore) => Promise<T>,
): Promise<T | undefined> {
	const attempt = async (): Promise<T | undefined> => {
		try {
			store ??= createStore("linkcast", "files");
			return await job(store);
		} catch (error) {
			storageProblem.value =
				(error as Error | null)?.name === "QuotaExceededError"
					? "This browser's storage is full, so your latest work is not kept and a reload will lose it. Forget a file under Data to make room."
					: "This browser does not let the page keep files, so a reload will lose yours. Everything else works.";
			return undefined;
		}
	};
	const done = turn.then(attempt);
	turn = done;
	return done;
}

/** Records of a newer release are left as they are. */
async function list(store: UseStore): Promise<KeptFile[]> {
	const names = (await keys<string>(store)).filter((key) =>
		key.startsWith(aboutKey("")),
	);
	const all = await getMany<KeptFile | undefined>(names, store);
	const files = all.filter(
		(file): file is KeptFile => file?.version === VERSION,
	);
	keptFiles.value = files.sort((a, b) => b.opened - a.opened);
	return files;
}

async function remove(ids: string[], store: UseStore): Promise<void> {
	await delMany(
		ids.flatMap((id) => [aboutKey(id), contentKey(id)]),
		store,
	);
	await list(store);
}

/** Changes the record of a file, unless it has been forgotten. */
function revise(
	id: string,
	change: (file: KeptFile) => Partial<KeptFile>,
): Promise<unknown> {
	return inTurn(async (store) => {
		if (!(await get(aboutKey(id), store))) return;
		await update<KeptFile | undefined>(
			aboutKey(id),
			(file) => file && { ...file, ...change(file) },
			store,
		);
		await list(store);
	});
}

/** Gives true if the file is now kept. */
export function keep({
	id,
	name,
	bytes,
	options,
	nodes,
}: Source): Promise<boolean | undefined> {
	const about: KeptFile = {
		version: VERSION,
		id,
		name,
		size: bytes.length,
		options,
		nodesName: nodes?.name,
		opened: Date.now(),
		models: [],
	};
	return inTurn(async (store) => {
		if (await get(aboutKey(id), store)) return true;
		const content: Content = { bytes, nodes };
		await setMany(
			[
				[aboutKey(id), about],
				[contentKey(id), content],
			],
			store,
		);
		storageProblem.value = undefined;
		const oldest = (await list(store)).slice(MOST_FILES);
		await remove(
			oldest.map((file) => file.id),
			store,
		);
		return true;
	});
}

/** Records that a file is in use, and with which options. */
export function touch({ id, options }: Source): Promise<unknown> {
	return revise(id, () => ({ options, opened: Date.now() }));
}

export function recall(id: string): Promise<Source | undefined> {
	return inTurn(async (store) => {
		const about = await get<KeptFile>(aboutKey(id), store);
		const content = await get<Content>(contentKey(id), store);
		return about?.version === VERSION && content
			? ownSource(id, { ...about, ...content })
			: undefined;
	});
}

/** The kept file that has this name and these bytes, and no table of nodes. */
export async function recognise(
	name: string,
	bytes: Uint8Array,
): Promise<Source | undefined> {
	for (const file of keptFiles.peek()) {
		if (file.name !== name || file.size !== bytes.length || file.nodesName)
			continue;
		const source = await recall(file.id);
		if (source && indexedDB.cmp(source.bytes, bytes) === 0) return source;
	}
	return undefined;
}

export function keptFit(id: string, key: string): Promise<Fit | undefined> {
	return inTurn(async (store) => {
		const about = await get<KeptFile>(aboutKey(id), store);
		return about?.models.find((model) => model.key === key)?.fit;
	});
}

export function keepFit(id: string, key: string, fit: Fit): Promise<unknown> {
	return revise(id, ({ models }) => ({
		models: [...models, { key, fit }].slice(-MOST_MODELS),
	}));
}

export function forget(ids: string[]): Promise<unknown> {
	if (ids.includes(lastFile()?.id ?? "")) setLastFile(undefined);
	return inTurn((store) => remove(ids, store));
}

void inTurn(list);
