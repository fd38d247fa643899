/** A method's formula with one pair's numbers in it, as TeX. */

import type { Explanation, Method, MethodInfo } from "linkcast";
import { brief } from "../../format.js";

/** More would not fit a phone. */
const MOST_TERMS = 3;

const COMMON = String.raw`\sum_{z \in \Gamma_x \cap \Gamma_y}`;
const STRENGTH = String.raw`s_z = \sum_w f_{zw}`;
/** Table 3 of the synchrony paper, where a link weighs f. */
const WEIGHTED: Record<string, string> = {
	cn: `${COMMON} (f_{xz} + f_{yz})`,
	jaccard: String.raw`\frac{${COMMON} (f_{xz} + f_{yz})}{s_x + s_y}, \quad ${STRENGTH}`,
	pa: String.raw`s_x \, s_y, \quad ${STRENGTH}`,
	aa: String.raw`${COMMON} \frac{f_{xz} + f_{yz}}{\ln(1 + s_z)}, \quad ${STRENGTH}`,
	ra: String.raw`${COMMON} \frac{f_{xz} + f_{yz}}{s_z}, \quad ${STRENGTH}`,
};

/** The index of a method that counts links by weight, and what the weight is. */
function weighting(
	method: Method,
): { index: string; weight: string } | undefined {
	const own: { id: string; index?: string; weighted?: boolean } =
		typeof method === "string" ? { id: method } : method;
	if (own.id === "lstd")
		return { index: own.index ?? "ra", weight: String.raw`f = \ln(i - 1 + c)` };
	if (own.weighted && own.id in WEIGHTED)
		return { index: own.id, weight: String.raw`f = \text{weight}` };
	return undefined;
}

/** The formula of a method as it is set up. */
export function formulaOf(info: MethodInfo, method: Method): string {
	const weighted = weighting(method);
	return weighted
		? String.raw`${WEIGHTED[weighted.index]}, \quad ${weighted.weight}`
		: info.formula;
}

const number = (value: number): string =>
	brief(value).replace(/e(.+)/, "\\times 10^{$1}");

function sum(terms: string[], rest: number[] = []): string {
	const others = rest.length
		? [
				`\\underbrace{${number(rest.reduce((a, b) => a + b))}}_{${rest.length} \\text{ more}}`,
			]
		: [];
	return [...terms, ...others].join(" + ").replaceAll("+ -", "- ") || "0";
}

function filledIn(
	{ id, formula }: MethodInfo,
	why: Explanation,
	weighted: boolean,
): string {
	const {
		blend,
		activity,
		commonNeighbours,
		sourceDegree: kx,
		targetDegree: ky,
		terms,
	} = why;
	if (blend) {
		const half = (
			share: number,
			{ value, maximum }: typeof blend.index,
		): string =>
			`${number(share)} \\cdot \\frac{${number(value)}}{${number(maximum)}}`;
		return `${half(blend.alpha, blend.synchrony)} + ${half(Number((1 - blend.alpha).toFixed(9)), blend.index)}`;
	}
	if (activity) {
		const dot = (a: number[], b: number[]): number =>
			a.reduce((total, value, at) => total + value * (b[at] ?? 0), 0);
		const { source, target } = activity;
		return `\\frac{${dot(source, target)}}{\\sqrt{${dot(source, source)}} \\cdot \\sqrt{${dot(target, target)}}}`;
	}
	const common = commonNeighbours.length;
	if (!weighted && (id === "ra" || id === "aa")) {
		const largest = commonNeighbours.toSorted((a, b) => b.term - a.term);
		const shown = largest
			.slice(0, MOST_TERMS)
			.map(({ degree }) => `\\frac{1}{${id === "aa" ? "\\ln " : ""}${degree}}`);
		return sum(
			shown,
			largest.slice(MOST_TERMS).map(({ term }) => term),
		);
	}
	// A formula made only of degrees and the common-neighbour count takes the numbers directly.
	const substituted = formula
		.replaceAll(String.raw`k_x \, k_y`, String.raw`k_x \cdot k_y`)
		.replaceAll(String.raw`2 \, |`, String.raw`2 \cdot |`)
		.replaceAll(String.raw`|\Gamma_x \cap \Gamma_y|`, String(common))
		.replaceAll(
			String.raw`\frac{${common}}{|\Gamma_x \cup \Gamma_y|}`,
			String.raw`\frac{${common}}{${kx + ky - common}}`,
		)
		.replaceAll("k_x", String(kx))
		.replaceAll("k_y", String(ky));
	if (!weighted && substituted !== formula && !/_|Gamma/.test(substituted))
		return substituted;
	const values = terms.map((term) => term.value);
	return sum(values.slice(0, MOST_TERMS).map(number), values.slice(MOST_TERMS));
}

export function worked(
	info: MethodInfo,
	why: Explanation,
	method: Method,
): string {
	const weighted = weighting(method) !== undefined;
	const [steps, result] = [filledIn(info, why, weighted), number(why.score)];
	return `\\text{score} = ${steps === result ? "" : `${steps} = `}\\mathbf{${result}}`;
}
