import type { JSX } from "preact";
import { counted } from "../../format.js";
import { Link } from "../../parts/controls.js";
import { Card } from "../../parts/job.js";
import type { Dataset } from "../../state/dataset.js";
import { addNodeTable, removeNodeTable } from "../../state/files.js";
import { canColour } from "../predict/colouring.js";
import { FilePicker } from "./sources.js";

/** What is known of the nodes, and the way to add a table of them. */
export function NodeTable({
	data: { source, summary },
}: {
	data: Dataset;
}): JSX.Element {
	return (
		<Card title="About the nodes" wide>
			<p class="muted">
				A table with a row for each node, such as people with their class or
				films with their genre. Its columns help the predictions, and can colour
				the map.
			</p>
			{summary.attributes.length > 0 && (
				<ul class="notes">
					{summary.attributes.map((column) => (
						<li key={column.name}>
							<strong>{column.name}</strong>: a {column.kind} for{" "}
							{counted(column.nodes, "node")}.{" "}
							{canColour(column) && (
								<Link
									to={{
										view: "predict",
										question: "missing",
										colour: column.name,
									}}
								>
									Colour the map by {column.name}
								</Link>
							)}
						</li>
					))}
				</ul>
			)}
			<div class="row">
				<FilePicker
					label={
						source.nodes ? "Use another table of nodes" : "Add a table of nodes"
					}
					onPick={(file) => addNodeTable(source, file)}
				/>
				{source.nodes && (
					<button type="button" onClick={() => removeNodeTable(source)}>
						Remove {source.nodes.name}
					</button>
				)}
			</div>
		</Card>
	);
}
