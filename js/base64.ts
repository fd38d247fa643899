/** The bytes of a binary that the build has put into a module as text. */
export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
	const text = atob(base64);
	const bytes = new Uint8Array(text.length);
	for (let index = 0; index < text.length; index++)
		bytes[index] = text.charCodeAt(index);
	return bytes;
}
