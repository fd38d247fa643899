import type { Summary } from "linkcast";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Field, Segmented, Select, useDraft } from "../parts/controls.js";
import { Message } from "../parts/job.js";
import { asksEvent, asksFuture, candidatesFor } from "../state/protocol.js";
import { settings, update } from "../state/settings.js";

/** Only the source side acts, so a node of the other side and its filters go. */
const SOURCE_SIDE = {
	side: "source" as const,
	node: "",
	among: [],
	exclude: [],
};
const LARGEST_SEED = 2 ** 32 - 1;

/** The question that Compare, Predict and Explain all answer. */
export function Question({ summary }: { summary: Summary }): JSX.Element {
	const { question, seed, side } = settings.value;
	const draft = useDraft(String(seed));
	const [refused, setRefused] = useState(false);
	const setSeed = ({ valueAsNumber, validity }: HTMLInputElement): void => {
		setRefused(!validity.valid);
		if (validity.valid) update({ seed: valueAsNumber });
	};
	const needs = summary.time ? "" : " (needs time)";
	return (
		<>
			<div class="row question">
				<Segmented
					label="Question"
					value={summary.time ? question : "missing"}
					onChange={(question) =>
						update({
							question,
							...(question === "event" && side === "target" && SOURCE_SIDE),
						})
					}
					choices={[
						["missing", "Which links are missing?"],
						["next", `Which links come next?${needs}`, !summary.time],
						["event", `Who is next?${needs}`, !summary.time],
					]}
				/>
				{!asksEvent(summary) && (
					<Select
						label="Among"
						value={candidatesFor(summary)}
						onChange={(candidates) => update({ candidates })}
						choices={[
							["unlinked", "all unlinked pairs"],
							["two-hop", "pairs two hops apart", summary.bipartite],
							["all", "all pairs, as links repeat", !asksFuture(summary)],
						]}
					/>
				)}
				<Field label="Seed">
					{(id) => (
						<input
							id={id}
							class="short"
							type="number"
							required
							min={0}
							max={LARGEST_SEED}
							aria-invalid={refused}
							{...draft.props}
							onChange={(event) => setSeed(event.currentTarget)}
						/>
					)}
				</Field>
			</div>
			{refused && (
				<Message kind="error">
					A seed is a whole number from 0 to {LARGEST_SEED}. The results still
					use {seed}.
				</Message>
			)}
		</>
	);
}
