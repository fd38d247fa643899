/** Unpacks a binary that the build has deflated, and put into a module as text. */

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
	const text = atob(base64);
	const bytes = new Uint8Array(text.length);
	for (let index = 0; index < text.length; index++)
		bytes[index] = text.charCodeAt(index);
	return bytes;
}

/** `size` is that of the binary. A `Response` would be shorter, but makes Node load all of `fetch`. */
export async function unpack({
	base64,
	size,
}: {
	base64: string;
	size: number;
}): Promise<Uint8Array<ArrayBuffer>> {
	const packed = new Blob([fromBase64(base64)]).stream();
	const reader = packed
		.pipeThrough(new DecompressionStream("deflate"))
		.getReader();
	const bytes = new Uint8Array(size);
	let filled = 0;
	for (
		let piece = await reader.read();
		!piece.done;
		piece = await reader.read()
	) {
		bytes.set(piece.value, filled);
		filled += piece.value.length;
	}
	return bytes;
}
