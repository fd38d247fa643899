/** `linkcast/suggest`: suggestions in a visitor's page, from a file that `toSuggester()` made. */

import { checkOptions, toBytes, toName } from "./encode.js";
import { fail } from "./errors.js";
import type { Reason, Suggestion, SuggestOptions } from "./generated/types.js";
import { base64, size } from "./generated-suggest/binary.js";
import instantiate, { Handle } from "./generated-suggest/linkcast.js";
import { unpack } from "./inlined.js";
import type { Names } from "./types.js";

export { LinkcastError } from "./errors.js";
export type { Reason, Suggestion };

/** Options of a suggester's `suggest`. */
export type SuggesterRequest = Omit<SuggestOptions, "type">;

/** Options of `openSuggester`. */
export interface OpenOptions {
	/** For a host that cannot compile from bytes: `linkcast/suggest.wasm` as a `WebAssembly.Module`. */
	wasm?: object;
}

const USUAL_TOP = 10;
/** A larger count would wrap round on its way into the WebAssembly. */
const LARGEST_COUNT = 2 ** 31;

function count(name: string, value: number): number {
	if (!Number.isInteger(value) || value < 0)
		fail("invalid-option", `Option ${name} must be a whole number, 0 or more.`);
	return Math.min(value, LARGEST_COUNT);
}

function refuseUnknown(options: object): void {
	for (const name of Object.keys(options))
		fail("invalid-option", `There is no option "${name}".`);
}

/** An opened suggester file. Make one with `openSuggester`. */
export class Suggester {
	readonly #handle: Handle;
	readonly #items = new Map<string, number>();

	/** @internal */
	constructor(handle: Handle) {
		this.#handle = handle;
		for (let item = 0; item < handle.size(); item++)
			this.#items.set(handle.name(item), item);
	}

	/**
	 * The items that are likeliest to join a basket, best first. Unknown names are ignored.
	 * @example suggester.suggest(["teapot", "cup"], { top: 5, reasons: 1 })
	 */
	suggest(items: Names, options?: SuggesterRequest): Suggestion[] {
		const {
			top = USUAL_TOP,
			among,
			exclude = [],
			reasons = 0,
			...unknown
		} = checkOptions(options);
		refuseUnknown(unknown);
		const numbers = this.#handle
			.suggest(
				this.#find(items),
				among && this.#find(among),
				this.#find(exclude),
				count("top", top),
				count("reasons", reasons),
			)
			.values();
		const next = (): number => numbers.next().value ?? 0;
		const suggestions: Suggestion[] = [];
		for (const item of numbers) {
			const label = this.#handle.label(item);
			const suggestion: Suggestion = {
				node: this.#handle.name(item),
				...(label !== undefined && { label }),
				score: next(),
			};
			const own = Array.from({ length: next() }, () =>
				this.#reason(next(), next(), next(), next()),
			);
			suggestions.push(
				reasons > 0 ? { ...suggestion, reasons: own } : suggestion,
			);
		}
		return suggestions;
	}

	#find(names: Names): Uint32Array {
		if (typeof names !== "object" || !names?.[Symbol.iterator])
			fail("invalid-option", 'Items are a list of names, such as ["teapot"].');
		return Uint32Array.from(
			[...names].flatMap((name) => this.#items.get(toName(name)) ?? []),
		);
	}

	/** `item` is negative for a reason that names none. */
	#reason(item: number, count: number, of: number, share: number): Reason {
		return {
			text: this.#handle.sentence(item, count, of),
			share,
			nodes: item < 0 ? [] : [this.#handle.name(item)],
			kind: item < 0 ? "popularity" : "also-chosen",
			numbers: { count, of },
		};
	}
}

let ready: Promise<unknown> | undefined;

function failToLoad(cause: unknown): never {
	ready = undefined;
	return fail(
		"init-failed",
		`Linkcast's WebAssembly did not load (${cause}). Allow 'wasm-unsafe-eval', or pass linkcast/suggest.wasm as wasm.`,
		cause,
	);
}

/**
 * Opens a suggester file. It needs no `init`, and its memory is freed when it is no longer used.
 * @example await openSuggester(await (await fetch("shop.bin")).arrayBuffer())
 */
export async function openSuggester(
	file: ArrayBuffer | ArrayBufferView,
	options?: OpenOptions,
): Promise<Suggester> {
	const bytes =
		toBytes(file) ??
		fail(
			"invalid-input",
			"Pass the file's bytes, such as await response.arrayBuffer().",
		);
	const { wasm, ...unknown } = checkOptions(options);
	refuseUnknown(unknown);
	ready ??= instantiate({
		module_or_path: (wasm as WebAssembly.Module) ?? unpack({ base64, size }),
	}).catch(failToLoad);
	await ready;
	try {
		return new Suggester(Handle.open(bytes));
	} catch (message) {
		return fail("invalid-input", String(message));
	}
}
