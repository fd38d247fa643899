import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { LessonsView } from "./lessons/view.js";
import { Link } from "./parts/controls.js";
import { DropCover } from "./parts/drop.js";
import { Message } from "./parts/job.js";
import { capital } from "./sides.js";
import { catalogue, engineError, messageOf } from "./state/engine.js";
import { dark, flipTheme, linkWarning, settings } from "./state/settings.js";
import { Workbench } from "./views/workbench.js";

/** Moves the focus to the heading of a new view, unless it is on something that both views have. */
function useFocusOnArrival(place: string): void {
	const before = useRef(place);
	useEffect(() => {
		if (before.current === place) return;
		before.current = place;
		if (
			document.activeElement?.closest(".steps, .masthead, .heading, .problem")
		)
			return;
		const heading = document.querySelector("h1");
		heading?.setAttribute("tabindex", "-1");
		heading?.focus({ preventScroll: true });
	}, [place]);
}

/** Tells the page that embeds a lesson how tall the frame should be. */
function useHeightReports(enabled: boolean): void {
	useEffect(() => {
		if (!enabled || parent === window) return;
		const observer = new ResizeObserver(() => {
			const height = Math.ceil(document.body.getBoundingClientRect().height);
			parent.postMessage({ linkcastHeight: height }, "*");
		});
		observer.observe(document.body);
		return () => observer.disconnect();
	}, [enabled]);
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
	useFocusOnArrival(`${view} ${lesson}`);
	useHeightReports(bare);
	useEffect(() => {
		document.title = `${capital((learning && lesson) || view)} · Linkcast`;
	}, [view, lesson, learning]);
	return (
		<>
			{!bare && (
				<header class="masthead">
					<Link class="brand" to={{ view: "predict", lesson: "", play: {} }}>
						<img src="./icon.svg" alt="" width="26" height="26" />
						Linkcast
					</Link>
					<nav class="sections" aria-label="Sections">
						<Link
							to={learning ? { view: "predict", lesson: "", play: {} } : {}}
							current={!learning}
						>
							Workbench
						</Link>
						<Link
							to={{ view: "lessons", lesson: "", play: {} }}
							current={learning}
						>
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
			<main class={bare ? "bare" : undefined}>
				{linkWarning.value && (
					<Message kind="warning">{linkWarning.value}</Message>
				)}
				<Content />
			</main>
			{!bare && <DropCover />}
		</>
	);
}
