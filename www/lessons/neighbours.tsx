import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { brief } from "../format.js";
import type { Point } from "../graph/layout.js";
import { Outcome, Scroller } from "../parts/job.js";
import { useJob, withNetwork } from "../state/engine.js";
import { infoOf } from "../state/protocol.js";
import { Ink, TryIt } from "./parts.js";

const PLACES: Record<string, Point> = {
	A: [8, 30],
	B: [27, 12],
	C: [27, 52],
	D: [46, 30],
	E: [64, 12],
	F: [66, 86],
	G: [92, 40],
	H: [14, 86],
	I: [40, 86],
};
const START = [
	"AB",
	"AC",
	"BD",
	"CD",
	"CH",
	"CI",
	"DE",
	"DF",
	"DI",
	"EG",
	"FG",
	"HI",
	"BC",
];
const METHODS = ["cn", "jaccard", "ra", "pa"] as const;

export function Neighbours(): JSX.Element {
	const [links, setLinks] = useState(START);
	const [held, setHeld] = useState("");
	const [shown, setShown] = useState<(typeof METHODS)[number]>("cn");
	const job = useJob(["neighbours", links], () =>
		withNetwork(
			links.map((link) => [...link]),
			(network) =>
				Promise.all(
					METHODS.map((method) => network.predict({ method, top: 3 })),
				),
		),
	);
	const press = (node: string): void => {
		const link = [held, node].sort().join("");
		const toggled = links.includes(link)
			? links.filter((other) => other !== link)
			: [...links, link];
		if (held && held !== node && toggled.length > 0) setLinks(toggled);
		setHeld(held ? "" : node);
	};
	const best = job.value?.[METHODS.indexOf(shown)]?.[0];
	const has = (x: string, y: string): boolean =>
		links.includes([x, y].sort().join(""));
	const isCommon = (node: string): boolean =>
		best !== undefined && has(node, best.source) && has(node, best.target);
	const line = ([x = "", y = ""]: Iterable<string>): object => ({
		x1: `${PLACES[x]?.[0]}%`,
		y1: `${PLACES[x]?.[1]}%`,
		x2: `${PLACES[y]?.[0]}%`,
		y2: `${PLACES[y]?.[1]}%`,
	});
	const favourites = new Set(
		job.value?.map(([first]) => `${first?.source}${first?.target}`),
	);
	return (
		<>
			<p>
				Friends of friends tend to meet. So the simplest guess at a{" "}
				<Ink as="predicted">missing link</Ink> is the pair with the most{" "}
				<Ink as="structure">common neighbours</Ink>. Other indices ask whether
				those neighbours are special, or are just linked to everyone.
			</p>
			<p class="muted" role="status">
				{held
					? `Now press another node to link it to ${held}, or to unlink it.`
					: "Press two nodes to add or remove their link."}
			</p>
			<div class="editor">
				<svg role="img" aria-label={`Links: ${links.join(", ")}.`}>
					{links.map((link) => (
						<line
							key={link}
							{...line(link)}
							class={
								best &&
								[...link].some(isCommon) &&
								[...link].some(
									(node) => node === best.source || node === best.target,
								)
									? "lit"
									: undefined
							}
						/>
					))}
					{best && <line {...line([best.source, best.target])} class="guess" />}
				</svg>
				{Object.entries(PLACES).map(([node, [x, y]]) => (
					<button
						key={node}
						type="button"
						class={isCommon(node) ? "lit" : undefined}
						style={{ left: `${x}%`, top: `${y}%` }}
						aria-pressed={held === node}
						onClick={() => press(node)}
					>
						{node}
					</button>
				))}
			</div>
			<Outcome job={job} doing="Scoring">
				{(tops) => (
					<Scroller label="Each index's top three">
						<table>
							<thead>
								<tr>
									<th scope="col">Index to draw</th>
									<th scope="col" colSpan={3}>
										Its top three pairs, with scores
									</th>
								</tr>
							</thead>
							<tbody>
								{METHODS.map((method, at) => (
									<tr key={method}>
										<th scope="row">
											<label class="option">
												<input
													type="radio"
													name="index"
													checked={method === shown}
													onChange={() => setShown(method)}
												/>
												{infoOf(method)?.name}
											</label>
										</th>
										{tops[at]?.map(({ source, target, score }) => (
											<td key={source + target} class="tight">
												{source}–{target}{" "}
												<span class="muted">{brief(score)}</span>
											</td>
										))}
									</tr>
								))}
							</tbody>
						</table>
					</Scroller>
				)}
			</Outcome>
			<p>
				Right now the {METHODS.length} indices have{" "}
				{favourites.size === 1
					? "the same favourite"
					: `${favourites.size} different favourites`}
				.{" "}
				<button type="button" onClick={() => setLinks(START)}>
					Start again
				</button>
			</p>
			<TryIt question="Link E to B. D and G still share the same two neighbours. Why does resource allocation now think less of them?">
				E is one of their common neighbours, and it now has more links. Resource
				allocation shares one unit among all of a neighbour's links, so knowing
				someone who knows everyone counts for little.
			</TryIt>
		</>
	);
}
