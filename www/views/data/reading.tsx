/** How a file was read, with every choice open to correction. */

import type { Inspection, Note, ReadOptions } from "linkcast";
import type { JSX } from "preact";
import { type Choice, Select, Switch } from "../../parts/controls.js";
import { Card, Notes, Outcome } from "../../parts/job.js";
import { pool, useJob } from "../../state/engine.js";
import { reread } from "../../state/files.js";
import { isAnySet, type Source } from "../../state/source.js";
import { OPTION_LABELS } from "../../wording.js";
import { Roles } from "./roles.js";

const named = (...values: string[]): Choice<unknown>[] =>
	values.map((value) => [value, value]);
const DELIMITERS: Choice<unknown>[] = [
	[",", "comma"],
	[";", "semicolon"],
	["\t", "tab"],
	["|", "bar"],
	[" ", "blanks"],
	["::", "two colons"],
];

const MENUS: [keyof typeof OPTION_LABELS, Choice<unknown>[]][] = [
	[
		"encoding",
		named(
			"windows-1252",
			"windows-1250",
			"windows-1251",
			"utf-16le",
			"macintosh",
			"shift_jis",
			"gb18030",
			"big5",
			"euc-kr",
		),
	],
	["delimiter", DELIMITERS],
	[
		"header",
		[
			[true, "first row is a header"],
			[false, "first row is a link"],
		],
	],
	[
		"comments",
		[
			[true, "# and % start comments"],
			[false, "no comments"],
		],
	],
	[
		"decimal",
		[
			[".", "point"],
			[",", "comma"],
		],
	],
	[
		"dateOrder",
		[
			["dmy", "day first"],
			["mdy", "month first"],
			["ymd", "year first"],
		],
	],
	["timeUnit", named("millisecond", "second", "minute", "hour", "day", "year")],
	[
		"layout",
		[
			["links", "one link a row"],
			["matrix", "a matrix"],
			["adjacency", "a node, then its partners"],
			["baskets", "one basket a row"],
			["transposed", "one link a column"],
		],
	],
	[
		"zeros",
		[
			["keep", "is a link"],
			["drop", "is no link"],
		],
	],
];

interface Props {
	options: ReadOptions;
	inspection: Inspection | undefined;
	set(change: ReadOptions): void;
}

function Menus({ options, inspection, set }: Props): JSX.Element {
	const found: Record<string, string | undefined> = {
		encoding: "UTF-8, or as marked",
		delimiter: DELIMITERS.find(
			([mark]) => mark === inspection?.delimiter,
		)?.[1].concat(" (found)"),
		header: inspection?.header ? "found" : "none found",
	};
	return (
		<div class="row">
			{MENUS.map(([name, choices]) => {
				const automatic =
					(options[name] === undefined && found[name]) || "automatic";
				// These move the columns, so roles are worked out afresh.
				const afresh =
					name === "delimiter" || name === "layout"
						? { columns: undefined }
						: {};
				return (
					<Select<unknown>
						key={name}
						label={OPTION_LABELS[name]}
						value={options[name]}
						choices={[[undefined, automatic], ...choices]}
						onChange={(value) => set({ [name]: value, ...afresh })}
					/>
				);
			})}
		</div>
	);
}

function Switches({ options, inspection, set }: Props): JSX.Element {
	const learned = options.attributes ?? [];
	const learn = (name: string, on: boolean): void =>
		set({
			attributes: on
				? [...learned, name]
				: learned.filter((other) => other !== name),
		});
	return (
		<div class="row">
			<Switch
				label={OPTION_LABELS.directed}
				value={options.directed ?? false}
				onChange={(on) =>
					set({ directed: on || undefined, bipartite: undefined })
				}
			/>
			<Switch
				label={OPTION_LABELS.bipartite}
				value={options.bipartite ?? inspection?.bipartite === true}
				onChange={(bipartite) => set({ bipartite, directed: undefined })}
			/>
			<Switch
				label={OPTION_LABELS.skipBadRows}
				value={options.skipBadRows ?? false}
				onChange={(on) => set({ skipBadRows: on || undefined })}
			/>
			{inspection?.attributes.map((name) => (
				<Switch
					key={name}
					label={`Learn from the nodes' ${name}`}
					value={learned.includes(name)}
					onChange={(on) => learn(name, on)}
				/>
			))}
		</div>
	);
}

/** `notes` are those of the network, if the file could be read. */
export function Reading({
	source,
	notes,
}: {
	source: Source;
	notes: Note[] | undefined;
}): JSX.Element {
	const { options } = source;
	const job = useJob(["inspect", source.id, options], ({ signal }) =>
		pool.inspect(source.bytes, { ...options, signal }),
	);
	const props: Props = {
		options,
		inspection: job.value,
		set: (change) => reread(source, { ...options, ...change }),
	};
	const tools = (
		<>
			{isAnySet(options) && (
				<button type="button" class="quiet" onClick={() => reread(source, {})}>
					Undo my choices
				</button>
			)}
			{job.value?.format && <span class="tag">{job.value.format}</span>}
		</>
	);
	return (
		<Card title={`How ${source.name} is read`} wide tools={tools}>
			<div class="reading-options">
				<Outcome job={job} doing="Looking at the file">
					{(inspection) => (
						<>
							{inspection.rows.length > 0 && (
								<Roles
									key={JSON.stringify(options)}
									source={source}
									inspection={inspection}
								/>
							)}
							<Notes notes={notes ?? inspection.notes} />
						</>
					)}
				</Outcome>
				<Menus {...props} />
				<Switches {...props} />
			</div>
		</Card>
	);
}
