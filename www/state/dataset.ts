/** The network in use. It is replaced only by one that has been read, so a bad file costs nothing. */

import { batch, computed, signal } from "@preact/signals";
import type { PooledNetwork, ReadOptions, Summary } from "linkcast";
import { findSample } from "../samples/list.js";
import { messageOf, pool } from "./engine.js";
import { DEFAULTS } from "./link.js";
import { linkWarning, settings, update } from "./settings.js";

/** A file and how to read it. */
export interface Source {
  /** Tells files apart, even of one name. */
  id: string;
  name: string;
  own: boolean;
  bytes: Uint8Array;
  options: ReadOptions;
}

export interface Dataset {
  key: string;
  source: Source;
  network: PooledNetwork;
  summary: Summary;
}

const MOST_BYTES = 512 * 2 ** 20;

export const dataset = signal<Dataset | undefined>(undefined);
export const loading = signal<{ name: string; cancel(): void } | undefined>(undefined);
/** The last file that could not be read, kept so that its options can be corrected. */
export const failure = signal<{ name: string; message: string; source?: Source | undefined } | undefined>(
  undefined,
);

let lastOwn: Source | undefined;

async function open(name: string, obtain: (signal: AbortSignal) => Promise<Source>): Promise<boolean> {
  loading.peek()?.cancel();
  const controller = new AbortController();
  const { signal } = controller;
  const attempt = { name, cancel: () => controller.abort() };
  loading.value = attempt;
  let source: Source | undefined;
  try {
    source = await obtain(signal);
    const network = await pool.readNetwork(source.bytes, { ...source.options, signal });
    const summary = await network.summary();
    if (signal.aborted) network.dispose();
    signal.throwIfAborted();
    dataset.peek()?.network.dispose();
    dataset.value = { key: JSON.stringify([source.id, source.options]), source, network, summary };
    failure.value = undefined;
    return true;
  } catch (error) {
    if (!signal.aborted) failure.value = { name, message: messageOf(error), source };
    return false;
  } finally {
    if (loading.peek() === attempt) loading.value = undefined;
  }
}

/** What belonged to the previous network. */
export const FRESH = { node: "", pair: [], read: {}, generator: {}, side: "source" as const };

async function openOwn(
  name: string,
  obtain: (signal: AbortSignal) => Promise<Source>,
  view: "data" | "predict",
): Promise<void> {
  const opened = await open(name, obtain);
  batch(() => {
    if (opened) lastOwn = dataset.peek()?.source;
    if (opened) update({ ...FRESH, sample: "own", view });
    else if (failure.peek()) update({ view: "data" });
  });
}

let files = 0;

/** Opens a user's file, pasted text or download, and goes straight to its predictions. */
export function openFile(name: string, obtain: (signal: AbortSignal) => Blob | Promise<Blob>): Promise<void> {
  const read = async (signal: AbortSignal): Promise<Source> => {
    const blob = await obtain(signal);
    if (blob.size > MOST_BYTES)
      throw new Error("The file is larger than 512 MiB, the limit. Use a part of it.");
    return {
      id: `own ${files++}`,
      name,
      own: true,
      bytes: new Uint8Array(await blob.arrayBuffer()),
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
  if (source.own) void openOwn(source.name, async () => ({ ...source, options }), "data");
  else update({ ...FRESH, generator: settings.value.generator, read: options });
}

const wanted = computed(() => {
  const { sample, generator, seed, read, view } = settings.value;
  return view === "lessons"
    ? undefined
    : JSON.stringify([sample, generator, findSample(sample)?.sliders && seed, read]);
});

wanted.subscribe((key) => {
  if (key === undefined) return;
  const { sample: id, generator, seed, read: options } = settings.peek();
  const own = id === "own" ? lastOwn : undefined;
  if (own) return void (dataset.peek()?.source === own || open(own.name, async () => own));
  const known = findSample(id);
  if (!known) {
    const reason =
      id === "own"
        ? "was made with someone's own file, which never goes into a link"
        : "names a sample that is not here";
    linkWarning.value = `This link ${reason}. Its settings are shown on a sample: drop the file here to see the same results.`;
  }
  const sample = known ?? findSample(DEFAULTS.sample);
  const source = {
    id: JSON.stringify([sample?.id, generator, sample?.sliders && seed]),
    name: `${sample?.id}.csv`,
    own: false,
    options,
  };
  if (!sample || dataset.peek()?.key === JSON.stringify([source.id, options])) {
    loading.peek()?.cancel();
    failure.value = undefined;
    return;
  }
  void open(sample.name, async () => ({ ...source, bytes: await sample.load(generator, seed) }));
});
