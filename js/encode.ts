/** Turns a caller's values into the JSON and bytes that the core reads, losing nothing silently. */

import { fail, LinkcastError, type LinkcastErrorCode } from "./errors.js";
import type { FileContent, Name } from "./types.js";

export function toJson(
	value: unknown,
	what: string,
	code: LinkcastErrorCode = "invalid-option",
): string {
	// JSON.stringify would turn these into null or drop them, and a default would take their place.
	function check(
		this: Record<string, unknown>,
		key: string,
		item: unknown,
	): unknown {
		const original = this[key];
		const broken =
			(typeof item === "number" && !Number.isFinite(item)) ||
			(original instanceof Date && item === null) ||
			typeof item === "function" ||
			typeof item === "symbol";
		if (broken) {
			const shown =
				typeof item === "function" ? "a function" : String(original);
			fail(
				code,
				`${what} hold ${shown}${/^\d*$/.test(key) ? "" : ` as ${key}`}. Give a finite number or text.`,
			);
		}
		if (typeof item === "bigint") return item.toString();
		const listed = ArrayBuffer.isView(item) || item instanceof Set;
		return listed ? Array.from(item as Iterable<unknown>) : item;
	}
	try {
		return JSON.stringify(value, check) ?? fail(code, `${what} are missing.`);
	} catch (cause) {
		if (cause instanceof LinkcastError) throw cause;
		return fail(
			code,
			`${what} must be plain data, neither circular nor larger than 512 MiB.`,
			cause,
		);
	}
}

export function checkOptions<T extends object>(
	options: T | undefined,
): Partial<T> {
	if (options === undefined) return {};
	if (
		typeof options !== "object" ||
		options === null ||
		Array.isArray(options)
	) {
		fail("invalid-option", 'Options are an object, such as { method: "ra" }.');
	}
	return options;
}

export function isUnsafeInteger(value: unknown): boolean {
	return Number.isInteger(value) && !Number.isSafeInteger(value);
}

export function toName(name: Name): string {
	if (isUnsafeInteger(name))
		fail(
			"invalid-option",
			`The node ${name} is a number past 2^53, where JavaScript rounds different ids to one. Pass such ids as text or as a BigInt.`,
		);
	const valid =
		typeof name === "string" ||
		typeof name === "bigint" ||
		Number.isFinite(name);
	return valid
		? String(name)
		: fail("invalid-option", "A node is named by a string or a number.");
}

export function toBytes(source: unknown): Uint8Array | undefined {
	try {
		if (ArrayBuffer.isView(source))
			return new Uint8Array(
				source.buffer,
				source.byteOffset,
				source.byteLength,
			);
		const isBuffer =
			Object.prototype.toString.call(source) === "[object ArrayBuffer]";
		return isBuffer ? new Uint8Array(source as ArrayBuffer) : undefined;
	} catch (cause) {
		return fail(
			"invalid-input",
			"The buffer is detached: its bytes were transferred elsewhere. Pass a copy.",
			cause,
		);
	}
}

/** The core's own limit, checked here so that an oversized file is never copied into it. */
const MOST_BYTES = 512 * 2 ** 20;

export function toContent(input: FileContent): string | Uint8Array {
	const content = typeof input === "string" ? input : toBytes(input);
	if (content === undefined) {
		fail(
			"invalid-input",
			"Pass a file's content as text or bytes (for a File, await file.arrayBuffer()). For arrays, use fromLinks.",
		);
	}
	if (content.length > MOST_BYTES) {
		fail(
			"limit-exceeded",
			"The input is larger than 512 MiB, the limit. Use a part of it.",
		);
	}
	return content;
}
