/** The ways in which a user's own files come to be in use. */

import type { NodeOptions, ReadOptions } from "linkcast";
import { withoutParquet } from "../../js/parquet.js";
import {
	dataset,
	MOST_BYTES,
	type Opening,
	open,
	settingsOf,
} from "./dataset.js";
import { update } from "./settings.js";
import {
	isOwn,
	type NodeFile,
	newId,
	ownSource,
	type Source,
} from "./source.js";
import { forget, keep, recognise } from "./storage.js";

async function bytesOf(blob: Blob): Promise<Uint8Array> {
	if (blob.size > MOST_BYTES)
		throw new Error(
			"The file is larger than 512 MiB, the limit. Use a part of it.",
		);
	return withoutParquet(new Uint8Array(await blob.arrayBuffer()));
}

/** Files to keep as soon as they can be read. Merely reading a forgotten file again must not keep it. */
const arrivals = new Set<string>();

function arrived(source: Source): Source {
	arrivals.add(source.id);
	return source;
}

/** The same links with another table of nodes take the place of the earlier entry. */
async function keepInPlaceOf(
	source: Source,
	earlier: Source | undefined,
): Promise<void> {
	const isKept = await keep(source);
	if (isKept && earlier?.bytes === source.bytes && earlier.id !== source.id)
		await forget([earlier.id]);
}

async function openOwn(
	opening: Opening,
	view: "data" | "predict",
): Promise<void> {
	const earlier = dataset.peek()?.source;
	const after = (source: Source): void => {
		if (arrivals.delete(source.id)) void keepInPlaceOf(source, earlier);
		update({ ...settingsOf(source), view });
	};
	if (!(await open({ ...opening, after }))) update({ view: "data" });
}

/** Opens a user's file, pasted text or download, and goes straight to its predictions. */
export function openFile(
	name: string,
	fetchBlob: (signal: AbortSignal) => Blob | Promise<Blob>,
): Promise<void> {
	const obtain = async (signal: AbortSignal): Promise<Source> => {
		const bytes = await bytesOf(await fetchBlob(signal));
		return arrived(
			(await recognise(name, bytes)) ??
				ownSource(newId(), { name, bytes, options: {} }),
		);
	};
	return openOwn({ name, obtain }, "predict");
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
export function reread(
	source: Source,
	options: ReadOptions,
	view: "data" | "predict" = "data",
): void {
	if (isOwn(source))
		void openOwn(
			{ name: source.name, obtain: async () => ({ ...source, options }) },
			view,
		);
	else update(settingsOf({ ...source, options }));
}

/** A network with another table of nodes is the user's own, even if its links are a sample's. */
function withNodes(
	source: Source,
	name: string,
	table: () => Promise<NodeFile | undefined>,
): Promise<void> {
	const obtain = async (): Promise<Source> =>
		arrived(ownSource(newId(), { ...source, nodes: await table() }));
	return openOwn({ name, obtain }, "data");
}

export function addNodeTable(source: Source, file: File): Promise<void> {
	return withNodes(source, file.name, async () => ({
		name: file.name,
		bytes: await bytesOf(file),
		options: {},
	}));
}

export function removeNodeTable(source: Source): Promise<void> {
	return withNodes(source, source.name, async () => undefined);
}

/** Reads the table of nodes again, with more options. */
export function rereadNodes(source: Source, more: NodeOptions): Promise<void> {
	const { nodes } = source;
	return withNodes(
		source,
		nodes?.name ?? "",
		async () => nodes && { ...nodes, options: { ...nodes.options, ...more } },
	);
}
