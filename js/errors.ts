import type { Choice, ErrorCode } from "./generated/types.js";

/** The core's codes, and those of the package around it. */
export type LinkcastErrorCode =
	| ErrorCode
	| "not-initialised"
	| "init-failed"
	| "disposed"
	| "busy"
	| "worker-failed"
	| "internal";

/** An error as it crosses from the core or from a worker. */
export interface Failure {
	code: LinkcastErrorCode;
	message: string;
	line?: number | null | undefined;
	choices?: Choice[] | undefined;
}

/** Every error that Linkcast raises. `code` is stable; the message names the cause and the way out. */
export class LinkcastError extends Error {
	override readonly name = "LinkcastError";
	readonly code: LinkcastErrorCode;
	/** The line of the file at fault, from 1. */
	readonly line: number | undefined;

	/** For `ambiguous-input`: the ways to read it, likeliest first. Merge one's `options` into the call. */
	readonly choices: Choice[] | undefined;

	constructor({ code, message, line, choices }: Failure, cause?: unknown) {
		super(message, cause === undefined ? undefined : { cause });
		this.code = code;
		this.line = line ?? undefined;
		this.choices = choices;
	}
}

export function fail(
	code: LinkcastErrorCode,
	message: string,
	cause?: unknown,
): never {
	throw new LinkcastError({ code, message }, cause);
}
