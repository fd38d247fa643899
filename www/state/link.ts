/** Settings, and the link that carries them. */

import type { Method, ReadOptions } from "linkcast";

export const VIEWS = ["data", "compare", "predict", "explain"] as const;
export const PANELS = [
	"curves",
	"calibration",
	"alpha",
	"lsdn",
	"auto",
] as const;

export interface Settings {
	view: (typeof VIEWS)[number] | "lessons";
	lesson: string;
	/** What the reader has changed in the lesson. */
	play: Record<string, string | number | boolean>;
	/** Only the lesson, for embedding. */
	bare: boolean;
	/** A sample's id, or "own". */
	sample: string;
	/** Which of the user's files is meant by "own". */
	file: string;
	generator: Record<string, number>;
	read: ReadOptions;
	/** Missing links, future links ("next"), or the next event. */
	question: "missing" | "next" | "event";
	seed: number;
	/** The share of links hidden at random, and of events hidden after the cut. */
	hidden: number;
	future: number;
	repeats: number;
	candidates: "unlinked" | "two-hop" | "all";
	/** How many rolling cuts a forecast is tested at. */
	cuts: number;
	hardNegatives: boolean;
	perNode: boolean;
	knownActivity: boolean;
	/** Empty means those that suit the network. */
	methods: Method[];
	panel: (typeof PANELS)[number];
	index: string;
	alpha: number;
	method: Method;
	top: number;
	check: boolean;
	node: string;
	side: "source" | "target";
	among: string[];
	exclude: string[];
	/** Links to suppose, for "what if". */
	added: [string, string][];
	/** The attribute that colours the map. */
	colour: string;
	/** The place in the replay. */
	step: number;
	pair: string[];
	explainer: Method;
}

/**
 * A link leaves out whatever has its default, so these values are part of version 1 of the link
 * format. To change one, raise the version and keep these for reading old links.
 */
export const DEFAULTS: Settings = {
	view: "predict",
	lesson: "",
	play: {},
	bare: false,
	sample: "flights",
	file: "",
	generator: {},
	read: {},
	question: "missing",
	seed: 42,
	hidden: 0.1,
	future: 0.2,
	repeats: 3,
	candidates: "unlinked",
	cuts: 1,
	hardNegatives: false,
	perNode: false,
	knownActivity: false,
	methods: [],
	panel: "curves",
	index: "ra",
	alpha: 0.5,
	method: "auto",
	top: 20,
	check: false,
	node: "",
	side: "source",
	among: [],
	exclude: [],
	added: [],
	colour: "",
	step: 0,
	pair: [],
	explainer: "auto",
};
const VERSION = "1";

/** With a user's own file these would give away names or columns, so they stay out of the link. */
const PRIVATE: (keyof Settings)[] = [
	"file",
	"node",
	"pair",
	"read",
	"among",
	"exclude",
	"added",
	"colour",
];

const isRecord = (value: unknown): value is Record<string, unknown> =>
	typeof value === "object" && value !== null && !Array.isArray(value);
const isMethod = (value: unknown): boolean =>
	typeof value === "string" ||
	(isRecord(value) && typeof value.id === "string");
const isNames = (value: unknown): value is string[] =>
	Array.isArray(value) && value.every((name) => typeof name === "string");
const among =
	(...choices: readonly string[]) =>
	(value: unknown) =>
		choices.includes(value as string);
const within = (low: number, high: number) => (value: unknown) =>
	typeof value === "number" && value >= low && value <= high;

/** What a value must be, where having its default's type is not enough. */
const CHECKS: Partial<Record<keyof Settings, (value: unknown) => boolean>> = {
	view: among(...VIEWS, "lessons"),
	question: among("missing", "next", "event"),
	play: isRecord,
	cuts: within(1, 20),
	step: (value) => Number.isInteger(value) && (value as number) >= 0,
	among: isNames,
	exclude: isNames,
	added: (value) =>
		Array.isArray(value) &&
		value.every((pair) => isNames(pair) && pair.length === 2),
	candidates: among("unlinked", "two-hop", "all"),
	panel: among(...PANELS),
	side: among("source", "target"),
	top: within(1, 1000),
	repeats: within(1, 100),
	alpha: within(0, 1),
	read: isRecord,
	generator: (value) =>
		isRecord(value) && Object.values(value).every(Number.isFinite),
	method: isMethod,
	explainer: isMethod,
	methods: (value) =>
		Array.isArray(value) && value.length <= 50 && value.every(isMethod),
	pair: isNames,
};

export function toLink(settings: Settings): string {
	const parameters = new URLSearchParams({ v: VERSION });
	for (const [key, value] of Object.entries(settings) as [
		keyof Settings,
		unknown,
	][]) {
		const isDefault = JSON.stringify(value) === JSON.stringify(DEFAULTS[key]);
		if (isDefault || (settings.sample === "own" && PRIVATE.includes(key)))
			continue;
		parameters.set(
			key,
			typeof value === "string" ? value : JSON.stringify(value),
		);
	}
	return `#${parameters}`;
}

function parse(key: keyof Settings, text: string): unknown {
	const isText =
		typeof DEFAULTS[key] === "string" &&
		!(CHECKS[key] === isMethod && text.startsWith("{"));
	try {
		return isText ? text : JSON.parse(text);
	} catch {
		return undefined;
	}
}

/** The settings in a link, and a warning if some could not be used. */
export function fromLink(hash: string): {
	settings: Settings;
	warning?: string;
} {
	const parameters = new URLSearchParams(hash.replace(/^#/, ""));
	if ((parameters.get("v") ?? VERSION) !== VERSION) {
		return {
			settings: DEFAULTS,
			warning:
				"This link was made by a newer Linkcast, so the defaults are shown. Open it on the site it came from.",
		};
	}
	const settings = { ...DEFAULTS };
	const broken: string[] = [];
	for (const key of Object.keys(DEFAULTS) as (keyof Settings)[]) {
		const text = parameters.get(key);
		if (text === null) continue;
		const value = parse(key, text);
		if (CHECKS[key]?.(value) ?? typeof value === typeof DEFAULTS[key])
			Object.assign(settings, { [key]: value });
		else broken.push(key);
	}
	return broken.length
		? {
				settings,
				warning: `Part of this link is damaged, so defaults are used for: ${broken.join(", ")}.`,
			}
		: { settings };
}
