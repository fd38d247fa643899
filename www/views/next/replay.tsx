/** Steps through the tested events. Each is predicted by a model that has seen none of them. */

import type { LinkEvent, NextReport, NextResult, TimeSpan } from "linkcast";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { count, fixed, moment } from "../../format.js";
import { Slider } from "../../parts/controls.js";
import { Facts, Outcome } from "../../parts/job.js";
import { finished, useJob } from "../../state/engine.js";
import { withModel } from "../../state/fits.js";
import { nameOf } from "../../state/protocol.js";
import { Destinations, RunningChart, type Stream } from "./parts.js";

const LIST_LENGTH = 5;
const PAUSE_MS = 900;

type TimedEvent = LinkEvent & { time: number };

interface Props {
	stream: Stream;
	span: TimeSpan;
	/** Of `useNextReport`. */
	report: NextReport;
	step: number;
	onStep(step: number): void;
}

const mrrAt = ({ running = [] }: NextResult, now: number): number | undefined =>
	running.findLast(({ time }) => time <= now)?.mrr;

function Steps({
	stream,
	span,
	report,
	step: wanted,
	onStep,
	events,
}: Props & { events: TimedEvent[] }): JSX.Element {
	const { results, cut, seed } = report;
	const last = events.length - 1;
	const step = Math.min(wanted, last);
	const event = events[step] as TimedEvent;
	const job = useJob(
		["replay", stream.key, cut, seed, step],
		async ({ signal }) => {
			const lists = [];
			for (const { method, fit } of results) {
				const scoring = fit ? withModel({ method }, fit) : { method };
				const asked = {
					node: event.source,
					time: event.time,
					top: LIST_LENGTH,
					reasons: 1,
				};
				lists.push(
					await stream.network.predictNext({ ...scoring, ...asked, signal }),
				);
			}
			return { event, lists };
		},
	);
	const [playing, setPlaying] = useState(false);
	const isShown = finished(job) !== undefined;
	useEffect(() => {
		if (step === last) setPlaying(false);
		if (!playing || !isShown || step === last) return;
		const timer = setTimeout(() => onStep(step + 1), PAUSE_MS);
		return () => clearTimeout(timer);
	}, [playing, isShown, step]);
	return (
		<>
			<div class="row">
				<Slider
					label="Event"
					min={0}
					max={last}
					step={1}
					value={step}
					shown={`${count(step + 1)} of ${count(events.length)}`}
					onChange={onStep}
				/>
				<button type="button" onClick={() => onStep(Math.max(step - 1, 0))}>
					Back
				</button>
				<button type="button" onClick={() => onStep(Math.min(step + 1, last))}>
					Forward
				</button>
				<button
					type="button"
					class="primary"
					onClick={() => setPlaying(!playing)}
				>
					{playing ? "Pause" : "Play"}
				</button>
			</div>
			<Outcome job={job} doing="Ranking">
				{({ event: { source, target, time }, lists }) => (
					<>
						<p class="verdict" role="status">
							At {moment(time, span)}, <bdi>{source}</bdi> went on to{" "}
							<bdi>{target}</bdi>.
						</p>
						<div class="beside">
							{results.map(({ method, fit }, at) => (
								<Destinations
									key={at}
									title={`${nameOf(method)} expected`}
									list={lists[at] ?? []}
									chances={fit?.trained === true}
									actual={target}
								/>
							))}
						</div>
					</>
				)}
			</Outcome>
			<Facts
				facts={results.map((result) => [
					`${nameOf(result.method)}'s MRR so far`,
					fixed(mrrAt(result, event.time)),
				])}
			/>
			<RunningChart results={results} span={span} now={event.time} />
		</>
	);
}

export function Replay(props: Props): JSX.Element {
	const { stream, report } = props;
	const job = useJob(["later events", stream.key, report.cut], async () => {
		const events = (await stream.network.events()) as TimedEvent[];
		return events
			.filter(({ time }) => time > report.cut)
			.sort((a, b) => a.time - b.time);
	});
	return (
		<Outcome job={job} doing="Fetching the events">
			{(events) => !job.stale && <Steps {...props} events={events} />}
		</Outcome>
	);
}
