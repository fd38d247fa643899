import type { JSX } from "preact";
import { Link } from "../parts/controls.js";
import { Disclosure } from "../parts/disclosure.js";
import { DEFAULTS, toLink } from "../state/link.js";
import { settings } from "../state/settings.js";
import { Judging } from "./judging.js";
import { Leakage } from "./leakage.js";
import { Learning } from "./learning.js";
import { Neighbours } from "./neighbours.js";
import { Synchrony } from "./synchrony.js";
import { Time } from "./time.js";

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
];

function Contents(): JSX.Element {
	return (
		<div class="lesson contents">
			<h1>Six short lessons</h1>
			<p>
				One idea each, with something to play with and a question to try. Each
				has its own link, and a bare form to embed in a course page.
			</p>
			<ol>
				{LESSONS.map(({ id, title, about }) => (
					<li key={id}>
						<Link to={{ lesson: id }}>{title}</Link>
						<span class="muted">{about}</span>
					</li>
				))}
			</ol>
		</div>
	);
}

export function LessonsView(): JSX.Element {
	const { lesson: id, bare } = settings.value;
	const at = LESSONS.findIndex((lesson) => lesson.id === id);
	const [before, lesson, after] = [
		LESSONS[at - 1],
		LESSONS[at],
		LESSONS[at + 1],
	];
	if (!lesson) return <Contents />;
	const address = new URL(
		toLink({ ...DEFAULTS, view: "lessons", lesson: id, bare: true }),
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
							rows={3}
							value={`<iframe src="${address.replaceAll("&", "&amp;")}" title="${lesson.title}" width="100%" height="1000"></iframe>`}
						/>
					</Disclosure>
					<nav class="turn" aria-label="Other lessons">
						<Link to={{ lesson: before?.id ?? "" }}>
							← {before?.title ?? "All lessons"}
						</Link>
						{after ? (
							<Link to={{ lesson: after.id }}>{after.title} →</Link>
						) : (
							<Link to={{ view: "data", lesson: "" }}>
								Try your own network →
							</Link>
						)}
					</nav>
				</>
			)}
		</article>
	);
}
