import type { JSX } from "preact";
import { Link } from "../parts/controls.js";
import { Disclosure } from "../parts/disclosure.js";
import { DEFAULTS, toLink } from "../state/link.js";
import { settings } from "../state/settings.js";
import { Judging } from "./judging.js";
import { Leakage } from "./leakage.js";
import { Learning } from "./learning.js";
import { Neighbours } from "./neighbours.js";
import { Recommending } from "./recommending.js";
import { Synchrony } from "./synchrony.js";
import { Time } from "./time.js";
import { WhoIsNext } from "./who-is-next.js";

const LESSONS = [
	{
		id: "neighbours",
		title: "Neighbours",
		about: "Edit a small graph and watch the indices disagree.",
		Body: Neighbours,
	},
	{
		id: "synchrony",
		title: "Synchrony",
		about: "Being active at the same times is evidence too.",
		Body: Synchrony,
	},
	{
		id: "time",
		title: "Time",
		about: "Layer width, decay, and how much timing to blend in.",
		Body: Time,
	},
	{
		id: "judging",
		title: "Judging a predictor",
		about: "Splits, ties, and why AUC flatters when links are rare.",
		Body: Judging,
	},
	{
		id: "leakage",
		title: "Leakage",
		about: "How a test gives away its answers, and how to catch it.",
		Body: Leakage,
	},
	{
		id: "learning",
		title: "Learning to predict",
		about: "LSDN, one stage at a time.",
		Body: Learning,
	},
	{
		id: "recommending",
		title: "Recommending",
		about: "Two kinds of node, and popularity as the rival to beat.",
		Body: Recommending,
	},
	{
		id: "next",
		title: "Who is next",
		about: "Replay an office's messages, and guess each recipient.",
		Body: WhoIsNext,
	},
];

/** The frame, and a script that keeps it as tall as the lesson. */
function embedding(address: string, title: string): string {
	return [
		`<iframe src="${address.replaceAll("&", "&amp;")}" title="${title}" width="100%" height="1000" style="border: 0"></iframe>`,
		"<script>{",
		"  const frame = document.currentScript.previousElementSibling;",
		'  addEventListener("message", ({ source, data }) => {',
		"    if (source === frame.contentWindow && data.linkcastHeight) frame.height = data.linkcastHeight;",
		"  });",
		"}</script>",
	].join("\n");
}

function Contents(): JSX.Element {
	return (
		<div class="lesson contents">
			<h1>Short lessons</h1>
			<p>
				One idea each, with something to play with and a question to try. Each
				has its own link, and a bare form to embed in a course page.
			</p>
			<ol>
				{LESSONS.map(({ id, title, about }) => (
					<li key={id}>
						<Link to={{ lesson: id, play: {} }}>{title}</Link>
						<span class="muted">{about}</span>
					</li>
				))}
			</ol>
		</div>
	);
}

export function LessonsView(): JSX.Element {
	const { lesson: id, bare, play } = settings.value;
	const at = LESSONS.findIndex((lesson) => lesson.id === id);
	const [before, lesson, after] = [
		LESSONS[at - 1],
		LESSONS[at],
		LESSONS[at + 1],
	];
	if (!lesson) return <Contents />;
	const address = new URL(
		toLink({ ...DEFAULTS, view: "lessons", lesson: id, play, bare: true }),
		location.href,
	).href;
	return (
		<article class="lesson">
			{!bare && (
				<p class="eyebrow">
					Lesson {at + 1} of {LESSONS.length}
				</p>
			)}
			<h1>{lesson.title}</h1>
			<lesson.Body />
			{!bare && (
				<>
					<Disclosure summary="Embed this lesson">
						<textarea
							class="code"
							aria-label="HTML to embed this lesson"
							readOnly
							rows={9}
							value={embedding(address, lesson.title)}
						/>
					</Disclosure>
					<nav class="turn" aria-label="Other lessons">
						<Link to={{ lesson: before?.id ?? "", play: {} }}>
							← {before?.title ?? "All lessons"}
						</Link>
						{after ? (
							<Link to={{ lesson: after.id, play: {} }}>{after.title} →</Link>
						) : (
							<Link to={{ view: "data", lesson: "", play: {} }}>
								Try your own network →
							</Link>
						)}
					</nav>
				</>
			)}
		</article>
	);
}
