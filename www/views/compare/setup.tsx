import type { Method, MethodId } from "linkcast";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { percent } from "../../format.js";
import { Select, Slider, Switch } from "../../parts/controls.js";
import { Disclosure } from "../../parts/disclosure.js";
import { Card } from "../../parts/job.js";
import { MethodForm, MethodSelect } from "../../parts/method-form.js";
import type { Profile } from "../../state/dataset.js";
import {
	asksFuture,
	comparedMethods,
	FUTURE_RANGE,
	nameOf,
} from "../../state/protocol.js";
import { settings, slide, update } from "../../state/settings.js";

export function CutSlider(): JSX.Element {
	const { future } = settings.value;
	return (
		<Slider
			label="Latest events hidden"
			{...FUTURE_RANGE}
			value={future}
			shown={percent(future)}
			onChange={(future) => slide({ future })}
		/>
	);
}

export function Setup({ summary }: { summary: Profile }): JSX.Element {
	const { hidden, repeats, cuts, hardNegatives, perNode, knownActivity } =
		settings.value;
	const [extra, setExtra] = useState<MethodId | undefined>(undefined);
	const methods = comparedMethods(summary);
	const replace = (at: number, ...others: Method[]): void =>
		update({ methods: methods.toSpliced(at, 1, ...others) });
	return (
		<Card title="The test">
			{asksFuture(summary) ? (
				<div class="row">
					<CutSlider />
					<Select
						label="Rolling cuts"
						value={cuts}
						onChange={(cuts) => update({ cuts })}
						choices={[1, 2, 3, 4].map(
							(times) => [times, String(times)] as const,
						)}
					/>
				</div>
			) : (
				<div class="row">
					<Slider
						label="Links hidden at random"
						min={0.05}
						max={0.5}
						step={0.05}
						value={hidden}
						shown={percent(hidden)}
						onChange={(hidden) => slide({ hidden })}
					/>
					<Select
						label="Repeats"
						value={repeats}
						onChange={(repeats) => update({ repeats })}
						choices={[1, 3, 5, 10, 20].map(
							(times) => [times, String(times)] as const,
						)}
					/>
				</div>
			)}
			<Switch
				label="Hard negatives: test against the most plausible non-links"
				value={hardNegatives}
				onChange={(hardNegatives) => update({ hardNegatives })}
			/>
			<Switch
				label="Per node: also judge each node's own list"
				value={perNode}
				onChange={(perNode) => update({ perNode })}
			/>
			{summary.time && (
				<Switch
					label="Known activity: let synchrony see the hidden events (a leak)"
					value={knownActivity}
					onChange={(knownActivity) => update({ knownActivity })}
				/>
			)}
			<h3>Methods</h3>
			<ul class="methods">
				{[...methods.entries()].map(([at, method]) => (
					<li key={at}>
						<Disclosure summary={nameOf(method)}>
							<MethodForm
								method={method}
								onChange={(changed) => replace(at, changed)}
							/>
						</Disclosure>
						<button
							type="button"
							class="quiet"
							aria-label={`Remove ${nameOf(method)}`}
							disabled={methods.length === 1}
							onClick={() => replace(at)}
						>
							✕
						</button>
					</li>
				))}
			</ul>
			<div class="row">
				<MethodSelect
					label="Add a method"
					value={extra}
					summary={summary}
					onChange={setExtra}
				/>
				<button
					type="button"
					disabled={!extra}
					onClick={() => extra && replace(methods.length, extra)}
				>
					Add
				</button>
			</div>
		</Card>
	);
}
