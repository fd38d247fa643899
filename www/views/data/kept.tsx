import type { JSX } from "preact";
import { count, counted } from "../../format.js";
import { Link } from "../../parts/controls.js";
import { FRESH } from "../../state/dataset.js";
import {
	forget,
	type KeptFile,
	keptFiles,
	MOST_FILES,
} from "../../state/storage.js";

function Entry({
	file: { id, name, nodesName, size, options, models },
}: {
	file: KeptFile;
}): JSX.Element {
	const title = nodesName ? `${name} with ${nodesName}` : name;
	return (
		<li>
			<span>
				<Link
					to={{
						...FRESH,
						view: "predict",
						sample: "own",
						file: id,
						read: options,
					}}
				>
					{title}
				</Link>{" "}
				<span class="muted">
					{count(Math.ceil(size / 1000))} KB
					{models.length > 0 && `, ${counted(models.length, "trained model")}`}
				</span>
			</span>
			<button
				type="button"
				class="quiet"
				aria-label={`Forget ${title}`}
				onClick={() => forget([id])}
			>
				Forget
			</button>
		</li>
	);
}

export function KeptFiles(): JSX.Element | null {
	const files = keptFiles.value;
	if (files.length === 0) return null;
	return (
		<>
			<h3>Kept in this browser</h3>
			<ul class="methods kept">
				{files.map((file) => (
					<Entry key={file.id} file={file} />
				))}
			</ul>
			<p class="muted">
				Your {MOST_FILES} latest files stay here, with their options and models.{" "}
				<button
					type="button"
					class="quiet"
					onClick={() => forget(files.map((file) => file.id))}
				>
					Forget all
				</button>
			</p>
		</>
	);
}
