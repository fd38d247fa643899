/** The ways of getting a network in. */

import type { JSX } from "preact";
import { Field, Slider } from "../../parts/controls.js";
import { Disclosure } from "../../parts/disclosure.js";
import { Card } from "../../parts/job.js";
import {
	findSample,
	PUBLISHED,
	SAMPLES,
	sliderValue,
} from "../../samples/list.js";
import { dataset, FRESH, failure } from "../../state/dataset.js";
import { openAddress, openFile } from "../../state/files.js";
import { settings, slide, update } from "../../state/settings.js";
import { KeptFiles } from "./kept.js";

export function FilePicker({
	label,
	primary,
	onPick,
}: {
	label: string;
	primary?: boolean;
	onPick(file: File): unknown;
}): JSX.Element {
	const pick = (input: HTMLInputElement): void => {
		const file = input.files?.[0];
		if (file) onPick(file);
		// The same file can then be picked again.
		input.value = "";
	};
	return (
		<label class={primary ? "button primary" : "button"}>
			{label}
			<input
				class="hidden"
				type="file"
				onChange={(event) => pick(event.currentTarget)}
			/>
		</label>
	);
}

function onSubmit(use: (text: string) => void): (event: SubmitEvent) => void {
	return (event) => {
		event.preventDefault();
		use(
			String(new FormData(event.currentTarget as HTMLFormElement).get("text")),
		);
	};
}

export function OwnData(): JSX.Element {
	return (
		<Card title="Your network">
			<div class="drop">
				<p>Drop a file anywhere on this page, or</p>
				<FilePicker
					label="Choose a file"
					primary
					onPick={(file) => openFile(file.name, () => file)}
				/>
				<p class="muted">
					CSV and other tables, Excel workbooks, JSON, GraphML, GEXF, GML, Pajek
					or Matrix Market, zipped or not. It never leaves your browser.
				</p>
			</div>
			<KeptFiles />
			<Disclosure summary="Paste links">
				<form
					onSubmit={onSubmit((text) =>
						openFile("pasted.txt", () => new Blob([text])),
					)}
				>
					<Field label="One link a line">
						{(id) => (
							<textarea
								id={id}
								name="text"
								class="code"
								rows={5}
								required
								placeholder={"ann, bob\nbob, cy"}
							/>
						)}
					</Field>
					<button type="submit">Use these links</button>
				</form>
			</Disclosure>
			<Disclosure summary="Fetch from an address">
				<form onSubmit={onSubmit(openAddress)}>
					<Field label="The file's address">
						{(id) => (
							<input
								id={id}
								name="text"
								type="url"
								required
								placeholder="https://"
							/>
						)}
					</Field>
					<button type="submit">Fetch</button>
				</form>
			</Disclosure>
			<Disclosure summary="Where to get the papers' data sets">
				<ul>
					{PUBLISHED.map(({ name, address, advice }) => (
						<li key={name}>
							<a href={address} rel="noreferrer">
								{name}
							</a>
							. {advice}
						</li>
					))}
				</ul>
			</Disclosure>
		</Card>
	);
}

export function Samples(): JSX.Element {
	const { sample: current, generator } = settings.value;
	const sample = findSample(current);
	const choose = (id: string): void => {
		// Choosing the sample in use changes no setting, and still answers the error.
		if (id === current && !dataset.peek()) failure.peek()?.retry?.();
		failure.value = undefined;
		update({ ...FRESH, sample: id });
	};
	return (
		<Card title="Samples">
			<div class="samples">
				{SAMPLES.map(({ id, name, about }) => (
					<button
						key={id}
						type="button"
						aria-pressed={id === current}
						onClick={() => choose(id)}
					>
						<strong>{name}</strong>
						<span>{about}</span>
					</button>
				))}
			</div>
			<div class="row">
				{Object.entries(sample?.sliders ?? {}).map(([name, spec]) => (
					<Slider
						key={name}
						{...spec}
						value={sliderValue(spec, generator[name])}
						onChange={(value) =>
							slide({ ...FRESH, generator: { ...generator, [name]: value } })
						}
					/>
				))}
			</div>
			{sample?.credit && <p class="muted">Source: {sample.credit}.</p>}
		</Card>
	);
}
