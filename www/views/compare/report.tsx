/** A comparison and its predictions as one HTML file, with no script and nothing to fetch. */

import type { Report } from "linkcast";
import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import { brief, percent } from "../../format.js";
import { Card, Notes } from "../../parts/job.js";
import { ReasonList } from "../../parts/reasons.js";
import { sizeOf } from "../../sides.js";
import type { Dataset } from "../../state/dataset.js";
import { asksFuture, nameOf, scoring, usable } from "../../state/protocol.js";
import { settings } from "../../state/settings.js";
import base from "../../styles/base.css?inline";
import figures from "../../styles/figures.css?inline";
import layout from "../../styles/layout.css?inline";
import { expectation } from "../predict/list.js";
import { type Ranking, REASONS, rank } from "../predict/ranking.js";
import { Findings } from "./findings.js";
import type { Compared } from "./run.js";

const PREDICTIONS = 20;

function Predictions({
	ranking: { pairs, fit },
}: {
	ranking: Ranking;
}): JSX.Element {
	const isChance = fit?.assumption !== undefined;
	return (
		<>
			{isChance && (
				<p>
					{expectation(pairs)} {fit.assumption}
				</p>
			)}
			<table>
				<thead>
					<tr>
						<th scope="col">Pair</th>
						<th scope="col">Why</th>
						<th scope="col" class="number">
							{isChance ? "Chance" : "Score"}
						</th>
					</tr>
				</thead>
				<tbody>
					{pairs.map(({ source, target, score, reasons }) => (
						<tr key={JSON.stringify([source, target])}>
							<th scope="row">
								<bdi>{source}</bdi> – <bdi>{target}</bdi>
							</th>
							<td>
								<ReasonList reasons={reasons} />
							</td>
							<td class="number">{isChance ? percent(score) : brief(score)}</td>
						</tr>
					))}
				</tbody>
			</table>
		</>
	);
}

export async function reportPage(
	data: Dataset,
	compared: Compared,
	{ version, fingerprint, options }: Report,
): Promise<string> {
	const { source, summary } = data;
	const method = usable(settings.value.method, summary);
	const controls = {
		signal: new AbortController().signal,
		onProgress: (): void => {},
	};
	const ranking = await rank(
		data,
		{ ...scoring(method, summary), top: PREDICTIONS, reasons: REASONS },
		[],
		controls,
	);
	const page = (
		<html lang="en">
			<head>
				<meta charset="utf-8" />
				<meta name="viewport" content="width=device-width, initial-scale=1" />
				<meta
					http-equiv="Content-Security-Policy"
					content="default-src 'none'; style-src 'unsafe-inline'"
				/>
				<title>{`Linkcast report on ${source.name}`}</title>
				{/* Only the page's own style sheets go in unescaped. */}
				<style dangerouslySetInnerHTML={{ __html: base + layout + figures }} />
			</head>
			<body>
				<main class="report">
					<h1>{source.name}</h1>
					<p class="muted">{sizeOf(summary)}.</p>
					<Card title="Which method to trust">
						<Findings summary={summary} compared={compared} />
					</Card>
					<Card
						title={`Likely ${asksFuture(summary) ? "next" : "missing"} links, by ${nameOf(method)}`}
					>
						<Predictions ranking={ranking} />
					</Card>
					<Card title="How it was made">
						<Notes notes={summary.notes} />
						<p>
							Linkcast {version}, on data with the fingerprint{" "}
							<code>{fingerprint}</code>.
						</p>
						<p>
							Options of reading: <code>{JSON.stringify(source.options)}</code>
						</p>
						<p>
							Options of the test: <code>{JSON.stringify(options)}</code>
						</p>
					</Card>
				</main>
			</body>
		</html>
	);
	return `<!doctype html>\n${renderToString(page)}\n`;
}
