/** Cards, messages, and the progress, cancelled and failed states of a job. */

import type { Note } from "linkcast";
import type { ComponentChildren, JSX } from "preact";
import type { Job } from "../state/engine.js";
import { inPageWords } from "../wording.js";

export function Card({
	title,
	tools,
	children,
	wide,
}: {
	title: string;
	tools?: ComponentChildren;
	wide?: boolean;
	children: ComponentChildren;
}): JSX.Element {
	return (
		<section class={wide ? "card wide" : "card"}>
			<header>
				<h2>{title}</h2>
				{tools && <div class="tools">{tools}</div>}
			</header>
			{children}
		</section>
	);
}

export function Message({
	kind,
	children,
}: {
	kind: "error" | "warning" | "hint";
	children: ComponentChildren;
}): JSX.Element {
	return (
		<div
			class={`message ${kind}`}
			role={kind === "error" ? "alert" : undefined}
		>
			{children}
		</div>
	);
}

export function Working({
	doing,
	progress,
	cancel,
}: {
	doing: string;
	progress?: number | undefined;
	cancel(): void;
}): JSX.Element {
	return (
		<div class="working">
			<span role="status">{doing}…</span>
			{progress ? (
				<progress aria-label={doing} value={progress} />
			) : (
				<progress aria-label={doing} />
			)}
			<button type="button" onClick={cancel}>
				Cancel
			</button>
		</div>
	);
}

/** Shows a job's result through `children`, with its state above. */
export function Outcome<T>({
	job,
	doing,
	children,
}: {
	job: Job<T>;
	doing: string;
	children: (value: T) => ComponentChildren;
}): JSX.Element {
	const running = job.progress !== undefined;
	return (
		<div class="outcome" aria-busy={running}>
			{running && (
				<Working doing={doing} progress={job.progress} cancel={job.cancel} />
			)}
			{job.cancelled && (
				<Message kind="hint">
					Cancelled. Change a setting, or{" "}
					<button type="button" onClick={job.retry}>
						Run again
					</button>
				</Message>
			)}
			{job.error && <Message kind="error">{job.error}</Message>}
			{job.value !== undefined && !(job.cancelled && job.stale) && (
				<div class={job.stale ? "stale" : undefined}>{children(job.value)}</div>
			)}
		</div>
	);
}

/** Lets a wide table scroll by itself, from the keyboard too. */
export function Scroller({
	label,
	children,
}: {
	label: string;
	children: ComponentChildren;
}): JSX.Element {
	return (
		// biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
		<section class="scroller" aria-label={label} tabIndex={0}>
			{children}
		</section>
	);
}

export function Facts({
	facts,
}: {
	facts: [name: string, value: string][];
}): JSX.Element {
	return (
		<dl class="facts">
			{facts.map(([name, value]) => (
				<div key={name}>
					<dt>{name}</dt>
					<dd>{value}</dd>
				</div>
			))}
		</dl>
	);
}

export function Notes({ notes }: { notes: Note[] }): JSX.Element | null {
	if (notes.length === 0) return null;
	return (
		<ul class="notes">
			{notes.map((note) => (
				<li key={note.message}>{inPageWords(note.message)}</li>
			))}
		</ul>
	);
}
