/** Charts of evaluations, shared by the workbench and the lessons. */

import type { MethodResult } from "linkcast";
import type { JSX } from "preact";
import { fixed } from "../format.js";
import { Chart } from "./chart.js";
import { INK, MUTED, type Series, TIMING } from "./colours.js";

export function CurveCharts({
	results,
	legend,
}: {
	results: MethodResult[];
	legend: Series[];
}): JSX.Element {
	const told = (metric: "auc" | "averagePrecision"): string =>
		results
			.map((result, at) => `${legend[at]?.label} ${fixed(result[metric])}`)
			.join(", ");
	const style = (at: number): object => ({
		stroke: legend[at]?.colour,
		strokeDasharray: legend[at]?.dash,
		strokeWidth: 2,
	});
	return (
		<div class="columns">
			<Chart
				title="ROC curve"
				alternative={`ROC curves. The areas under them: ${told("auc")}.`}
				legend={legend}
				inputs={results}
				draw={(Plot) => ({
					height: 300,
					x: {
						label: "Share of non-links ranked above",
						domain: [0, 1],
						ticks: 5,
					},
					y: {
						label: "Share of hidden links found",
						domain: [0, 1],
						grid: true,
						ticks: 5,
					},
					marks: results.map((result, at) =>
						Plot.line(result.curves?.roc ?? [], style(at)),
					),
				})}
			/>
			<Chart
				title="Precision and recall"
				alternative={`Precision-recall curves. The areas under them: ${told("averagePrecision")}.`}
				legend={legend}
				inputs={results}
				draw={(Plot) => ({
					height: 300,
					x: {
						label: "Recall: share of hidden links found",
						domain: [0, 1],
						ticks: 5,
					},
					y: {
						label: "Precision: share of guesses that are right",
						domain: [0, 1],
						grid: true,
						ticks: 5,
					},
					marks: results.map(({ curves }, at) => {
						const points = curves?.precisionRecall ?? [];
						return Plot.line([[0, points[0]?.[1]], ...points], {
							...style(at),
							curve: "step-before",
						});
					}),
				})}
			/>
		</div>
	);
}

export const alphaOf = ({ method }: MethodResult): number =>
	typeof method === "object" && "alpha" in method ? (method.alpha ?? 0) : 0;
export const bestOf = (results: MethodResult[]): MethodResult =>
	results.reduce((best, next) => (next.auc > best.auc ? next : best));

export function AlphaChart({
	sweep,
	chosen,
}: {
	sweep: MethodResult[];
	chosen: MethodResult | undefined;
}): JSX.Element {
	const best = bestOf(sweep);
	const point = chosen ? [chosen] : [];
	return (
		<Chart
			title="AUC across the blend"
			alternative={`AUC against alpha. It is highest, ${fixed(best.auc)}, at alpha ${alphaOf(best)}.`}
			inputs={[sweep, chosen]}
			draw={(Plot) => ({
				x: {
					label: "α: 0 is structure alone, 1 is timing alone",
					domain: [0, 1],
					ticks: 5,
					inset: 8,
				},
				y: { label: "AUC", grid: true, nice: true, ticks: 5 },
				marks: [
					Plot.ruleX(point, {
						x: alphaOf,
						stroke: MUTED,
						strokeDasharray: "3 3",
					}),
					Plot.line(sweep, {
						x: alphaOf,
						y: "auc",
						stroke: TIMING,
						strokeWidth: 2,
						marker: "dot",
					}),
					Plot.dot(point, { x: alphaOf, y: "auc", fill: INK, r: 6 }),
				],
			})}
		/>
	);
}

export interface Bar {
	label: string;
	value: number;
	colour: string;
}

/** Bars with their labels above them, so that long labels fit a phone. */
export function BarChart({
	title,
	axis,
	bars,
	legend,
	domain,
	shown = fixed,
}: {
	title: string;
	axis: string;
	bars: Bar[];
	legend?: Series[];
	domain?: number[];
	shown?: (value: number) => string;
}): JSX.Element {
	const text = (bar: Bar): string => `${bar.label}: ${shown(bar.value)}`;
	return (
		<Chart
			title={title}
			alternative={`${axis}. ${bars.map(text).join("; ")}.`}
			{...(legend ? { legend } : {})}
			inputs={[JSON.stringify(bars)]}
			draw={(Plot, width) => {
				// In ems. Every bar gets room for as many lines as the longest label needs.
				const lineWidth = (width - 50) / 13.5;
				const extra =
					13 *
					Math.max(
						0,
						...bars.map((bar) => Math.floor(text(bar).length / 2 / lineWidth)),
					);
				return {
					height: (36 + extra) * bars.length + 50,
					marginLeft: 18,
					marginRight: 28,
					marginTop: 6,
					x: {
						label: axis,
						ticks: 4,
						nice: true,
						zero: true,
						...(domain ? { domain } : {}),
					},
					y: { axis: null, type: "band", padding: 0 },
					color: { type: "identity" },
					marks: [
						Plot.barX(bars, {
							x: "value",
							y: (_, at) => at,
							fill: "colour",
							insetTop: 19 + extra,
							insetBottom: 6,
						}),
						Plot.text(bars, {
							y: (_, at) => at,
							text,
							lineWidth,
							frameAnchor: "left",
							lineAnchor: "bottom",
							dy: extra / 2 - 3,
						}),
					],
				};
			}}
		/>
	);
}
