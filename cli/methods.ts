/** Methods as flags: `--method id:name=value,…`, checked against the catalogue, and `--model FILE`. */

import type {
	Method,
	MethodInfo,
	Model,
	Parameter,
	Pool,
	Seed,
} from "linkcast";
import { type Flag, type Flags, Misuse, toNumber } from "./flags.js";
import { bytesOf } from "./reading.js";

export const TYPE: Flag = {
	name: "type",
	value: "TYPE",
	help: "The type of link to ask about. Default: the goal, or any",
};
export const SEED: Flag = {
	name: "seed",
	value: "N|random",
	help: "The default is fixed",
};

export const METHOD_FLAGS: Flag[] = [
	{ name: "method", value: "ID[:NAME=VALUE,…]", help: "See linkcast methods" },
	{
		name: "model",
		value: "FILE",
		help: "A model from linkcast fit, in place of a method",
	},
	TYPE,
	SEED,
];

export async function catalogue(pool: Pool): Promise<MethodInfo[]> {
	const all = [
		...(await pool.listMethods()),
		...(await pool.listMethods({ question: "next" })),
	];
	return [...new Map(all.map((method) => [method.id, method])).values()];
}

export function valuesOf({ accepts }: Parameter): string {
	if (accepts.type === "boolean") return "true|false";
	if (accepts.type === "groups") return "a JSON file of { node: group }";
	if (accepts.type === "choice") return accepts.choices.join("|");
	if (accepts.type === "layer")
		return ["a width", ...accepts.choices].join("|");
	return `${accepts.min} to ${accepts.max}`;
}

async function jsonOf<T>(path: string): Promise<T> {
	const text = new TextDecoder().decode(await bytesOf(path));
	try {
		return JSON.parse(text);
	} catch {
		throw new Error(`${path} is not JSON, or is cut short.`);
	}
}

/** The core refuses a name or a value that does not suit, and says what would. */
function parameterValue(
	parameter: Parameter | undefined,
	text: string,
): unknown {
	const type = parameter?.accepts.type;
	if (type === "groups") return jsonOf(text);
	if (type === "boolean" && /^(true|false)$/.test(text)) return text === "true";
	const isNumber =
		type === "number" ||
		type === "integer" ||
		(type === "layer" && /^[\d.]/.test(text));
	return isNumber ? toNumber(text, `Parameter ${parameter?.name}`) : text;
}

export async function toMethod(pool: Pool, text: string): Promise<Method> {
	const [id = "", ...rest] = text.split(":");
	if (rest.length === 0) return id as Method;
	const info = (await catalogue(pool)).find((method) => method.id === id);
	const entries: [string, unknown][] = [["id", id]];
	for (const setting of rest.join(":").split(",")) {
		const [, name = "", value] = /^([^=]*)=(.*)$/.exec(setting) ?? [];
		if (value === undefined)
			throw new Misuse(
				`A method's parameters are written as in lstv:index=cn,alpha=0.8, not "${text}".`,
			);
		entries.push([
			name,
			await parameterValue(
				info?.parameters.find((parameter) => parameter.name === name),
				value,
			),
		]);
	}
	return Object.fromEntries(entries) as unknown as Method;
}

/** The file may also hold all that `fit --json` printed. */
export async function toModel(path: string): Promise<Model> {
	const stored = await jsonOf<Model | null>(path);
	return (stored?.model ?? stored ?? {}) as Model;
}

export function seedOf(flags: Flags): Seed | undefined {
	return flags.numberOrText<"random">("seed");
}

/** The options that `METHOD_FLAGS` stand for. */
export async function scoring(
	pool: Pool,
	flags: Flags,
): Promise<{ method?: Method; model?: Model; type?: string; seed?: Seed }> {
	const [method, model] = [flags.text("method"), flags.text("model")];
	return {
		method: method === undefined ? undefined : await toMethod(pool, method),
		model: model === undefined ? undefined : await toModel(model),
		type: flags.text("type"),
		seed: seedOf(flags),
	};
}
