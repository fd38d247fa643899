import { distance } from "fastest-levenshtein";
import type { Side } from "linkcast";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Dataset } from "../state/dataset.js";
import { useJob } from "../state/engine.js";
import { Field, useDraft } from "./controls.js";

const SUGGESTIONS = 30;
const NEAR_MATCHES = 4;

const folded = (name: string): string =>
	name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The names that hold what was typed, or are a slip or two from it, nearest first. */
function nearMatches(typed: string, names: string[]): string[] {
	const wanted = folded(typed);
	const mostSlips = Math.ceil(wanted.length / 3);
	const near: { name: string; slips: number }[] = [];
	for (const name of names) {
		const plain = folded(name);
		const slips = distance(wanted, plain);
		if (slips <= mostSlips || plain.includes(wanted))
			near.push({ name, slips });
	}
	near.sort((a, b) => a.slips - b.slips);
	return near.slice(0, NEAR_MATCHES).map(({ name }) => name);
}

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
	const lower = draft.props.value.trim().toLowerCase();
	const matches = useMemo(
		() => names.filter((name) => name.toLowerCase().includes(lower)),
		[names, lower],
	);
	const [unknown, setUnknown] = useState<
		{ name: string; near: string[] } | undefined
	>(undefined);
	useEffect(() => setUnknown(undefined), [value]);
	const commit = (text: string): void => {
		const typed = text.trim();
		const name = names.includes(text)
			? text
			: names.find((own) => own.toLowerCase() === typed.toLowerCase());
		const isUnknown = all !== undefined && typed !== "" && name === undefined;
		setUnknown(
			isUnknown ? { name: typed, near: nearMatches(typed, names) } : undefined,
		);
		if (isUnknown) return;
		draft.reset();
		if ((name ?? typed) !== value) onChange(name ?? typed);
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
						{...draft.props}
						onChange={(event) => commit(event.currentTarget.value)}
					/>
					<datalist id={`${id}-names`}>
						{matches.slice(0, SUGGESTIONS).map((name) => (
							<option key={name} value={name} />
						))}
					</datalist>
					{unknown && (
						<p class="near" role="status">
							No node is called <bdi>{unknown.name}</bdi>.
							{unknown.near.length > 0 && " Did you mean:"}
							{unknown.near.map((name) => (
								<button
									key={name}
									type="button"
									class="chip"
									onClick={() => commit(name)}
								>
									{name}
								</button>
							))}
						</p>
					)}
				</>
			)}
		</Field>
	);
}
