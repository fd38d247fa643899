/** Arrow tables, as `apache-arrow` and Flechette make them. Neither is a dependency. */

import type { Fields } from "./links.js";

/** The numbers of Date and Timestamp in Arrow's format. Their values come as milliseconds. */
const DATE_TYPES = [8, 10];

interface ArrowTable {
	numRows: number;
	schema: { fields: { name: string; type: { typeId: number } }[] };
	getChildAt(column: number): Iterable<unknown>;
}

export function isArrowTable(value: unknown): value is ArrowTable {
	const table = value as Partial<ArrowTable> | null | undefined;
	return (
		typeof table?.getChildAt === "function" &&
		Array.isArray(table.schema?.fields)
	);
}

function plainValue(value: unknown, isDate: boolean): unknown {
	if (typeof value === "number") {
		if (Number.isNaN(value)) return null;
		return isDate ? new Date(value) : value;
	}
	const isList =
		typeof value === "object" && value !== null && Symbol.iterator in value;
	return isList ? Array.from(value as Iterable<unknown>) : value;
}

export function recordsOf(table: ArrowTable): Fields[] {
	const records: Fields[] = Array.from({ length: table.numRows }, () => ({}));
	for (const [column, { name, type }] of table.schema.fields.entries()) {
		const isDate = DATE_TYPES.includes(type.typeId);
		let row = 0;
		for (const value of table.getChildAt(column))
			(records[row++] as Fields)[name] = plainValue(value, isDate);
	}
	return records;
}
