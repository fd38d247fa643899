/** What the commands that print a ranked list share. */

import type { Reason } from "linkcast";
import type { Flag } from "./flags.js";

export const LIST_FLAGS: Flag[] = [
	{ name: "top", value: "N", help: "How many rows" },
	{ name: "reasons", value: "N", help: "Add each row's best reasons" },
	{
		name: "among",
		value: "NAME",
		repeats: true,
		help: "The other end must be one of these",
	},
	{
		name: "exclude",
		value: "NAME",
		repeats: true,
		help: "The other end must not be this",
	},
];

/** Each row's reasons share one cell. */
export function listRows(rows: { reasons?: Reason[] }[]): object[] {
	return rows.map(({ reasons, ...row }) =>
		reasons
			? { ...row, reasons: reasons.map((reason) => reason.text).join("; ") }
			: row,
	);
}
