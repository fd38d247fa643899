import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { dataset } from "../state/dataset.js";
import { addNodeTable, openFile } from "../state/files.js";

function take({ dataTransfer, target }: DragEvent): void {
	const file = dataTransfer?.files[0];
	const source = dataset.peek()?.source;
	if (!file) return;
	if (source && target instanceof Element && target.closest(".takes-nodes"))
		void addNodeTable(source, file);
	else void openFile(file.name, () => file);
}

/** Takes a file that is dropped anywhere as a network, or on its own patch as a table of nodes. */
export function DropCover(): JSX.Element | null {
	const [dragging, setDragging] = useState(false);
	useEffect(() => {
		const listening = new AbortController();
		const handle = (event: DragEvent): void => {
			if (!event.dataTransfer?.types.includes("Files")) return;
			event.preventDefault();
			setDragging(
				event.type === "dragover" ||
					(event.type === "dragleave" && event.relatedTarget !== null),
			);
			if (event.type === "drop") take(event);
		};
		for (const type of ["dragover", "dragleave", "drop"] as const)
			addEventListener(type, handle, { signal: listening.signal });
		return () => listening.abort();
	}, []);
	if (!dragging) return null;
	const name = dataset.value?.source.name;
	return (
		<div class="drop-cover">
			<div>Drop links here to see their predictions</div>
			{name && (
				<div class="takes-nodes">
					Drop here to add a table of nodes to {name}
				</div>
			)}
		</div>
	);
}
