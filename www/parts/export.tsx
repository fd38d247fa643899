/** Saving results, and the code that reproduces them. */

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../state/engine.js";
import { isAnySet, type Source } from "../state/source.js";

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

/** A button named after the file's kind, unless `kind` names it. */
export function SaveButton({
	file,
	kind = file.split(".").at(-1)?.toUpperCase(),
	of,
	content,
}: {
	file: string;
	of: string;
	kind?: string | undefined;
	content: (() => string | Promise<string | Uint8Array>) | undefined;
}): JSX.Element {
	const [error, setError] = useState("");
	const [busy, setBusy] = useState(false);
	const write = async (): Promise<void> => {
		try {
			setError("");
			setBusy(true);
			if (content) save(file, await content());
		} catch (cause) {
			setError(messageOf(cause));
		} finally {
			setBusy(false);
		}
	};
	return (
		<>
			<button
				type="button"
				class="quiet"
				aria-label={`Save ${of} as ${kind}`}
				disabled={!content}
				onClick={busy ? undefined : write}
			>
				{busy ? "…" : "↓"} {kind}
			</button>
			{error && <span role="alert">{error}</span>}
		</>
	);
}

export const literal = (value: unknown): string =>
	JSON.stringify(value, null, 2).replace(/^(\s*)"(\w+)":/gm, "$1$2:");

const isParquet = ({ name }: { name: string }): boolean =>
	/\.(parquet|pq)$/i.test(name);
const PARQUET_ROWS = `const { fromLinks } = await import("linkcast");
const { asyncBufferFromFile, parquetReadObjects } = await import("hyparquet");
const { compressors } = await import("hyparquet-compressors");
const rowsOf = async (path) => parquetReadObjects({ file: await asyncBufferFromFile(path), compressors });`;

function fileArguments({
	name,
	options,
}: {
	name: string;
	options: object;
}): string {
	return `await ${isParquet({ name }) ? "rowsOf" : "readFile"}(${literal(name)})${isAnySet(options) ? `, ${literal(options)}` : ""}`;
}

/** The code of a call to a method of the network. */
export const callOf = (method: string, ...inputs: unknown[]): string =>
	`network.${method}(${inputs.map(literal).join(", ")})`;

/** `result` is an expression, and `before` the statements that it needs. */
export function CopyAsCode({
	source,
	result,
	before = [],
}: {
	source: Source;
	result: string;
	before?: string[];
}): JSX.Element {
	const dialog = useRef<HTMLDialogElement>(null);
	const [copied, setCopied] = useState(false);
	const files = source.nodes ? [source, source.nodes] : [source];
	const code = [
		'import { readFile } from "node:fs/promises";\nimport { init, readNetwork } from "linkcast";\n\nawait init();',
		...(files.some(isParquet) ? [PARQUET_ROWS] : []),
		`const network = ${isParquet(source) ? "fromLinks" : "readNetwork"}(${fileArguments({ ...source, options: source.readWith ?? source.options })});`,
		...(source.nodes
			? [`network.addNodes(${fileArguments(source.nodes)});`]
			: []),
		...before,
		`const result = ${result};`,
		"console.dir(result, { depth: null, maxArrayLength: null });\n",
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
					{files.map(({ name, bytes }) => (
						<button key={name} type="button" onClick={() => save(name, bytes)}>
							Save {name}
						</button>
					))}
				</form>
			</dialog>
		</>
	);
}
