import type { JSX } from "preact";
import { counted } from "../format.js";
import { Link } from "../parts/controls.js";
import { Message, Working } from "../parts/job.js";
import { findSample } from "../samples/list.js";
import {
	type Dataset,
	dataset,
	failure,
	isOwn,
	loading,
} from "../state/dataset.js";
import { VIEWS } from "../state/link.js";
import { settings } from "../state/settings.js";
import { CompareView } from "./compare/view.js";
import { FilePicker } from "./data/sources.js";
import { DataStep } from "./data/view.js";
import { ExplainView } from "./explain/view.js";
import { PredictView } from "./predict/view.js";
import { Question } from "./question.js";

const ANSWERS = {
	compare: CompareView,
	predict: PredictView,
	explain: ExplainView,
};

function Heading({
	data: { source, summary },
}: {
	data: Dataset;
}): JSX.Element {
	const { nodes, links, events, time, directed, bipartite, notes } = summary;
	const kind = directed
		? "directed link"
		: bipartite
			? "two-sided link"
			: "link";
	return (
		<div>
			<h1>
				{isOwn(source) ? source.name : findSample(source.origin.sample)?.name}
			</h1>
			<p class="muted">
				{counted(nodes, "node")}, {counted(links, kind)}
				{time && `, ${counted(events, "timed event")}`}.{" "}
				{notes.length > 0 && (
					<Link to={{ view: "data" }}>
						{counted(notes.length, "note")} on how it was read
					</Link>
				)}
			</p>
		</div>
	);
}

export function Workbench({
	view,
}: {
	view: (typeof VIEWS)[number];
}): JSX.Element {
	const [data, failed, busy] = [dataset.value, failure.value, loading.value];
	// While a sample replaces a user's file, its names must not be chosen into a link that is public.
	const leaving = data && isOwn(data.source) && settings.value.sample !== "own";
	const Answer = view === "data" ? undefined : ANSWERS[view];
	return (
		<>
			<div class="heading">
				{data ? <Heading data={data} /> : <h1>Link prediction</h1>}
				<div class="invitation">
					<span class="muted">
						Drop an edge list here. It stays in your browser.
					</span>
					<FilePicker label="Open a file" />
				</div>
			</div>
			<nav class="steps" aria-label="Steps">
				{VIEWS.map((own) => (
					<Link
						key={own}
						to={{ view: own }}
						current={own === settings.value.view}
					>
						{own.replace(/./, (first) => first.toUpperCase())}
					</Link>
				))}
			</nav>
			<div class="reading">
				{busy && (
					<Working doing={`Reading ${busy.name}`} cancel={busy.cancel} />
				)}
			</div>
			{failed && (
				<Message kind="error">
					<p>
						<strong>{failed.name} could not be read.</strong> {failed.message}
					</p>
					<p>
						{failed.source &&
							(view === "data" ? (
								"Correct how it is read below, or open another file. "
							) : (
								<Link to={{ view: "data" }}>Correct how it is read. </Link>
							))}
						{data && `${data.source.name} is still in use. `}
						<button
							type="button"
							onClick={() => {
								failure.value = undefined;
							}}
						>
							Dismiss
						</button>
					</p>
				</Message>
			)}
			{!Answer && <DataStep />}
			{Answer && data && <Question summary={data.summary} />}
			{Answer && data && !leaving && <Answer key={data.key} data={data} />}
			{Answer && !data && !busy && (
				<Message kind="hint">
					No network is loaded. Open a file, or{" "}
					<Link to={{ view: "data" }}>choose a sample</Link>.
				</Message>
			)}
		</>
	);
}
