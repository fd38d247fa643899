/** Saving results, and the code that reproduces them. */

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Source } from "../state/dataset.js";
import { messageOf } from "../state/engine.js";

export function save(name: string, content: string | Uint8Array): void {
	// Without the mark, Excel takes a CSV file for the local encoding.
	const parts =
		typeof content === "string" && name.endsWith(".csv")
			? ["\ufeff", content]
			: [content];
	const href = URL.createObjectURL(new Blob(parts as BlobPart[]));
	Object.assign(document.createElement("a"), { href, download: name }).click();
	setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button named after the file's kind. */
export function SaveButton({
	file,
	of,
	content,
}: {
	file: string;
	of: string;
	content: (() => string | Promise<string>) | undefined;
}): JSX.Element {
	const [error, setError] = useState("");
	const kind = file.split(".").at(-1)?.toUpperCase();
	const write = async (): Promise<void> => {
		try {
			setError("");
			if (content) save(file, await content());
		} catch (cause) {
			setError(messageOf(cause));
		}
	};
	return (
		<>
			<button
				type="button"
				class="quiet"
				aria-label={`Save ${of} as ${kind}`}
				disabled={!content}
				onClick={write}
			>
				↓ {kind}
			</button>
			{error && <span role="alert">{error}</span>}
		</>
	);
}

const literal = (value: unknown): string =>
	JSON.stringify(value, null, 2).replace(/^(\s*)"(\w+)":/gm, "$1$2:");

/** `call` is a method of the network and its arguments. */
export function CopyAsCode({
	source,
	call: [method, ...inputs],
}: {
	source: Source;
	call: [string, ...unknown[]];
}): JSX.Element {
	const dialog = useRef<HTMLDialogElement>(null);
	const [copied, setCopied] = useState(false);
	const options = Object.values(source.options).some(
		(value) => value !== undefined,
	)
		? `, ${literal(source.options)}`
		: "";
	const code = [
		'import { readFile } from "node:fs/promises";\nimport { init, readNetwork } from "linkcast";\n\nawait init();',
		`const network = readNetwork(await readFile(${literal(source.name)})${options});`,
		`const result = network.${method}(${inputs.map(literal).join(", ")});\nconsole.log(result);\n`,
	].join("\n");
	const show = (): void => {
		dialog.current?.showModal();
		navigator.clipboard?.writeText(code).then(
			() => setCopied(true),
			() => setCopied(false),
		);
	};
	return (
		<>
			<button type="button" class="quiet" onClick={show}>
				Copy as code
			</button>
			<dialog ref={dialog} aria-label="The code for this view">
				<p>
					{copied ? "Copied." : "Select this and copy it."} After{" "}
					<code>npm install linkcast</code>, run it in Node beside the data
					file.
				</p>
				<textarea
					class="code"
					aria-label="Code"
					readOnly
					rows={Math.min(code.split("\n").length, 22)}
					value={code}
				/>
				<form method="dialog" class="row">
					<button type="submit" class="primary">
						Close
					</button>
					<button type="button" onClick={() => save(source.name, source.bytes)}>
						Save {source.name}
					</button>
				</form>
			</dialog>
		</>
	);
}
