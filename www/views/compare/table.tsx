import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { fixed } from "../../format.js";
import { Scroller } from "../../parts/job.js";
import { nameOf } from "../../state/protocol.js";
import {
	type Column,
	columnsOf,
	GAP_HEADING,
	interval,
	type Row,
	resultOf,
} from "./columns.js";

interface Order {
	by: string;
	descending: boolean;
}

function sorted(
	rows: Row[],
	column: Column | undefined,
	descending: boolean,
): Row[] {
	const key = (row: Row): number => {
		const result = resultOf(row);
		return ((result && column?.of(result)) ?? 0) * (descending ? -1 : 1);
	};
	const done = rows.filter((row) => row.report).sort((a, b) => key(a) - key(b));
	return [...done, ...rows.filter((row) => !row.report)];
}

function ResultRow({
	row,
	columns,
	hasGaps,
	pending,
}: {
	row: Row;
	columns: Column[];
	hasGaps: boolean;
	pending: string;
}): JSX.Element {
	const result = resultOf(row);
	const cells = columns.map(({ name, of }) => {
		const deviation = result?.sd && of(result.sd);
		return (
			<td key={name} class="number">
				{fixed(result && of(result))}
				{deviation !== undefined && (
					<span class="muted"> ± {fixed(deviation)}</span>
				)}
			</td>
		);
	});
	return (
		<tr class={row.method === "random" ? "baseline" : undefined}>
			<th scope="row">
				{nameOf(row.method)}{" "}
				{result?.sampled && <span class="tag">sampled</span>}
			</th>
			{result ? (
				cells
			) : (
				<td colSpan={columns.length} class="muted remark">
					{row.error ?? pending}
				</td>
			)}
			{hasGaps && (
				<td class="number">
					<span class="muted">{row.gap && interval(row.gap)}</span>
				</td>
			)}
		</tr>
	);
}

/** `pending` stands in a row that has no result yet. A table that is not `sortable` needs no script. */
export function ResultsTable({
	rows,
	pending = "",
	sortable,
}: {
	rows: Row[];
	pending?: string;
	sortable: boolean;
}): JSX.Element {
	const [{ by, descending }, setOrder] = useState<Order>({
		by: "AUC",
		descending: true,
	});
	const columns = columnsOf(rows);
	const hasGaps = rows.some((row) => row.gap);
	const direction = descending ? "descending" : "ascending";
	const heading = ({ name, meaning, isLowerBetter }: Column): JSX.Element => (
		<th
			key={name}
			scope="col"
			class="number"
			title={meaning}
			aria-sort={name === by ? direction : undefined}
		>
			{sortable ? (
				<button
					type="button"
					class="sort"
					onClick={() =>
						setOrder({
							by: name,
							descending: name === by ? !descending : !isLowerBetter,
						})
					}
				>
					{name}
				</button>
			) : (
				name
			)}
		</th>
	);
	const ordered = sorted(
		rows,
		columns.find(({ name }) => name === by),
		descending,
	);
	return (
		<Scroller label="Results by method">
			<table class="results">
				<thead>
					<tr>
						<th scope="col">Method</th>
						{columns.map(heading)}
						{hasGaps && (
							<th scope="col" class="number">
								{GAP_HEADING}
							</th>
						)}
					</tr>
				</thead>
				<tbody>
					{ordered.map((row) => (
						<ResultRow
							key={JSON.stringify(row.method)}
							row={row}
							columns={columns}
							hasGaps={hasGaps}
							pending={pending}
						/>
					))}
				</tbody>
			</table>
		</Scroller>
	);
}
