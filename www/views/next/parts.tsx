/** What the views of the next event share. */

import type {
	EvaluateNextOptions,
	NextReport,
	NextResult,
	PooledNetwork,
	Prediction,
	Summary,
	TimeSpan,
} from "linkcast";
import type { JSX } from "preact";
import { Chart } from "../../charts/chart.js";
import { MUTED, series } from "../../charts/colours.js";
import { asDate, fixed, percent } from "../../format.js";
import { ReasonList } from "../../parts/reasons.js";
import { type Job, useJob } from "../../state/engine.js";
import { nameOf } from "../../state/protocol.js";

/** A timed network, and a key that tells it from others. */
export interface Stream {
	key: string;
	network: PooledNetwork;
	summary: Summary;
}

export function useNextReport(
	{ key, network }: Stream,
	options: EvaluateNextOptions,
): Job<NextReport> {
	return useJob(["next report", key, options], (controls) =>
		network.evaluateNext({
			...options,
			curves: true,
			models: true,
			...controls,
		}),
	);
}

/** `actual` is the destination that was in fact chosen. Only a list with `chances` shows its scores. */
export function Destinations({
	title,
	list,
	chances,
	actual,
}: {
	title: string;
	list: Prediction[];
	chances: boolean;
	actual?: string;
}): JSX.Element {
	if (list.length === 0)
		return (
			<p class="muted">
				There is no destination to rank. A filter may have ruled them all out.
			</p>
		);
	return (
		<table class="ranked">
			<caption>{title}</caption>
			<tbody>
				{list.map(({ target, score, reasons }, at) => (
					<tr key={target} class={target === actual ? "actual" : undefined}>
						<td class="number muted place">{at + 1}</td>
						<th scope="row">
							<bdi>{target}</bdi>{" "}
							{target === actual && <span class="tag strong">✓ it was</span>}
							<ReasonList reasons={reasons} />
						</th>
						{chances && (
							<td class="number score" style={{ "--share": `${100 * score}%` }}>
								{percent(score)}
							</td>
						)}
					</tr>
				))}
			</tbody>
		</table>
	);
}

/** With `now`, the lines stop there. */
export function RunningChart({
	results,
	span,
	now = Infinity,
}: {
	results: NextResult[];
	span: TimeSpan;
	now?: number;
}): JSX.Element {
	const legend = series(results.map((result) => nameOf(result.method)));
	const place = ({ time }: { time: number }): number | Date =>
		asDate(time, span) ?? time;
	const finals = results.map(
		(result) => `${nameOf(result.method)} ${fixed(result.mrr)}`,
	);
	return (
		<Chart
			title="Running MRR"
			alternative={`The mean of 1 over the true destination's place, as events go by. It ends at: ${finals.join(", ")}.`}
			legend={legend}
			inputs={[results, now]}
			draw={(Plot) => ({
				height: 220,
				x: { label: "Time", ticks: 4 },
				y: {
					label: "MRR so far",
					grid: true,
					zero: true,
					nice: true,
					ticks: 4,
				},
				marks: [
					Plot.ruleX(Number.isFinite(now) ? [place({ time: now })] : [], {
						stroke: MUTED,
					}),
					results.map(({ running = [] }, at) => {
						const style = {
							x: place,
							y: "mrr",
							stroke: legend[at]?.colour,
							strokeDasharray: legend[at]?.dash,
							strokeWidth: 2,
						};
						return [
							Plot.line(running, { ...style, strokeOpacity: 0.2 }),
							Plot.line(
								running.filter(({ time }) => time <= now),
								style,
							),
						];
					}),
				],
			})}
		/>
	);
}
