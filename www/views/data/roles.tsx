/** A file's first rows, with a menu above each column for its role. */

import type { Columns, Inspection } from "linkcast";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Scroller } from "../../parts/job.js";
import { reread } from "../../state/files.js";
import type { Source } from "../../state/source.js";

const ROLES = ["source", "target", "time", "weight", "type"] as const;
const MOST_COLUMNS = 100;
const SHOWN_ROWS = 5;

/** `roles` has one entry for each column, empty if it is unused. */
function faultOf(roles: string[]): string | undefined {
	for (const role of ROLES) {
		const columns = roles.filter((own) => own === role).length;
		if (columns > 1) return `Only one column can be the ${role}.`;
		if (columns === 0 && (role === "source" || role === "target"))
			return `Choose a ${role} column.`;
	}
	return undefined;
}

export function Roles({
	source,
	inspection: { header, rows, columns },
}: {
	source: Source;
	inspection: Inspection;
}): JSX.Element {
	// Arrow keys pass through every role on their way, so nothing happens until the choice is confirmed.
	const [draft, setDraft] = useState<string[] | undefined>(undefined);
	const width = header?.length ?? Math.max(...rows.map((row) => row.length));
	const positions = [...Array(Math.min(width, MOST_COLUMNS)).keys()];
	const roles =
		draft ??
		positions.map(
			(column) => ROLES.find((role) => columns?.[role] === column) ?? "",
		);
	const apply = (): void => {
		const chosen = roles.flatMap((role, column) =>
			role ? [[role, column]] : [],
		);
		reread(source, {
			...source.options,
			columns: Object.fromEntries(chosen) as Columns,
		});
	};
	const fault = faultOf(roles);
	return (
		<>
			<Scroller label="The first rows">
				<table class="preview">
					<thead>
						<tr>
							{positions.map((column) => (
								<th key={column} scope="col">
									<span>{header?.[column] || `Column ${column}`}</span>
									<select
										aria-label={`Role of ${header?.[column] || `column ${column}`}`}
										value={roles[column]}
										onChange={(event) =>
											setDraft(roles.with(column, event.currentTarget.value))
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
						{[...rows.slice(0, SHOWN_ROWS).entries()].map(([line, row]) => (
							<tr key={line}>
								{positions.map((column) => (
									<td key={column} class={roles[column] ? undefined : "muted"}>
										{row[column]}
									</td>
								))}
							</tr>
						))}
					</tbody>
				</table>
			</Scroller>
			{draft && (
				<p>
					<button
						type="button"
						class="primary"
						disabled={fault !== undefined}
						onClick={apply}
					>
						Use these roles
					</button>{" "}
					<span role="status">{fault}</span>
				</p>
			)}
		</>
	);
}
