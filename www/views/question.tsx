import type { Summary } from "linkcast";
import type { JSX } from "preact";
import { Field, Segmented, Select, useDraft } from "../parts/controls.js";
import { asksNext, candidatesFor } from "../state/protocol.js";
import { settings, update } from "../state/settings.js";

/** The question that Compare, Predict and Explain all answer. */
export function Question({ summary }: { summary: Summary }): JSX.Element {
	const next = asksNext(summary);
	const draft = useDraft(String(settings.value.seed));
	const setSeed = ({
		valueAsNumber: seed,
		validity,
	}: HTMLInputElement): void => {
		if (validity.valid) update({ seed });
	};
	return (
		<div class="row question">
			<Segmented
				label="Question"
				value={next ? "next" : "missing"}
				onChange={(question) => update({ question })}
				choices={[
					["missing", "Which links are missing?"],
					[
						"next",
						summary.time
							? "Which links come next?"
							: "Which come next? (needs time)",
						!summary.time,
					],
				]}
			/>
			<Select
				label="Among"
				value={candidatesFor(summary)}
				onChange={(candidates) => update({ candidates })}
				choices={[
					["unlinked", "all unlinked pairs"],
					["two-hop", "pairs two hops apart", summary.bipartite],
					["all", "all pairs, as links repeat", !next],
				]}
			/>
			<Field label="Seed">
				{(id) => (
					<input
						id={id}
						class="short"
						type="number"
						required
						min={0}
						max={4294967295}
						{...draft}
						onChange={(event) => setSeed(event.currentTarget)}
					/>
				)}
			</Field>
		</div>
	);
}
