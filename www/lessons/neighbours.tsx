import type { Prediction } from "linkcast";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { brief } from "../format.js";
import type { Point } from "../graph/layout.js";
import { Outcome, Scroller } from "../parts/job.js";
import { useJob, withNetwork } from "../state/engine.js";
import { infoOf } from "../state/protocol.js";
import { agreement, favourites, pairName } from "./claims.js";
import { Ink, TryIt } from "./parts.js";
import { played } from "./play.js";

/** Clockwise. On a ring, no link passes through a third node. */
const RING = [..."ABEGFDIHC"];
const START = "AB AC BC BD CD CH CI DE DF DI EG FG HI";
const METHODS = ["cn", "jaccard", "ra", "pa"] as const;
type Index = (typeof METHODS)[number];
const WATCHED = "D–G";

/** In per cent of the picture. */
function placeOf(node: string): Point {
	const angle = (2 * Math.PI * RING.indexOf(node)) / RING.length;
	return [50 - 42 * Math.cos(angle), 50 - 43 * Math.sin(angle)];
}

function line([from = "", to = ""]: Iterable<string>): object {
	const [[x1, y1], [x2, y2]] = [placeOf(from), placeOf(to)];
	return { x1: `${x1}%`, y1: `${y1}%`, x2: `${x2}%`, y2: `${y2}%` };
}

const linkOf = (x: string, y: string): string => [x, y].sort().join("");

function isLinks(text: string): boolean {
	return text
		.split(" ")
		.every(
			(link) => /^[A-I]{2}$/.test(link) && link.charAt(0) < link.charAt(1),
		);
}

function Editor({
	links,
	guesses,
	onChange,
}: {
	links: string[];
	guesses: Prediction[];
	onChange(links: string[]): void;
}): JSX.Element {
	const [held, setHeld] = useState("");
	const press = (node: string): void => {
		const link = linkOf(held, node);
		const toggled = links.includes(link)
			? links.filter((other) => other !== link)
			: [...links, link];
		if (held && held !== node && toggled.length > 0) onChange(toggled);
		setHeld(held ? "" : node);
	};
	// With several favourites, their common neighbours could not be told apart.
	const ends =
		guesses.length === 1
			? guesses.flatMap(({ source, target }) => [source, target])
			: [];
	const common = RING.filter(
		(node) =>
			ends.length > 0 && ends.every((end) => links.includes(linkOf(node, end))),
	);
	const lit = common.flatMap((node) => ends.map((end) => linkOf(node, end)));
	return (
		<>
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
							class={lit.includes(link) ? "lit" : undefined}
						/>
					))}
					{guesses.map((guess) => (
						<line
							key={pairName(guess)}
							{...line([guess.source, guess.target])}
							class="guess"
						/>
					))}
				</svg>
				{RING.toSorted().map((node) => (
					<button
						key={node}
						type="button"
						class={common.includes(node) ? "lit" : undefined}
						style={{
							left: `${placeOf(node)[0]}%`,
							top: `${placeOf(node)[1]}%`,
						}}
						aria-pressed={held === node}
						onClick={() => press(node)}
					>
						{node}
					</button>
				))}
			</div>
		</>
	);
}

function Scores({
	rankings,
	shown,
	onShow,
}: {
	rankings: Prediction[][];
	shown: Index;
	onShow(method: Index): void;
}): JSX.Element {
	const row = (method: Index, at: number): JSX.Element => {
		const ranked = rankings[at] ?? [];
		const best = favourites(ranked);
		const watched = ranked.find((pair) => pairName(pair) === WATCHED);
		return (
			<tr key={method}>
				<th scope="row">
					<label class="option">
						<input
							type="radio"
							name="index"
							checked={method === shown}
							onChange={() => onShow(method)}
						/>
						{infoOf(method)?.name}
					</label>
				</th>
				<td>
					{best.map(pairName).join(", ") || "none"}{" "}
					{best.length > 1 && <span class="tag">tied</span>}
				</td>
				<td class="number">{brief(best[0]?.score ?? 0)}</td>
				<td class="number">{watched ? brief(watched.score) : "–"}</td>
			</tr>
		);
	};
	return (
		<Scroller label="Each index's favourites">
			<table>
				<thead>
					<tr>
						<th scope="col">Index to draw</th>
						<th scope="col">Its favourites</th>
						<th scope="col" class="number">
							Their score
						</th>
						<th scope="col" class="number tight">
							{WATCHED}
						</th>
					</tr>
				</thead>
				<tbody>{METHODS.map(row)}</tbody>
			</table>
		</Scroller>
	);
}

export function Neighbours(): JSX.Element {
	const [text, setText] = played<string>("links", START, isLinks);
	const [shown, setShown] = played<Index>("index", "ra", (method) =>
		METHODS.includes(method),
	);
	const links = text.split(" ");
	const job = useJob(["neighbours", links], () =>
		withNetwork(
			{ nodes: RING, links: links.map((link) => [...link]) },
			(network) =>
				Promise.all(
					METHODS.map((method) =>
						network.predict({ method, top: RING.length ** 2 }),
					),
				),
		),
	);
	return (
		<>
			<p>
				Friends of friends tend to meet. So the simplest guess at a{" "}
				<Ink as="predicted">missing link</Ink> is the pair with the most{" "}
				<Ink as="structure">common neighbours</Ink>. Other indices ask whether
				those neighbours are special, or are just linked to everyone.
			</p>
			<Editor
				links={links}
				guesses={favourites(job.value?.[METHODS.indexOf(shown)] ?? [])}
				onChange={(edited) => setText(edited.join(" "))}
			/>
			<Outcome job={job} doing="Scoring">
				{(rankings) => (
					<>
						<Scores rankings={rankings} shown={shown} onShow={setShown} />
						<p role="status">{agreement(rankings.map(favourites))}</p>
					</>
				)}
			</Outcome>
			<button type="button" onClick={() => setText(START)}>
				Start again
			</button>
			<TryIt question="Start again, and link E to B. D and G still share the same two neighbours. Why does resource allocation now think less of them?">
				E is one of their common neighbours, and it now has more links. Resource
				allocation shares one unit among all of a neighbour's links, so knowing
				someone who knows everyone counts for little.
			</TryIt>
		</>
	);
}
