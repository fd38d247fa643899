import type { Subgraph } from "linkcast";
import type { JSX } from "preact";
import { Legend } from "../../charts/chart.js";
import { INK, PREDICTED, STRUCTURE } from "../../charts/colours.js";
import { counted } from "../../format.js";
import { type Dot, Drawing } from "../../graph/drawing.js";
import { type Mark, type Point, radii } from "../../graph/layout.js";

const MOST_LABELS = 14;

/** A pair's enclosing subgraph: the ends left and right, and their common neighbours between them. */
export function Enclosure({
	graph,
	common,
	linked,
}: {
	graph: Subgraph;
	common: Set<string>;
	linked: boolean;
}): JSX.Element {
	const touches = (end: number): Set<number> =>
		new Set(graph.ends.filter((ends) => ends.includes(end)).flat());
	const [left, right] = [touches(0), touches(1)];
	const others = [...graph.nodes.keys()].slice(2);
	const between = others.filter((node) => left.has(node) && right.has(node));
	const places = new Map<number, Point>([
		[0, [0.2, 0.5]],
		[1, [0.8, 0.5]],
	]);
	for (const [at, node] of between.entries()) {
		// Alternately above and below, leaving the middle to the pair's own line.
		const [rank, ranks] = [Math.floor(at / 2), Math.ceil(between.length / 2)];
		const stagger = between.length > MOST_LABELS ? 0.07 * ((rank % 3) - 1) : 0;
		places.set(node, [
			0.5 + stagger,
			0.5 + (at % 2 ? 1 : -1) * (0.5 - (0.42 * rank) / Math.max(ranks - 1, 2)),
		]);
	}
	for (const [side, own] of [left, right].entries()) {
		const alone = others.filter(
			(node) => own.has(node) && !between.includes(node),
		);
		for (const [at, node] of alone.entries()) {
			const angle = Math.PI * ((at + 1) / (alone.length + 1) - 0.5);
			const x = 0.2 - 0.2 * Math.cos(angle);
			places.set(node, [side ? 1 - x : x, 0.5 + 0.5 * Math.sin(angle)]);
		}
	}
	const isLit = (node: number): boolean =>
		node > 1 && common.has(graph.nodes[node] ?? "");
	const sizes = radii(graph.degrees, 3, 10);
	const dots = graph.nodes.map(
		(label, node): Dot => ({
			at: places.get(node) ?? [0.5, 0],
			radius: node < 2 ? 11 : (sizes[node] ?? 3),
			colour: node < 2 ? INK : isLit(node) ? STRUCTURE : "var(--node)",
			label:
				node < 2 ||
				graph.nodes.length <= MOST_LABELS ||
				(isLit(node) && between.length <= MOST_LABELS)
					? label
					: undefined,
		}),
	);
	const isPath = (ends: number[]): boolean =>
		ends.some((node) => node < 2) && ends.some(isLit);
	const lines: Mark[] = [
		...graph.ends
			.filter((ends) => !isPath(ends))
			.map((ends) => ({ ends, colour: "var(--faint-link)", width: 1 })),
		...graph.ends.filter(isPath).map((ends) => ({
			ends,
			colour: STRUCTURE,
			width: between.length > MOST_LABELS ? 0.7 : 1.6,
		})),
		{
			ends: [0, 1],
			colour: PREDICTED,
			width: 3,
			dash: linked ? undefined : "7 5",
		},
	];
	return (
		<>
			<Drawing
				dots={dots}
				lines={lines}
				height={400}
				alternative={`${graph.nodes[0]} and ${graph.nodes[1]} with their neighbours. They have ${counted(common.size, "common neighbour")}.`}
			/>
			<Legend
				entries={[
					{
						label: counted(common.size, "common neighbour"),
						colour: STRUCTURE,
					},
					{
						label: linked ? "The pair, already linked" : "The pair",
						colour: PREDICTED,
						dash: linked ? undefined : "7 5",
					},
				]}
			/>
			{graph.omitted > 0 && (
				<p class="muted">
					Not drawn: {counted(graph.omitted, "more neighbour")}.
				</p>
			)}
		</>
	);
}
