/** Calls to the core as plain data, so that one can run here or be posted to a worker. */

import { isArrowTable, recordsOf } from "./arrow.js";
import { checkOptions, toContent, toJson } from "./encode.js";
import { fail } from "./errors.js";
import type { Handle } from "./generated/linkcast.js";
import type { Contest, ReadOptions } from "./generated/types.js";
import { linksToJson } from "./links.js";
import { packLinks } from "./packed.js";
import type { FileContent, Progress } from "./types.js";

export interface Request<Operation extends string = string> {
	operation: Operation;
	inputs: (
		| string
		| number
		| Uint8Array
		| Uint8Array[]
		| Float32Array
		| Float64Array
		| undefined
	)[];
	/** Whether it changes the network. */
	changes?: boolean;
	/** Turns what the core gives into the result. It runs on the caller's thread. */
	finish?: (outcome: unknown) => unknown;
	onProgress?: ((progress: Progress) => void) | undefined;
	signal?: AbortSignal | undefined;
}

/** What the core decides about a job before its parts run. */
export interface Plan {
	seed: number;
	parts: number;
	/** Whether the parts are slices of one loop, cut only because workers were idle. */
	isSliced: boolean;
}

export type NetworkRequest = Request<Exclude<keyof Handle & string, "free">>;
export type ReadRequest = Request<
	"read" | "readText" | "fromLinks" | "fromPacked"
>;

export interface AnyControls {
	onProgress?: ((progress: Progress) => void) | undefined;
	signal?: AbortSignal | undefined;
}

/** The core knows a model that it has seen by its text, and then does not parse it again. */
function withModelAsText(options: object): object {
	const { model } = options as { model?: unknown };
	return typeof model === "object" && model !== null
		? { ...options, model: JSON.stringify(model) }
		: options;
}

export function compareRequest(contest: Contest): Request {
	return { operation: "compare", inputs: [toJson(contest, "The results")] };
}

/** A request whose last input is `options`, less the controls that stay on this side. */
export function request<Operation extends string>(
	operation: Operation,
	options: object | undefined,
	...inputs: Request["inputs"]
): Request<Operation> {
	const { onProgress, signal, ...rest } = checkOptions<AnyControls>(options);
	if (onProgress !== undefined && typeof onProgress !== "function") {
		fail("invalid-option", "Option onProgress must be a function.");
	}
	if (signal !== undefined && typeof signal?.addEventListener !== "function") {
		fail("invalid-option", "Option signal must be an AbortSignal.");
	}
	return {
		operation,
		inputs: [...inputs, toJson(withModelAsText(rest), "The options")],
		onProgress,
		signal,
	};
}

/** The core has a call for bytes, and one for text. */
export function fileRequest<Operation extends "read" | "inspect">(
	operation: Operation,
	input: FileContent,
	options?: ReadOptions,
): Request<Operation | `${Operation}Text`> {
	const content = toContent(input);
	return request(
		typeof content === "string" ? (`${operation}Text` as const) : operation,
		options,
		content,
	);
}

export function linksRequest(
	given: unknown,
	options?: ReadOptions,
): ReadRequest {
	const links = isArrowTable(given) ? recordsOf(given) : given;
	const packed = packLinks(links);
	return packed
		? request("fromPacked", options, ...packed)
		: request("fromLinks", options, linksToJson(links));
}

/** A request for a list, which gets its notes as a property that loops and JSON do not see. */
export function listRequest<Operation extends string>(
	operation: Operation,
	options: object | undefined,
	...inputs: Request["inputs"]
): Request<Operation> {
	function finish(outcome: unknown): unknown {
		const [rows, notes] = outcome as [unknown[], unknown[]];
		return Object.defineProperty(rows, "notes", { value: notes });
	}
	return { ...request(operation, options, ...inputs), finish };
}

/** The result of a request, from what the core gave. */
export function finished<T>({ finish }: Request, outcome: unknown): T {
	return (finish ? finish(outcome) : outcome) as T;
}
