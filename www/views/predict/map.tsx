/** The network with the predictions on it: whole where that is smooth, else the part around them. */

import type { Side, Subgraph } from "linkcast";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Legend } from "../../charts/chart.js";
import { HIDDEN, INK, PREDICTED, STRUCTURE } from "../../charts/colours.js";
import { counted } from "../../format.js";
import { Canvas, hasWebGl, MOST_DRAWN } from "../../graph/canvas.js";
import { Drawing } from "../../graph/drawing.js";
import {
	type Mark,
	type Point,
	radii,
	spread,
	useLayout,
} from "../../graph/layout.js";
import { Select } from "../../parts/controls.js";
import { Outcome } from "../../parts/job.js";
import type { Dataset } from "../../state/dataset.js";
import { useJob } from "../../state/engine.js";
import { settings, update } from "../../state/settings.js";
import { canColour, colouring } from "./colouring.js";
import type { Ranking } from "./ranking.js";

const [WHOLE_NODES, WHOLE_LINKS, PART_NODES, MOST_MISSED] = [
	8000, 150_000, 60, 300,
];

function marksOf(graph: Subgraph, { pairs, missed = [] }: Ranking): Mark[] {
	const places = new Map(
		graph.nodes.map((name, at) => [
			`${graph.sources?.[at] ?? true} ${name}`,
			at,
		]),
	);
	const mark = (
		source: string,
		target: string,
		style: Omit<Mark, "ends">,
	): Mark[] => {
		const [from, to] = [
			places.get(`true ${source}`),
			places.get(`${!graph.sources} ${target}`),
		];
		return from === undefined || to === undefined
			? []
			: [{ ends: [from, to], ...style }];
	};

	return [
		...spread(missed, MOST_MISSED).flatMap(([source, target]) =>
			mark(source, target, { colour: HIDDEN, width: 1, dash: "2 3" }),
		),
		...pairs.flatMap(({ source, target, found }) =>
			mark(
				source,
				target,
				found ? { colour: INK, width: 3.5 } : { colour: PREDICTED, width: 2.5 },
			),
		),
	];
}

function fitted(points: Point[]): Point[] {
	const scale = (axis: 0 | 1): ((point: Point) => number) => {
		const values = points.map((point) => point[axis]);
		const [low, high] = [Math.min(...values), Math.max(...values)];
		return (point) => (point[axis] - low) / (high - low || 1);
	};
	const [x, y] = [scale(0), scale(1)];
	return points.map((point) => [x(point), y(point)]);
}

function Picture({
	graph,
	ranking,
	whole,
	colours,
}: {
	colours: string[] | undefined;
	graph: Subgraph;
	ranking: Ranking | undefined;
	whole: boolean;
}): JSX.Element {
	const points = useLayout(graph);
	const marks = useMemo(
		() => (ranking ? marksOf(graph, ranking) : []),
		[graph, ranking],
	);
	if (!points)
		return <p class="canvas muted waiting">Laying out the network…</p>;
	const alternative = `${counted(graph.nodes.length, "node")} and their links, with the predictions of the list drawn over them.`;
	const pick = (at: number): void =>
		update({
			node: graph.nodes[at] ?? "",
			side: (graph.sources?.[at] === false
				? "target"
				: "source") satisfies Side,
			check: false,
			...(graph.sources && { among: [], exclude: [] }),
		});
	if (whole)
		return (
			<Canvas
				graph={graph}
				points={points}
				marks={marks}
				colours={colours}
				alternative={alternative}
				onPick={pick}
			/>
		);
	const [involved, sizes] = [
		new Set(marks.flatMap((mark) => mark.ends)),
		radii(graph.degrees, 3, 10),
	];
	const dots = fitted(points).map((at, node) => ({
		at,
		radius: sizes[node] ?? 3,
		colour: colours?.[node] ?? (involved.has(node) ? STRUCTURE : "var(--node)"),
		label: involved.has(node) ? graph.nodes[node] : undefined,
	}));
	const lines = graph.ends.map(
		(ends): Mark => ({ ends, colour: "var(--faint-link)", width: 1 }),
	);
	return (
		<Drawing
			dots={dots}
			lines={[...lines, ...marks]}
			height={480}
			onPick={pick}
			alternative={alternative}
		/>
	);
}

export function NetworkMap({
	data,
	ranking,
}: {
	data: Dataset;
	ranking: Ranking | undefined;
}): JSX.Element {
	const small =
		data.summary.nodes <= WHOLE_NODES && data.summary.links <= WHOLE_LINKS;
	const whole = small && hasWebGl();
	const around =
		ranking?.pairs
			.slice(0, 12)
			.map(({ source, target }) => [source, target] as const) ?? [];
	const options = whole ? {} : { around, limit: PART_NODES };
	const job = useJob(["map", data.key, options], (controls) =>
		data.network.subgraph({ ...options, ...controls }),
	);
	const columns = data.summary.attributes
		.filter(canColour)
		.map(({ name }) => name);
	const attribute = columns.find((name) => name === settings.value.colour);
	// A job of its own, so that another colour keeps the layout.
	const painted = useJob(
		["colours", data.key, options, attribute],
		async (controls) =>
			attribute === undefined
				? undefined
				: colouring(
						(
							await data.network.subgraph({
								...options,
								attribute,
								...controls,
							})
						).values ?? [],
					),
	).value;
	const legend = ranking?.missed
		? [
				{ label: "Hidden and found", colour: INK },
				{ label: "Predicted, but not a hidden link", colour: PREDICTED },
				{
					label: `Hidden and missed${ranking.missed.length > MOST_MISSED ? " (some of them)" : ""}`,
					colour: HIDDEN,
				},
			]
		: [{ label: "Predicted link", colour: PREDICTED }];
	return (
		<>
			{columns.length > 0 && (
				<div class="row">
					<Select
						label="Colour by"
						value={attribute ?? ""}
						onChange={(colour) => update({ colour })}
						choices={[
							["", "nothing"],
							...columns.map((name) => [name, name] as const),
						]}
					/>
					{painted && <Legend entries={painted.legend} />}
				</div>
			)}
			<Outcome job={job} doing="Fetching the network">
				{(graph) => (
					<Picture
						graph={graph}
						ranking={ranking}
						whole={whole}
						colours={painted?.colours}
					/>
				)}
			</Outcome>
			<Legend
				entries={[
					...legend,
					{
						label: `Known link${whole && data.summary.links > MOST_DRAWN ? " (some of them)" : ""}`,
						colour: "var(--node)",
					},
				]}
			/>
			<p class="muted">
				Larger nodes have more links. Click one for its own predictions.{" "}
				{whole ? (
					<span class="for-fingers">Two fingers move the map.</span>
				) : (
					`This is the neighbourhood of the top pairs, as ${small ? "this browser has no WebGL" : "the whole network is too large to draw"}.`
				)}
			</p>
		</>
	);
}
