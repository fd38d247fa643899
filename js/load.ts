/**
 * Finds and compiles the WebAssembly. By default it comes from a JavaScript module, imported on
 * demand: unlike a `.wasm` file, no bundler or CDN can lose that.
 */

import { instantiate } from "./core.js";
import { toBytes } from "./encode.js";
import { fail } from "./errors.js";
import { unpack } from "./inlined.js";
import type { WasmSource } from "./types.js";

async function bytesOf(source: WasmSource | undefined): Promise<Uint8Array> {
	if (source === undefined)
		return unpack(await import("./generated/binary.js"));
	if (typeof source !== "string" && !(source instanceof URL)) {
		return (
			toBytes(source) ??
			Promise.reject(
				new TypeError("expected a URL, bytes or a WebAssembly.Module"),
			)
		);
	}
	const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
	if (files && String(source).startsWith("file:"))
		return files.readFile(new URL(source));
	const response = await fetch(source);
	if (!response.ok) throw new Error(`${source} answered ${response.status}`);
	return new Uint8Array(await response.arrayBuffer());
}

let compiled: Promise<WebAssembly.Module> | undefined;
let ready: Promise<void> | undefined;

function failToLoad(cause: unknown): never {
	compiled = ready = undefined;
	const advice =
		"Check the source given to init, and that the content-security policy allows 'wasm-unsafe-eval'.";
	return fail(
		"init-failed",
		`Linkcast's WebAssembly did not load (${cause}). ${advice}`,
		cause,
	);
}

/** The module, compiled once and shared with every worker. */
export function compile(source?: WasmSource): Promise<WebAssembly.Module> {
	compiled ??=
		source instanceof WebAssembly.Module
			? Promise.resolve(source)
			: bytesOf(source)
					.then((bytes) => WebAssembly.compile(bytes as BufferSource))
					.catch(failToLoad);
	return compiled;
}

/**
 * Loads the WebAssembly. Await it once; later calls do nothing.
 * @example await init()
 */
export function init(source?: WasmSource): Promise<void> {
	ready ??= compile(source).then((module) =>
		instantiate(module).catch(failToLoad),
	);
	return ready;
}
