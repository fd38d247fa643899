/** Events over time with the draggable cut, and the node-by-time heat map. */

import type { ActivityProfile, TimeSpan } from "linkcast";
import type { JSX } from "preact";
import { Chart } from "../../charts/chart.js";
import { HIDDEN, INK, TIMING } from "../../charts/colours.js";
import { asDate, count, counted, moment, percent } from "../../format.js";
import { Slider } from "../../parts/controls.js";
import { Card, Outcome } from "../../parts/job.js";
import type { Dataset } from "../../state/dataset.js";
import { useJob } from "../../state/engine.js";
import { FUTURE_RANGE } from "../../state/protocol.js";
import { settings, slide } from "../../state/settings.js";

const BINS = 90;

/** Where the package cuts, which is always between two time stamps. */
interface Cut {
	/** The last time that is seen. */
	time: number;
	hidden: number;
}

function Charts({
	profile,
	span,
	cut: made,
	hasBinForEachStamp,
}: {
	profile: ActivityProfile;
	span: TimeSpan;
	cut: Cut | undefined;
	hasBinForEachStamp: boolean;
}): JSX.Element {
	const { future, question } = settings.value;
	const place = (time: number): number | Date => asDate(time, span) ?? time;
	const total = profile.events.reduce((a, b) => a + b);
	let left = total;
	const bins = profile.starts.map((start, at) => {
		const events = profile.events[at] ?? 0;
		left -= events;
		return {
			start,
			from: place(start),
			to: place(start + profile.width),
			events,
			fromHere: (left + events) / total,
		};
	});
	// A stamp's own bin starts at the stamp, so the cut is drawn where that bin ends.
	const drawnAt =
		(made?.time ?? span.last) + (hasBinForEachStamp ? profile.width : 0);
	const edge = place(drawnAt);
	const seen = bins.filter((bin) => bin.from < edge);
	const hidden = bins.filter((bin) => bin.to > edge);
	const told = made
		? `A forecast is tested on the ${counted(made.hidden, "event")} after ${moment(made.time, span)}, which are ${percent(made.hidden / total)} of all.`
		: "";
	const cut = (future: number): void =>
		slide({
			question: question === "missing" ? "next" : question,
			future: Math.min(Math.max(future, FUTURE_RANGE.min), FUTURE_RANGE.max),
		});
	const dragTo = (x: number): void => {
		const share =
			bins.find((bin) => (+bin.from + +bin.to) / 2 > x)?.fromHere ?? 0;
		cut(Math.ceil(1000 * share) / 1000);
	};
	const x = {
		label: "Time",
		domain: [bins[0]?.from, bins.at(-1)?.to],
		ticks: 5,
		...(typeof place(0) === "number"
			? { tickFormat: span.last < 1e4 ? "~f" : "~s" }
			: {}),
	};
	const cells = profile.nodes
		.flatMap(({ events }, row) =>
			bins.map((bin, at) => ({ ...bin, row, own: events[at] ?? 0 })),
		)
		.filter((cell) => cell.own);
	const most = Math.max(...cells.map((cell) => cell.own));
	return (
		<>
			<Chart
				title="Events over time"
				alternative={`${count(total)} events from ${moment(span.first, span)} to ${moment(span.last, span)}. ${told}`}
				legend={[
					{ label: "Seen by the methods", colour: TIMING },
					{
						label: "Hidden when testing a forecast (drag to move the cut)",
						colour: HIDDEN,
					},
				]}
				inputs={[profile, +edge]}
				onDrag={dragTo}
				draw={(Plot) => ({
					height: 200,
					marginLeft: 84,
					x,
					y: { label: "Events", grid: true, ticks: 4 },
					color: { type: "identity" },
					marks: [
						Plot.rectY(seen, {
							x1: "from",
							x2: (bin) => place(Math.min(bin.start + profile.width, drawnAt)),
							y1: 0,
							y2: "events",
							fill: TIMING,
							insetRight: 0.5,
						}),
						Plot.rectY(hidden, {
							x1: (bin) => place(Math.max(bin.start, drawnAt)),
							x2: "to",
							y1: 0,
							y2: "events",
							fill: HIDDEN,
							insetRight: 0.5,
						}),
						Plot.ruleX([edge], { stroke: INK, strokeWidth: 2 }),
						Plot.text([edge], {
							x: (from) => from,
							text: () => "◂ cut ▸",
							frameAnchor: "top",
							dy: -16,
							fontWeight: 600,
						}),
					],
				})}
			/>
			<Slider
				label="Share of the events to hide"
				{...FUTURE_RANGE}
				value={future}
				shown={percent(future)}
				onChange={cut}
			/>
			<p class="muted" role="status">
				{told}
			</p>
			<Chart
				title="Who is active when"
				alternative={`A heat map of the ${profile.nodes.length} best-linked nodes over time. The busiest cell has ${most} events.`}
				legend={[
					{
						label: `The stronger the colour, the more events (up to ${count(most)})`,
						colour: TIMING,
					},
				]}
				inputs={[profile]}
				draw={(Plot) => ({
					height: 14 * profile.nodes.length + 70,
					marginLeft: 84,
					x,
					y: {
						type: "band",
						domain: profile.nodes.map((_, row) => row),
						label: "Best-linked nodes",
						labelAnchor: "top",
						tickSize: 0,
						tickFormat: (row: number) =>
							profile.nodes[row]?.node.replace(/^(.{10}).{2,}$/su, "$1…"),
					},
					opacity: { type: "sqrt", domain: [0, most] },
					marks: [
						Plot.barX(cells, {
							x1: "from",
							x2: "to",
							y: "row",
							fill: TIMING,
							fillOpacity: "own",
						}),
					],
				})}
			/>
		</>
	);
}

export function Activity({
	data,
	span,
}: {
	data: Dataset;
	span: TimeSpan;
}): JSX.Element {
	const job = useJob(["activity", data.key], (controls) =>
		data.network.activity({ bins: BINS, nodes: 24, ...controls }),
	);
	const { future } = settings.value;
	const cut = useJob(
		["cut", data.key, future],
		async (controls): Promise<Cut> => {
			const split = await data.network.split({
				split: { kind: "time", fraction: future },
				observed: false,
				...controls,
			});
			return {
				time: split.cut ?? span.last,
				hidden: data.summary.events - split.events,
			};
		},
	).value;
	return (
		<Card title="Activity" wide>
			<Outcome job={job} doing="Counting events">
				{(profile) => (
					<Charts
						profile={profile}
						span={span}
						cut={cut}
						hasBinForEachStamp={data.summary.timestamps <= BINS}
					/>
				)}
			</Outcome>
		</Card>
	);
}
