import type { ActivityVectors } from "linkcast";
import type { JSX } from "preact";
import { fixed } from "../format.js";
import { spread } from "../graph/layout.js";
import { Chart } from "./chart.js";
import { MUTED, TIMING } from "./colours.js";

/** Two nodes' activity, one above the axis and one below, with the layers they share picked out. */
export function ActivityStrips({
	names,
	activity,
	axis = "Time layer",
}: {
	axis?: string;
	names: [string, string];
	activity: ActivityVectors;
}): JSX.Element {
	const { layers, source, target, layerCount, cosine } = activity;
	const all = layers.map((layer, at) => ({
		layer,
		up: source[at] ?? 0,
		down: -(target[at] ?? 0),
	}));
	const shared = all.filter(({ up, down }) => up && down);
	const tallest = all.reduce(
		(most, { up, down }) => Math.max(most, up, -down),
		1,
	);
	return (
		<Chart
			title="When each was active"
			alternative={`${names.join(" and ")} are both active in ${shared.length} of ${layerCount} time layers. Their synchrony is ${fixed(cosine)}.`}
			legend={[
				{ label: "Both active", colour: TIMING },
				{ label: "Only one", colour: MUTED },
			]}
			inputs={[activity]}
			draw={(Plot, width) => {
				const strokeWidth = Math.min(
					Math.max((0.7 * (width - 60)) / layerCount, 1),
					28,
				);
				const strip = (rows: typeof all, style: object) => {
					// Thousands of layers share a pixel, so a long strip is thinned.
					const drawn = spread(rows, 3000);
					return Plot.ruleX(drawn, {
						x: "layer",
						y1: "up",
						y2: "down",
						strokeWidth,
						...style,
					});
				};
				return {
					height: 220,
					x: {
						label: axis,
						domain: [0.5, layerCount + 0.5],
						ticks: Math.floor(width / 90) + 1,
						tickSize: 0,
						// A tick between two layers gets no label.
						tickFormat: (layer: number) =>
							Number.isInteger(layer) ? String(layer) : "",
					},
					y: {
						label: "Partners",
						domain: [-tallest * 1.35, tallest * 1.35],
						ticks: Math.min(2 * tallest, 5),
						tickFormat: (value: number) =>
							Number.isInteger(value) ? String(Math.abs(value)) : "",
					},
					marks: [
						strip(all, {
							stroke: MUTED,
							strokeOpacity: layers.length > 300 ? 0.2 : 0.5,
						}),
						strip(shared, {
							stroke: TIMING,
							strokeWidth: Math.max(strokeWidth, shared.length < 40 ? 4 : 1),
						}),
						Plot.ruleY([0]),
						Plot.text([names[0]], {
							frameAnchor: "top-left",
							dx: 6,
							fontWeight: 600,
						}),
						Plot.text([names[1]], {
							frameAnchor: "bottom-left",
							dx: 6,
							dy: -3,
							fontWeight: 600,
						}),
					],
				};
			}}
		/>
	);
}
