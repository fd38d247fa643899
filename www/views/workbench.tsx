import type { JSX } from "preact";
import { counted } from "../format.js";
import { Link } from "../parts/controls.js";
import { Message, Working } from "../parts/job.js";
import { findSample } from "../samples/list.js";
import { capital, sizeOf } from "../sides.js";
import { type Dataset, dataset, failure, loading } from "../state/dataset.js";
import { openFile } from "../state/files.js";
import { VIEWS } from "../state/link.js";
import { asksEvent } from "../state/protocol.js";
import { settings } from "../state/settings.js";
import { isOwn } from "../state/source.js";
import { keptFiles, storageProblem } from "../state/storage.js";
import { CompareView } from "./compare/view.js";
import { FilePicker } from "./data/sources.js";
import { DataStep } from "./data/view.js";
import { ExplainView } from "./explain/view.js";
import { NextCompare } from "./next/compare.js";
import { NextExplain, NextPredict } from "./next/predict.js";
import { PredictView } from "./predict/view.js";
import { Problem } from "./problem.js";
import { Question } from "./question.js";

const FOR_LINKS = {
	compare: CompareView,
	predict: PredictView,
	explain: ExplainView,
};
const FOR_EVENTS = {
	compare: NextCompare,
	predict: NextPredict,
	explain: NextExplain,
};

function Heading({
	data: { source, summary },
}: {
	data: Dataset;
}): JSX.Element {
	const { events, time, notes } = summary;
	const isKept = keptFiles.value.some((file) => file.id === source.id);
	return (
		<p class="muted">
			{sizeOf(summary)}
			{time && `, ${counted(events, "timed event")}`}.{" "}
			{notes.length > 0 && (
				<Link to={{ view: "data" }}>
					{counted(notes.length, "note")} on how it was read
				</Link>
			)}{" "}
			{isKept && <span class="tag">Kept in this browser</span>}
		</p>
	);
}

function titleOf(data: Dataset | undefined): string | undefined {
	if (!data) return "Link prediction";
	return isOwn(data.source)
		? data.source.name
		: findSample(data.source.origin.sample)?.name;
}

export function Workbench({
	view,
}: {
	view: (typeof VIEWS)[number];
}): JSX.Element {
	const [data, failed, busy] = [dataset.value, failure.value, loading.value];
	const isPrivate = data && isOwn(data.source);
	// While a sample replaces a user's file, its names must not be chosen into a link that is public.
	const leaving = isPrivate && settings.value.sample !== "own";
	const answers = data && asksEvent(data.summary) ? FOR_EVENTS : FOR_LINKS;
	const Answer = view === "data" ? undefined : answers[view];
	return (
		<>
			<div class="heading">
				<div>
					<h1>{titleOf(data)}</h1>
					{data && <Heading data={data} />}
				</div>
				<div class="invitation">
					<span class="muted">
						Drop an edge list here. It stays in your browser.
					</span>
					<FilePicker
						label="Open a file"
						primary
						onPick={(file) => openFile(file.name, () => file)}
					/>
				</div>
			</div>
			<nav class="steps" aria-label="Steps">
				{VIEWS.map((own) => (
					<Link key={own} to={{ view: own }} current={own === view}>
						{capital(own)}
					</Link>
				))}
			</nav>
			{busy && <Working doing={`Reading ${busy.name}`} cancel={busy.cancel} />}
			{isPrivate && storageProblem.value && (
				<Message kind="warning">{storageProblem.value}</Message>
			)}
			{failed && !failed.dismissed && <Problem failed={failed} />}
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
