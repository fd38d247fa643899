/** LSDN's stages, each drawn from the evidence of a fit. */

import type { Decisions, Fit } from "linkcast";
import type { JSX } from "preact";
import { count, fixed, percent } from "../format.js";
import { Chart } from "./chart.js";
import { HIDDEN, INK, MUTED, STRUCTURE } from "./colours.js";
import { BarChart } from "./results.js";

export function Correlations({ fit }: { fit: Fit }): JSX.Element {
	const names = [...fit.features.map((feature) => feature.name), "link?"];
	const matrix = fit.selection?.correlations ?? [];
	const cells = matrix.flatMap((row, i) =>
		row.map((value, j) => ({ x: names[j], y: names[i], value })),
	);
	const few = names.length <= 9;
	return (
		<Chart
			title="Correlations"
			alternative={`Correlation of each feature with being a link: ${names
				.slice(0, -1)
				.map((name, at) => `${name} ${matrix.at(-1)?.[at]?.toFixed(2)}`)
				.join(", ")}.`}
			inputs={[fit]}
			draw={(Plot, width) => ({
				height: Math.min(width, few ? 320 : 520),
				marginLeft: few ? 74 : 104,
				marginBottom: few ? 62 : 92,
				marginTop: 4,
				style: { fontSize: few ? "12px" : "9px" },
				x: { domain: names, tickRotate: few ? -40 : -90, label: "Feature" },
				y: { domain: names, label: "Feature" },
				opacity: { type: "identity" },
				marks: [
					Plot.cell(cells, {
						x: "x",
						y: "y",
						fill: STRUCTURE,
						fillOpacity: (cell) => 0.03 + 0.5 * Math.abs(cell.value),
					}),
					few
						? Plot.text(cells, {
								x: "x",
								y: "y",
								text: (cell) => cell.value.toFixed(2).replace("0.", "."),
								fill: INK,
								fontSize: 11,
							})
						: null,
				],
			})}
		/>
	);
}

export function Merits({ fit }: { fit: Fit }): JSX.Element {
	const bars = (fit.selection?.merits ?? [])
		.slice(0, 6)
		.map(({ features, merit }, at) => ({
			label: features.join(" + "),
			value: merit,
			colour: at ? MUTED : STRUCTURE,
		}));
	return (
		<BarChart title="The best sets of features" axis="Merit" bars={bars} />
	);
}

export function ClassBalance({ fit: { classes } }: { fit: Fit }): JSX.Element {
	const bars = (["before", "after"] as const).flatMap((stage) => [
		{
			label: `Links ${stage} balancing`,
			value: classes?.[stage].positives ?? 0,
			colour: HIDDEN,
		},
		{
			label: `Non-links ${stage} balancing`,
			value: classes?.[stage].negatives ?? 0,
			colour: MUTED,
		},
	]);
	return (
		<BarChart
			title="Class balance"
			axis="Training rows"
			bars={bars}
			shown={count}
		/>
	);
}

export function Loss({ fit: { loss } }: { fit: Fit }): JSX.Element {
	return (
		<Chart
			title="Training loss"
			alternative={`The loss goes from ${fixed(loss[0] ?? 0)} to ${fixed(loss.at(-1) ?? 0)} in ${loss.length} passes.`}
			inputs={[loss]}
			draw={(Plot) => ({
				height: 200,
				x: { label: "Pass", ticks: 5 },
				y: { label: "Loss", grid: true, nice: true, ticks: 4 },
				marks: [
					Plot.lineY(loss, {
						x: (_, at) => at + 1,
						stroke: INK,
						strokeWidth: 2,
					}),
				],
			})}
		/>
	);
}

export function Confusion({
	title,
	decisions: { confusion, precision, recall, accuracy },
}: {
	title: string;
	decisions: Decisions;
}): JSX.Element {
	return (
		<div>
			<table class="confusion">
				<caption>{title}</caption>
				<thead>
					<tr>
						<td />
						<th scope="col">Called a link</th>
						<th scope="col">Called no link</th>
					</tr>
				</thead>
				<tbody>
					<tr>
						<th scope="row">Hidden link</th>
						<td class="right">{count(confusion.truePositives)}</td>
						<td>{count(confusion.falseNegatives)}</td>
					</tr>
					<tr>
						<th scope="row">Non-link</th>
						<td>{count(confusion.falsePositives)}</td>
						<td class="right">{count(confusion.trueNegatives)}</td>
					</tr>
				</tbody>
			</table>
			<p class="muted">
				Precision {percent(precision)}, recall {percent(recall)}, accuracy{" "}
				{percent(accuracy)}.
			</p>
		</div>
	);
}
