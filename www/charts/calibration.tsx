import type { MethodResult } from "linkcast";
import type { JSX } from "preact";
import { percent } from "../format.js";
import { Chart } from "./chart.js";
import { MUTED, type Series } from "./colours.js";

/** Promised chances against how often they came true, for the methods whose scores are chances. */
export function CalibrationChart({
	results,
	legend,
}: {
	results: MethodResult[];
	legend: Series[];
}): JSX.Element {
	const lines = results.flatMap(({ calibration }, at) => {
		const style = legend[at];
		return calibration?.length && style ? [{ bins: calibration, style }] : [];
	});
	if (lines.length === 0)
		return (
			<p class="muted">
				Only a method whose scores are chances, such as Auto, has this plot, and
				not against hard negatives.
			</p>
		);
	const told = lines.map(({ bins, style }) => {
		const top = bins.reduce((most, bin) =>
			bin.score > most.score ? bin : most,
		);
		return `Of the pairs to which ${style.label} gave about ${percent(top.score)}, its highest band, ${percent(top.rate)} were hidden links.`;
	});
	const largest = Math.max(
		...lines.flatMap(({ bins }) =>
			bins.flatMap(({ score, rate }) => [score, rate]),
		),
	);
	// Most pairs have tiny chances, which a square-root scale spreads out.
	const scale = {
		type: "sqrt",
		domain: [0, largest],
		tickFormat: percent,
		ticks: 5,
	} as const;
	return (
		<>
			<p>{told.join(" ")}</p>
			<p class="muted">
				{results.find((result) => result.fit?.assumption)?.fit?.assumption} A
				test that hides less than that falls below the line, and one that hides
				more lies above it.
			</p>
			<Chart
				title="Do the chances come true?"
				alternative={told.join(" ")}
				legend={[
					...lines.map(({ style }) => style),
					{ label: "Exactly as promised", colour: MUTED, dash: "3 3" },
				]}
				inputs={results}
				draw={(Plot) => ({
					height: 320,
					x: { ...scale, label: "Chance given" },
					y: { ...scale, label: "Share that were hidden links", grid: true },
					marks: [
						Plot.line(
							[
								[0, 0],
								[largest, largest],
							],
							{ stroke: MUTED, strokeDasharray: "3 3" },
						),
						lines.map(({ bins, style }) =>
							Plot.line(bins, {
								x: "score",
								y: "rate",
								stroke: style.colour,
								strokeDasharray: style.dash,
								strokeWidth: 2,
								marker: "dot",
							}),
						),
					],
				})}
			/>
		</>
	);
}
