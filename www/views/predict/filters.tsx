/** Narrowing the list, and supposing links that the network does not have. */

import type { Side } from "linkcast";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Disclosure } from "../../parts/disclosure.js";
import { Message } from "../../parts/job.js";
import { NodeSearch } from "../../parts/node-search.js";
import type { Dataset } from "../../state/dataset.js";
import { settings, update } from "../../state/settings.js";

function Chips({
	labels,
	remove,
}: {
	labels: string[];
	remove(at: number): void;
}): JSX.Element {
	return (
		<>
			{labels.map((label, at) => (
				<button
					key={label}
					type="button"
					class="chip"
					aria-label={`Remove ${label}`}
					onClick={() => remove(at)}
				>
					<bdi>{label}</bdi> ✕
				</button>
			))}
		</>
	);
}

function NameList({
	data,
	label,
	side,
	setting,
}: {
	data: Dataset;
	label: string;
	side: Side;
	setting: "among" | "exclude";
}): JSX.Element {
	const names = settings.value[setting];
	const add = (name: string): void =>
		update({ [setting]: [...new Set([...names, name])] });
	return (
		<div class="row">
			<NodeSearch
				data={data}
				label={label}
				side={side}
				value=""
				onChange={add}
			/>
			<Chips
				labels={names}
				remove={(at) => update({ [setting]: names.toSpliced(at, 1) })}
			/>
		</div>
	);
}

/** The filters that are set, as options. */
export function filterOptions(): { among?: string[]; exclude?: string[] } {
	const { among, exclude } = settings.value;
	return {
		...(among.length > 0 && { among }),
		...(exclude.length > 0 && { exclude }),
	};
}

/** `side` is that of the partners. */
export function Filters({
	data,
	side,
}: {
	data: Dataset;
	side: Side;
}): JSX.Element {
	const { among, exclude } = settings.value;
	const active = among.length + exclude.length;
	return (
		<Disclosure
			summary={active ? `Filters (${active})` : "Filters"}
			startsOpen={active > 0}
		>
			<NameList
				data={data}
				label="Only these nodes"
				side={side}
				setting="among"
			/>
			<NameList data={data} label="Leave out" side={side} setting="exclude" />
		</Disclosure>
	);
}

export function WhatIf({ data }: { data: Dataset }): JSX.Element {
	const { added } = settings.value;
	const [[source, target], setPair] = useState<[string, string]>(["", ""]);
	const isPair =
		source !== "" &&
		target !== "" &&
		(source !== target || data.summary.bipartite);
	const suppose = (): void => {
		update({ added: [...added, [source, target]] });
		setPair(["", ""]);
	};
	return (
		<>
			<Disclosure summary="What if I add a link?">
				<div class="row">
					<NodeSearch
						data={data}
						label="From"
						side="source"
						value={source}
						onChange={(name) => setPair([name, target])}
					/>
					<NodeSearch
						data={data}
						label="To"
						side="target"
						value={target}
						onChange={(name) => setPair([source, name])}
					/>
					<button type="button" disabled={!isPair} onClick={suppose}>
						Suppose it
					</button>
				</div>
			</Disclosure>
			{added.length > 0 && (
				<Message kind="warning">
					The list supposes these links, on top of your data:{" "}
					<Chips
						labels={added.map((pair) => pair.join(" – "))}
						remove={(at) => update({ added: added.toSpliced(at, 1) })}
					/>
				</Message>
			)}
		</>
	);
}
