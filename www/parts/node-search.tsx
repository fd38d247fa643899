import type { Side } from "linkcast";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Dataset } from "../state/dataset.js";
import { useJob } from "../state/engine.js";
import { Field, useDraft } from "./controls.js";

const SUGGESTIONS = 30;

interface Props {
	data: Dataset;
	label: string;
	side: Side;
	value: string;
	onChange(name: string): void;
}

/** A box for a node's name, which suggests names as one types. */
export function NodeSearch({
	data,
	label,
	side,
	value,
	onChange,
}: Props): JSX.Element {
	const draft = useDraft(value);
	const all = useJob(["nodes", data.key], () => data.network.nodes()).value;
	const { sourceNodes } = data.summary;
	const names = useMemo(
		() =>
			(sourceNodes === undefined
				? all
				: side === "source"
					? all?.slice(0, sourceNodes)
					: all?.slice(sourceNodes)) ?? [],
		[all, side, sourceNodes],
	);
	const lower = draft.value.trim().toLowerCase();
	const matches = useMemo(
		() => names.filter((name) => name.toLowerCase().includes(lower)),
		[names, lower],
	);
	const commit = (text: string): void => {
		const name = names.includes(text)
			? text
			: (names.find((own) => own.toLowerCase() === text.trim().toLowerCase()) ??
				text.trim());
		if (name !== value) onChange(name);
	};
	return (
		<Field label={label}>
			{(id) => (
				<>
					<input
						id={id}
						type="search"
						list={`${id}-names`}
						autoComplete="off"
						placeholder={names[0] && `such as ${names[0]}`}
						{...draft}
						onChange={(event) => commit(event.currentTarget.value)}
					/>
					<datalist id={`${id}-names`}>
						{matches.slice(0, SUGGESTIONS).map((name) => (
							<option key={name} value={name} />
						))}
					</datalist>
				</>
			)}
		</Field>
	);
}
