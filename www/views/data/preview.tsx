/** How a file was read, with every choice open to correction. */

import type { Columns, Inspection, Note, ReadOptions } from "linkcast";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Choice, Select, Switch } from "../../parts/controls.js";
import { Card, Message, Outcome, Scroller } from "../../parts/job.js";
import { reread, type Source } from "../../state/dataset.js";
import { pool, useJob } from "../../state/engine.js";

const ROLES = ["source", "target", "time", "weight"] as const;
type Roles = Partial<Record<(typeof ROLES)[number], number | undefined>>;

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

/** Each option with its label and choices. The labels hold the names that error messages use. */
const OPTIONS: [keyof ReadOptions, string, Choice<unknown>[]][] = [
	[
		"encoding",
		"Encoding",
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
	["delimiter", "Delimiter", DELIMITERS],
	[
		"header",
		"Header",
		[
			[true, "first row is a header"],
			[false, "first row is a link"],
		],
	],
	[
		"comments",
		"Comments",
		[
			[true, "# and % start comments"],
			[false, "no comments"],
		],
	],
	[
		"decimal",
		"Decimal mark",
		[
			[".", "point"],
			[",", "comma"],
		],
	],
	[
		"dateOrder",
		"Date order",
		[
			["dmy", "day first"],
			["mdy", "month first"],
			["ymd", "year first"],
		],
	],
	[
		"timeUnit",
		"Time unit",
		named("millisecond", "second", "minute", "hour", "day", "year"),
	],
];
const SWITCHES = [
	["directed", "Directed"],
	["bipartite", "Bipartite (two kinds of node)"],
	["skipBadRows", "Skip bad rows"],
] as const;

function Rows({
	source,
	inspection: { header, rows, columns },
}: {
	source: Source;
	inspection: Inspection;
}): JSX.Element {
	// Until both ends have a column, the choice waits here.
	const [draft, setDraft] = useState<Roles | undefined>(undefined);
	const roles: Roles = draft ?? columns ?? {};
	const roleOf = (column: number): keyof Roles | undefined =>
		ROLES.find((role) => roles[role] === column);
	const assign = (column: number, role: string): void => {
		const before = roleOf(column);
		// Taking a node role from another column swaps the two.
		const swapped =
			role === "source" || role === "target" ? roles[role] : undefined;
		const next = {
			...roles,
			...(before ? { [before]: swapped } : {}),
			...(role ? { [role]: column } : {}),
		};
		const complete = next.source !== undefined && next.target !== undefined;
		setDraft(complete ? undefined : next);
		if (complete)
			reread(source, { ...source.options, columns: next as Columns });
	};
	const positions = Array.from(
		{
			length: Math.min(
				header?.length ?? Math.max(...rows.map((row) => row.length)),
				100,
			),
		},
		(_, column) => column,
	);
	return (
		<>
			{draft && (
				<Message kind="hint">
					Choose a {draft.source === undefined ? "source" : "target"} column
					too.
				</Message>
			)}
			<Scroller label="The first rows">
				<table class="preview">
					<thead>
						<tr>
							{positions.map((column) => (
								<th key={column} scope="col">
									<span>{header?.[column] || `Column ${column}`}</span>
									<select
										aria-label={`Role of ${header?.[column] || `column ${column}`}`}
										value={roleOf(column) ?? ""}
										onChange={(event) =>
											assign(column, event.currentTarget.value)
										}
									>
										<option value="">unused</option>
										{ROLES.map((role) => (
											<option key={role}>{role}</option>
										))}
									</select>
								</th>
							))}
						</tr>
					</thead>
					<tbody>
						{[...rows.slice(0, 5).entries()].map(([line, row]) => (
							<tr key={line}>
								{positions.map((column) => (
									<td key={column} class={roleOf(column) ? undefined : "muted"}>
										{row[column]}
									</td>
								))}
							</tr>
						))}
					</tbody>
				</table>
			</Scroller>
		</>
	);
}

export function Notes({ notes }: { notes: Note[] }): JSX.Element | null {
	if (notes.length === 0) return null;
	return (
		<ul class="notes">
			{notes.map((note) => (
				<li key={note.message}>{note.message}</li>
			))}
		</ul>
	);
}

/** `notes` are those of the network, if the file could be read. */
export function Preview({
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
	const set = (change: ReadOptions): void =>
		reread(source, { ...options, ...change });
	const found: Record<string, string | undefined> = {
		encoding: "UTF-8, or as marked",
		delimiter: DELIMITERS.find(
			([mark]) => mark === job.value?.delimiter,
		)?.[1].concat(" (found)"),
		header: job.value?.header ? "found" : "none found",
	};
	return (
		<Card
			title={`How ${source.name} is read`}
			wide
			tools={job.value?.format && <span class="tag">{job.value.format}</span>}
		>
			<Outcome job={job} doing="Looking at the file">
				{(inspection) => (
					<>
						{inspection.error?.choices && (
							<fieldset class="choices">
								<legend>Which is it?</legend>
								{inspection.error.choices.map((choice) => (
									<button
										key={choice.label}
										type="button"
										onClick={() => set(choice.options)}
									>
										{choice.label}
									</button>
								))}
							</fieldset>
						)}
						{inspection.rows.length > 0 && (
							<Rows source={source} inspection={inspection} />
						)}
						<Notes notes={notes ?? inspection.notes} />
					</>
				)}
			</Outcome>
			<div class="row">
				{OPTIONS.map(([name, label, choices]) => {
					const automatic =
						(options[name] === undefined && found[name]) || "automatic";
					// Another delimiter moves the columns, so roles are worked out afresh.
					const change = (value: unknown): void =>
						set({
							[name]: value,
							...(name === "delimiter" ? { columns: undefined } : {}),
						});
					return (
						<Select<unknown>
							key={name}
							label={label}
							value={options[name]}
							choices={[[undefined, automatic], ...choices]}
							onChange={change}
						/>
					);
				})}
			</div>
			<div class="row">
				{SWITCHES.map(([name, label]) => (
					<Switch
						key={name}
						label={label}
						value={
							options[name] ??
							(name === "bipartite" && job.value?.bipartite === true)
						}
						onChange={(on) =>
							set({
								...(name === "skipBadRows"
									? {}
									: { directed: undefined, bipartite: undefined }),
								// Left unset, two sides are worked out from the file.
								[name]: name === "bipartite" ? on : on || undefined,
							})
						}
					/>
				))}
			</div>
		</Card>
	);
}
