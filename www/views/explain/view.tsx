import { type Explanation, type Method, toCsv } from "linkcast";
import type { JSX } from "preact";
import {
	GROUP_COLOURS,
	groupLegend,
	STRUCTURE,
	TIMING,
} from "../../charts/colours.js";
import { BarChart } from "../../charts/results.js";
import { ActivityStrips } from "../../charts/strips.js";
import { brief, fixed, percent, signed } from "../../format.js";
import { Disclosure } from "../../parts/disclosure.js";
import { CopyAsCode, callOf, SaveButton } from "../../parts/export.js";
import { Formula } from "../../parts/formula.js";
import { Card, Message, Outcome } from "../../parts/job.js";
import { MethodForm, MethodSelect } from "../../parts/method-form.js";
import { NodeSearch } from "../../parts/node-search.js";
import { ReasonList } from "../../parts/reasons.js";
import { capital, nounOf } from "../../sides.js";
import type { Dataset } from "../../state/dataset.js";
import { finished, useJob } from "../../state/engine.js";
import { fitOf, withModel } from "../../state/fits.js";
import { idOf, infoOf, nameOf, scoring, usable } from "../../state/protocol.js";
import { settings, update } from "../../state/settings.js";
import { Enclosure } from "./enclosure.js";
import { formulaOf, worked } from "./worked.js";

const MOST_BARS = 8;

function Terms({
	why,
	method,
}: {
	why: Explanation;
	method: Method;
}): JSX.Element {
	const info = infoOf(method);
	const features = why.features?.map(
		({ description, value, typical, contribution, group }) => ({
			label: `${description}: ${brief(value)}, usually ${brief(typical)}`,
			value: contribution,
			colour: GROUP_COLOURS[group],
		}),
	);
	const terms = why.terms.map(({ label, value }) => ({
		label,
		value,
		colour: why.activity && label !== "index" ? TIMING : STRUCTURE,
	}));
	const bars = (features ?? terms.sort((a, b) => b.value - a.value)).slice(
		0,
		MOST_BARS,
	);

	return (
		<>
			{info &&
				!why.notes.some((note) => note.code === "too-small-to-learn") && (
					<Formula
						tex={`\\text{score} = ${formulaOf(info, method)}`}
						label="The formula"
					/>
				)}
			{info && (
				<Formula
					tex={worked(info, why, method)}
					label="The formula with this pair's numbers"
				/>
			)}
			{features && (
				<p class="muted">
					The first number is the score of a typical non-link. Each of the
					others is what one feature adds.
				</p>
			)}
			{bars.length > 1 && (
				<BarChart
					title="The largest terms"
					axis="Added to the score"
					bars={bars}
					shown={(value) => signed(value, brief)}
					legend={features || why.blend ? groupLegend(bars) : []}
				/>
			)}
		</>
	);
}

/** Training speaks of every node that nothing is known of, and an explanation only of its pair. */
const isOfNodes = ({ code }: { code: string }): boolean =>
	code === "unknown-nodes";

/** `assumption` says what the score is the chance of, if it is one. */
function Reasons({
	why,
	method,
	assumption,
}: {
	why: Explanation;
	method: Method;
	assumption: string | undefined;
}): JSX.Element {
	const isChance = assumption !== undefined && !why.linked;
	return (
		<>
			<p class="verdict" role="status">
				{nameOf(method)} gives <bdi>{why.source}</bdi> and{" "}
				<bdi>{why.target}</bdi>{" "}
				{isChance
					? `a chance of ${percent(why.score)}`
					: `a score of ${brief(why.score)}`}
				.{why.linked && " They are linked already."}
			</p>
			{isChance && <p class="muted">{assumption}</p>}
			{why.notes.map((note) => (
				<Message key={note.code} kind="hint">
					{note.message}
				</Message>
			))}
			<div class="plain">
				<ReasonList reasons={why.reasons} />
			</div>
			<Disclosure summary="The formula and its terms">
				<Terms why={why} method={method} />
			</Disclosure>
		</>
	);
}

function Surroundings({
	data: { network, summary, key },
	pair,
	method,
}: {
	data: Dataset;
	pair: [string, string];
	method: Method;
}): JSX.Element {
	const layer =
		typeof method === "object" && "layer" in method ? method.layer : undefined;
	const job = useJob(["surroundings", key, pair, layer], async (controls) => ({
		graph: await network.enclosingSubgraph(...pair, { limit: 48, ...controls }),
		plain: await network.explain(...pair, {
			method: summary.bipartite ? "pa" : "cn",
			...controls,
		}),
		timing:
			summary.time &&
			(await network.explain(...pair, {
				method: { id: "synchrony", layer },
				...controls,
			})),
	}));
	if (job.error)
		return (
			<p class="muted">
				Choose two different nodes of this network to see their surroundings.
			</p>
		);
	return (
		<Outcome job={job} doing="Finding neighbours">
			{({ graph, plain, timing }) => (
				<>
					<Enclosure
						graph={graph}
						linked={plain.linked}
						common={new Set(plain.commonNeighbours.map(({ node }) => node))}
					/>
					{timing?.activity && (
						<ActivityStrips
							names={[timing.source, timing.target]}
							activity={timing.activity}
						/>
					)}
					{timing && (
						<p class="muted">
							Their synchrony is {fixed(timing.score)}, where 1 means always
							active together and 0 never.
						</p>
					)}
				</>
			)}
		</Outcome>
	);
}

export function ExplainView({ data }: { data: Dataset }): JSX.Element {
	const { network, summary, key } = data;
	const { pair: chosen, explainer, check, added } = settings.value;
	const method = usable(explainer, summary);
	// Until a pair is chosen, a quick index suggests one.
	const suggested = useJob(["suggestion", key], (controls) =>
		network.predict({
			method: summary.bipartite ? "pa" : "ra",
			top: 1,
			...controls,
		}),
	).value?.[0];
	const [source = "", target = ""] = chosen.length
		? chosen
		: [suggested?.source, suggested?.target];
	const named = source !== "" && target !== "";
	const options = scoring(method, summary);
	const job = useJob(
		["explain", key, source, target, options],
		async (controls) => {
			if (!named) return undefined;
			const fit = await fitOf(data, options, controls);
			const why = await network.explain(source, target, {
				...withModel(options, fit),
				signal: controls.signal,
			});
			return {
				method,
				why: {
					...why,
					notes: [
						...fit.notes.filter((note) => !isOfNodes(note)),
						...why.notes.filter(isOfNodes),
					],
				},
				assumption: fit.assumption,
			};
		},
	);
	const why = finished(job)?.why;
	const tools = named && (
		<>
			<SaveButton
				file="terms.csv"
				of="the terms"
				content={why && (() => toCsv(why.terms))}
			/>
			<CopyAsCode
				source={data.source}
				result={callOf("explain", source, target, options)}
			/>
		</>
	);
	return (
		<div class="cards">
			<Card title="Why this score" tools={tools}>
				<div class="row">
					<NodeSearch
						data={data}
						label={
							summary.bipartite
								? capital(nounOf(summary, "source"))
								: "First node"
						}
						side="source"
						value={source}
						onChange={(name) => update({ pair: [name, target] })}
					/>
					<NodeSearch
						data={data}
						label={
							summary.bipartite
								? capital(nounOf(summary, "target"))
								: "Second node"
						}
						side="target"
						value={target}
						onChange={(name) => update({ pair: [source, name] })}
					/>
					<MethodSelect
						label="Method"
						value={idOf(method)}
						summary={summary}
						onChange={(explainer) => update({ explainer })}
					/>
				</div>
				<Disclosure summary="About this method, and its settings">
					<MethodForm
						method={method}
						onChange={(explainer) => update({ explainer })}
					/>
				</Disclosure>
				{!named && (
					<Message kind="hint">
						Name two nodes, or choose a pair under Predict.
					</Message>
				)}
				{named && check && (
					<Message kind="hint">
						This score uses the whole network. The check under Predict hides
						some links first, so its scores differ.
					</Message>
				)}
				{named && !check && added.length > 0 && (
					<Message kind="hint">
						This score uses your data alone. The list under Predict also
						supposes some links, so its scores differ.
					</Message>
				)}
				<Outcome job={job} doing="Scoring the pair">
					{(value) => value && <Reasons {...value} />}
				</Outcome>
			</Card>
			{named && (
				<Card title="Around the pair">
					<Surroundings data={data} pair={[source, target]} method={method} />
				</Card>
			)}
		</div>
	);
}
