import type { ActivityVectors, Explanation } from "linkcast";
import type { JSX } from "preact";
import { PREDICTED, STRUCTURE, TIMING } from "../charts/colours.js";
import { ActivityStrips } from "../charts/strips.js";
import { brief } from "../format.js";
import { Drawing } from "../graph/drawing.js";
import type { Point } from "../graph/layout.js";
import { Outcome, Scroller } from "../parts/job.js";
import { useJob, withNetwork } from "../state/engine.js";
import { Ink, pairsOf, TryIt } from "./parts.js";
import { played } from "./play.js";

const NODES = [1, 2, 3, 4, 5];
const TIMES = [1, 2, 3];
const PLACES: Point[] = [
	[0.35, 0.5],
	[0.65, 0],
	[0.65, 1],
	[1, 0.5],
	[0, 0.5],
];
/** Fig. 1 of the paper: each event as its two nodes and its time. */
const FIGURE = ["121", "241", "132", "342", "153"];

function isEvents(text: string): boolean {
	return text
		.split(" ")
		.every(
			(event) =>
				/^[1-5]{2}[1-3]$/.test(event) && event.charAt(0) < event.charAt(1),
		);
}

/** The package counts layers from the first event. Here they are the times of the table. */
function byTime(activity: ActivityVectors, events: string[]): ActivityVectors {
	const first = Math.min(...events.map((event) => Number(event.at(-1))));
	return {
		...activity,
		layerCount: TIMES.length,
		layers: activity.layers.map((layer) => layer + first - 1),
	};
}

export function Synchrony(): JSX.Element {
	const [text, setText] = played<string>("events", FIGURE.join(" "), isEvents);
	const events = text.split(" ");
	const setEvents = (edited: string[]): void => setText(edited.join(" "));
	const [picked, setPicked] = played<string>("pair", "14");
	const job = useJob(["synchrony", events], () =>
		withNetwork(
			{ nodes: NODES, links: events.map((event) => [...event].map(Number)) },
			async (network) => {
				const method = { id: "lstv", index: "cn", layer: 1 } as const;
				const explained: Explanation[] = [];
				for (const { source, target } of await network.predict({
					method,
					top: NODES.length ** 2,
				})) {
					const why = await network.explain(source, target, { method });
					explained.push({
						...why,
						activity: why.activity && byTime(why.activity, events),
					});
				}
				return explained;
			},
		),
	);
	const toggle = (event: string): void =>
		setEvents(
			events.includes(event)
				? events.filter((other) => other !== event)
				: [...events, event],
		);
	const nameOf = (why: Explanation): string => why.source + why.target;
	const chosen =
		job.value?.find((why) => nameOf(why) === picked) ?? job.value?.[0];
	const ends = ([x, y]: Iterable<string>): [number, number] => [
		Number(x) - 1,
		Number(y) - 1,
	];
	return (
		<>
			<p>
				Two pairs can have the same <Ink as="structure">common neighbours</Ink>{" "}
				and still differ in when they are around. Count each node's partners at
				each time, and compare the two lists. The more alike they are, the
				higher the pair's <Ink as="timing">synchrony</Ink>. This is Fig. 1 of
				the paper by Duan and colleagues.
			</p>
			<Drawing
				height={210}
				alternative="Five nodes and the links ticked below."
				dots={PLACES.map((at, node) => ({
					at,
					radius: 9,
					colour: STRUCTURE,
					label: String(node + 1),
				}))}
				lines={[
					...[...new Set(events.map((event) => event.slice(0, 2)))].map(
						(link) => ({
							ends: ends(link),
							colour: "var(--node)",
							width: 2,
						}),
					),
					...(chosen
						? [
								{
									ends: ends(nameOf(chosen)),
									colour: PREDICTED,
									width: 3,
									dash: "7 5",
								},
							]
						: []),
				]}
			/>
			<Scroller label="Who meets when">
				<table class="meetings" style={{ accentColor: TIMING }}>
					<thead>
						<tr>
							<th scope="col">Time</th>
							{pairsOf(NODES).map((pair) => (
								<th key={pair.join()} scope="col">
									{pair.join("–")}
								</th>
							))}
						</tr>
					</thead>
					<tbody>
						{TIMES.map((time) => (
							<tr key={time}>
								<th scope="row">{time}</th>
								{pairsOf(NODES).map(([x, y]) => (
									<td key={`${x}${y}`}>
										<input
											type="checkbox"
											aria-label={`${x} meets ${y} at time ${time}`}
											checked={events.includes(`${x}${y}${time}`)}
											disabled={events.join() === `${x}${y}${time}`}
											onChange={() => toggle(`${x}${y}${time}`)}
										/>
									</td>
								))}
							</tr>
						))}
					</tbody>
				</table>
			</Scroller>
			<Outcome job={job} doing="Scoring">
				{(pairs) => (
					<div class="columns">
						<table>
							<thead>
								<tr>
									<th scope="col">Unlinked</th>
									<th scope="col" class="number">
										In common
									</th>
									<th scope="col" class="number">
										Synchrony
									</th>
									<th scope="col" class="number">
										Blend
									</th>
								</tr>
							</thead>
							<tbody>
								{pairs.map((why) => (
									<tr key={nameOf(why)}>
										<th scope="row">
											<label>
												<input
													type="radio"
													name="pair"
													checked={why === chosen}
													onChange={() => setPicked(nameOf(why))}
												/>{" "}
												{why.source}–{why.target}
											</label>
										</th>
										<td class="number">{why.commonNeighbours.length}</td>
										<td class="number">{brief(why.activity?.cosine ?? 0)}</td>
										<td class="number">{brief(why.score)}</td>
									</tr>
								))}
							</tbody>
						</table>
						{chosen?.activity && (
							<ActivityStrips
								names={[`Node ${chosen.source}`, `Node ${chosen.target}`]}
								activity={chosen.activity}
								axis="Time"
							/>
						)}
					</div>
				)}
			</Outcome>
			<button type="button" onClick={() => setEvents(FIGURE)}>
				Back to the paper's figure
			</button>
			<TryIt question="Start from the paper's figure. Without adding a new link, can you make 2–3 as good a guess as 1–4?">
				Let nodes 2 and 3 be active together: for example, move the meetings 1–3
				and 3–4 to the first time. The structure is the same, but their activity
				now matches exactly.
			</TryIt>
		</>
	);
}
