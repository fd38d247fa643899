/** A file that could not be read: a question if it is only ambiguous, else the error. */

import type { Choice, Inspection, NodeOptions, Summary } from "linkcast";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { moment } from "../format.js";
import { Link } from "../parts/controls.js";
import { Message } from "../parts/job.js";
import { sizeOf } from "../sides.js";
import { dataset, type Failure, failure } from "../state/dataset.js";
import { pool, useJob } from "../state/engine.js";
import { reread, rereadNodes } from "../state/files.js";
import { settings } from "../state/settings.js";
import type { Source } from "../state/source.js";
import { inPageWords } from "../wording.js";

/** A larger file is only glanced at for a preview, and not read whole. */
const MOST_PREVIEWED_BYTES = 5e6;
const PREVIEWED_ROWS = 2;

function firstLinks({ rows, columns }: Inspection): string {
	if (!columns) return "";
	const links = rows
		.slice(0, PREVIEWED_ROWS)
		.map((row) => `${row[columns.source]} – ${row[columns.target]}`);
	return `First rows: ${links.join("; ")}.`;
}

function outline(summary: Summary): string {
	const { time, attributes } = summary;
	const span = time
		? `, from ${moment(time.first, time)} to ${moment(time.last, time)}`
		: "";
	const columns = attributes
		.map(({ name, nodes }) => `${name} for ${nodes}`)
		.join(", ");
	return `${sizeOf(summary)}${span}.${columns && ` Attributes: ${columns}.`}`;
}

/** What a choice would give. */
async function preview(
	{ bytes, options, nodes }: Source,
	{ options: chosen }: Choice,
	inNodes: boolean,
): Promise<string> {
	const reading = inNodes ? options : { ...options, ...chosen };
	const inspection = await pool.inspect(bytes, reading);
	const rows = inNodes ? "" : firstLinks(inspection);
	if (bytes.length > MOST_PREVIEWED_BYTES) return rows;
	try {
		using network = await pool.readNetwork(bytes, reading);
		if (inNodes && nodes)
			await network.addNodes(nodes.bytes, {
				...nodes.options,
				...(chosen as NodeOptions),
			});
		return `${outline(await network.summary())} ${rows}`;
	} catch {
		return `${rows} More needs settling after this.`;
	}
}

function ChoiceButton({
	source,
	choice,
	inNodes,
}: {
	source: Source;
	choice: Choice;
	inNodes: boolean;
}): JSX.Element {
	const job = useJob(["choice", source.id, source.options, choice], () =>
		preview(source, choice, inNodes),
	);
	const choose = (): void => {
		if (inNodes) void rereadNodes(source, choice.options as NodeOptions);
		else reread(source, { ...source.options, ...choice.options }, "predict");
	};
	return (
		<button type="button" onClick={choose}>
			<strong>{choice.label}</strong>
			<span class="muted">{job.value}</span>
		</button>
	);
}

function Details({ failed }: { failed: Failure }): JSX.Element {
	const { name, message, source, choices, inNodes, retry } = failed;
	const inUse = dataset.value?.source.name;
	const closing = (
		<p>
			{inUse && `${inUse} is still in use. `}
			{retry && (
				<button type="button" class="primary" onClick={retry}>
					Try again
				</button>
			)}{" "}
			<button
				type="button"
				onClick={() => {
					failure.value = { ...failed, dismissed: true };
				}}
			>
				Dismiss
			</button>
		</p>
	);
	const buttons =
		source && choices?.length
			? choices.map((choice) => (
					<ChoiceButton
						key={choice.label}
						source={source}
						choice={choice}
						inNodes={inNodes}
					/>
				))
			: undefined;
	if (buttons && failed.isQuestion)
		return (
			<Message kind="hint">
				<fieldset class="choices">
					<legend>How should {name} be read?</legend>
					<p>{inPageWords(message)}</p>
					{buttons}
				</fieldset>
				{closing}
			</Message>
		);
	return (
		<Message kind="error">
			<p>
				<strong>{name} could not be read.</strong> {inPageWords(message)}{" "}
				{source && !inNodes && settings.value.view !== "data" && (
					<Link to={{ view: "data" }}>Correct how it is read.</Link>
				)}{" "}
			</p>
			{buttons && <div class="choices">{buttons}</div>}
			{closing}
		</Message>
	);
}

export function Problem({ failed }: { failed: Failure }): JSX.Element {
	const holder = useRef<HTMLDivElement>(null);
	useEffect(() => {
		holder.current?.scrollIntoView({ block: "nearest" });
		// Someone who is correcting the file stays on their control.
		if (!document.activeElement?.closest(".reading-options"))
			holder.current?.focus({ preventScroll: true });
	}, [failed]);
	return (
		<div class="problem" ref={holder} tabIndex={-1}>
			<Details failed={failed} />
		</div>
	);
}
