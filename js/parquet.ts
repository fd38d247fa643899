/** Parquet, for the page and the command line. It is not part of the package's entries. */

import type { FileMetaData } from "hyparquet";

/** The limits of the core, which would only refuse the file after it has been decoded. */
const MOST_ROWS = 20_000_000;
const MOST_BYTES = 512 * 2 ** 20;
/** "PAR1", and the first byte of a page's header. */
const MARK = [0x50, 0x41, 0x52, 0x31, 0x15];
const PANDAS_INDEX = /^__index_level_\d+__$/;
const ROWS_PER_PIECE = 10_000;

class TooLarge extends Error {
	constructor() {
		super(
			"The Parquet file holds more than 20 million rows or 512 MiB, the limit. Use a part of it.",
		);
	}
}

function checkSize({ num_rows, row_groups }: FileMetaData): void {
	let bytes = 0;
	for (const group of row_groups) bytes += Number(group.total_byte_size);
	if (num_rows > MOST_ROWS || bytes > MOST_BYTES) throw new TooLarge();
}

function asJson(key: string, value: unknown): unknown {
	if (PANDAS_INDEX.test(key)) return undefined;
	return typeof value === "bigint" ? String(value) : value;
}

async function decode(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
	const [{ parquetMetadata, parquetReadObjects }, { compressors }] =
		await Promise.all([import("hyparquet"), import("hyparquet-compressors")]);
	const file = new Uint8Array(bytes).buffer;
	const metadata = parquetMetadata(file);
	checkSize(metadata);
	const pieces: Blob[] = [];
	let size = 0;
	let rowStart = 0;
	for (const group of metadata.row_groups) {
		const rowEnd = rowStart + Number(group.num_rows);
		const rows = await parquetReadObjects({
			file,
			metadata,
			compressors,
			rowStart,
			rowEnd,
		});
		for (let first = 0; first < rows.length; first += ROWS_PER_PIECE) {
			const lines = rows
				.slice(first, first + ROWS_PER_PIECE)
				.map((row) => JSON.stringify(row, asJson));
			const piece = new Blob([`${size === 0 ? "" : ","}${lines.join()}`]);
			size += piece.size;
			if (size > MOST_BYTES) throw new TooLarge();
			pieces.push(piece);
		}
		rowStart = rowEnd;
	}
	return new Uint8Array(await new Blob(["[", ...pieces, "]"]).arrayBuffer());
}

/** A Parquet file's rows as a JSON file, which can be inspected and read like any other. Other files stay as they are. */
export async function withoutParquet<Bytes extends Uint8Array>(
	bytes: Bytes,
): Promise<Bytes | Uint8Array<ArrayBuffer>> {
	if (!MARK.every((byte, at) => bytes[at] === byte)) return bytes;
	try {
		return await decode(bytes);
	} catch (cause) {
		if (cause instanceof TooLarge) throw cause;
		throw new Error(
			`The Parquet file cannot be read (${(cause as Error).message}). Download it again, or save it as CSV.`,
			{ cause },
		);
	}
}
