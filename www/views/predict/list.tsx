import type { JSX } from "preact";
import { brief, count, counted, percent } from "../../format.js";
import { Link } from "../../parts/controls.js";
import { Message, Scroller } from "../../parts/job.js";
import { ReasonList } from "../../parts/reasons.js";
import type { Dataset } from "../../state/dataset.js";
import { settings, update } from "../../state/settings.js";
import type { NamePair, Ranked, Ranking } from "./ranking.js";

/** "About 6.2 of these 20 should be right." */
export function expectation(pairs: Ranked[]): string {
	const expected = pairs.reduce((sum, pair) => sum + pair.score, 0);
	return `Expect about ${Number(expected.toPrecision(2))} of these ${count(pairs.length)} to be right.`;
}

function Lead({
	ranking: { pairs, missed, fit },
}: {
	ranking: Ranking;
}): JSX.Element | null {
	const found = pairs.filter((pair) => pair.found).length;
	if (missed)
		return (
			<p class="verdict" role="status">
				{count(found)} of these {count(pairs.length)} are among the{" "}
				{counted(found + missed.length, "hidden link")}.
			</p>
		);
	if (!fit?.assumption) return null;
	return (
		<>
			<p class="verdict" role="status">
				{expectation(pairs)}
			</p>
			<p class="muted">{fit.assumption}</p>
		</>
	);
}

export function RankedList({
	data: { summary },
	ranking,
}: {
	data: Dataset;
	ranking: Ranking;
}): JSX.Element {
	const { pairs, missed, fit } = ranking;
	const { method, added } = settings.value;
	if (pairs.length === 0)
		return (
			<Message kind="hint">
				There is no pair left to rank: all are linked already, or filtered out.
				Try another node or network.
			</Message>
		);
	const best = pairs[0]?.score ?? 0;
	const shown = fit?.assumption ? percent : brief;

	const row = (
		{ source, target, score, found, before, reasons }: Ranked,
		at: number,
	): JSX.Element => {
		const pair: NamePair = [source, target];
		return (
			<tr key={JSON.stringify(pair)}>
				<td class="number muted">{at + 1}</td>
				<td>
					<Link to={{ view: "explain", pair, explainer: method }}>
						<bdi>{source}</bdi> {summary.directed ? "→" : "–"}{" "}
						<bdi>{target}</bdi>
					</Link>{" "}
					{found && <span class="tag strong">✓ found</span>}
					{!missed && (
						<button
							type="button"
							class="quiet"
							aria-label={`What if ${source} and ${target} were linked?`}
							onClick={() => update({ added: [...added, pair] })}
						>
							What if?
						</button>
					)}
					<ReasonList reasons={reasons} />
				</td>
				<td
					class="number score"
					style={{ "--share": `${best ? (100 * score) / best : 0}%` }}
				>
					{shown(score)}
					{before !== undefined && shown(before) !== shown(score) && (
						<div class="muted">
							{score > before ? "up" : "down"} from {shown(before)}
						</div>
					)}
				</td>
			</tr>
		);
	};
	return (
		<>
			{best === 0 && (
				<Message kind="hint">
					Every pair scores 0, so this order means nothing. Choose another
					method.
				</Message>
			)}
			<Lead ranking={ranking} />
			<Scroller label="Predicted links">
				<table class="ranked">
					<thead>
						<tr>
							<th scope="col" class="number">
								#
							</th>
							<th scope="col">Pair, and why</th>
							<th scope="col" class="number">
								{fit?.assumption ? "Chance" : "Score"}
							</th>
						</tr>
					</thead>
					<tbody>{pairs.map(row)}</tbody>
				</table>
			</Scroller>
		</>
	);
}
