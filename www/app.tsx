import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { LessonsView } from "./lessons/view.js";
import { Link } from "./parts/controls.js";
import { Message } from "./parts/job.js";
import { openFile } from "./state/dataset.js";
import { catalogue, engineError, messageOf } from "./state/engine.js";
import { dark, linkWarning, settings } from "./state/settings.js";
import { Workbench } from "./views/workbench.js";

/** Takes a file dropped anywhere, and tells whether one is being dragged over the page. */
function useDrop(enabled: boolean): boolean {
	const [dragging, setDragging] = useState(false);
	useEffect(() => {
		const listening = new AbortController();
		const handle = (event: DragEvent): void => {
			if (!enabled || !event.dataTransfer?.types.includes("Files")) return;
			event.preventDefault();
			setDragging(
				event.type === "dragover" ||
					(event.type === "dragleave" && event.relatedTarget !== null),
			);
			const file =
				event.type === "drop" ? event.dataTransfer.files[0] : undefined;
			if (file) void openFile(file.name, () => file);
		};
		for (const type of ["dragover", "dragleave", "drop"] as const)
			addEventListener(type, handle, { signal: listening.signal });
		return () => listening.abort();
	}, [enabled]);
	return dragging;
}

function Content(): JSX.Element {
	const { view } = settings.value;
	const [crash] = useErrorBoundary();
	const fault = engineError.value ?? (crash && messageOf(crash));
	if (fault) {
		return (
			<Message kind="error">
				Linkcast stopped: {fault} <a href="./">Start again</a>, in a current
				browser.
			</Message>
		);
	}
	if (catalogue.value.length === 0)
		return (
			<p class="muted waiting" role="status">
				Starting Linkcast…
			</p>
		);
	return view === "lessons" ? <LessonsView /> : <Workbench view={view} />;
}

export function App(): JSX.Element {
	const { view, lesson, bare: wantsBare } = settings.value;
	const learning = view === "lessons";
	const bare = wantsBare && learning;
	const dragging = useDrop(!bare);
	useEffect(() => {
		document.title = `${((learning && lesson) || view).replace(/./, (first) => first.toUpperCase())} · Linkcast`;
	}, [view, lesson, learning]);
	const flipTheme = (): void => {
		dark.value = !dark.value;
	};
	return (
		<>
			{!bare && (
				<header class="masthead">
					<a class="brand" href="#v=1">
						<img src="./icon.svg" alt="" width="26" height="26" />
						Linkcast
					</a>
					<nav class="sections" aria-label="Sections">
						<Link
							to={learning ? { view: "predict", lesson: "" } : {}}
							current={!learning}
						>
							Workbench
						</Link>
						<Link to={{ view: "lessons", lesson: "" }} current={learning}>
							Lessons
						</Link>
					</nav>
					<button
						type="button"
						class="quiet"
						aria-label="Dark theme"
						aria-pressed={dark.value}
						onClick={flipTheme}
					>
						◐
					</button>
				</header>
			)}
			<main>
				{linkWarning.value && (
					<Message kind="warning">{linkWarning.value}</Message>
				)}
				<Content />
			</main>
			{dragging && <div class="drop-cover">Drop to see its predictions</div>}
		</>
	);
}
