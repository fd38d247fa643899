/** Colours for the nodes of the map, from one column of their attributes. */

import type { AttributeSummary } from "linkcast";
import type { Series } from "../../charts/colours.js";
import { brief } from "../../format.js";

/** From Okabe and Ito's and Tol's palettes, without the orange that marks predictions. */
const CATEGORIES = [
	"#0072b2",
	"#009e73",
	"#cc79a7",
	"#56b4e9",
	"#c9b400",
	"#882255",
	"#7b68ee",
	"#8c6d31",
];
/** From viridis, low to high. */
const RAMP = ["#7b4fa3", "#3e6fae", "#21a3a0", "#6cc24a", "#d4c400"];
const OTHER = "var(--node)";

type Value = string | number | null;

export interface Colouring {
	/** By node. */
	colours: string[];
	legend: Series[];
}

export const canColour = ({ kind }: AttributeSummary): boolean =>
	kind === "category" || kind === "number";

/** The commonest values get a colour each. */
function byCategory(values: Value[]): Colouring {
	const counts = new Map<Value, number>();
	for (const value of values)
		if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
	const commonest = [...counts]
		.sort((a, b) => b[1] - a[1])
		.slice(0, CATEGORIES.length);
	const colourOf = new Map(
		commonest.map(([value], at) => [value, CATEGORIES[at] ?? OTHER]),
	);
	return {
		colours: values.map((value) => colourOf.get(value) ?? OTHER),
		legend: [...colourOf].map(([value, colour]) => ({
			label: String(value),
			colour,
		})),
	};
}

/** Bands that hold about as many nodes each. */
function byNumber(values: Value[], sorted: number[]): Colouring {
	const starts = [
		...new Set(
			RAMP.map(
				(_, band) =>
					sorted[Math.floor((band * sorted.length) / RAMP.length)] ?? 0,
			),
		),
	];
	const colourOf = (value: Value): string =>
		(typeof value === "number" &&
			RAMP[starts.findLastIndex((start) => start <= value)]) ||
		OTHER;
	return {
		colours: values.map(colourOf),
		legend: starts.map((start) => ({
			label: `from ${brief(start)}`,
			colour: colourOf(start),
		})),
	};
}

export function colouring(values: Value[]): Colouring {
	const numbers = values
		.filter((value) => typeof value === "number")
		.sort((a, b) => a - b);
	const { colours, legend } =
		new Set(numbers).size > CATEGORIES.length
			? byNumber(values, numbers)
			: byCategory(values);
	const rest = colours.includes(OTHER)
		? [{ label: "other or unknown", colour: OTHER }]
		: [];
	return { colours, legend: [...legend, ...rest] };
}
