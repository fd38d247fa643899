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
	asksNext,
	comparedMethods,
	FUTURE_RANGE,
	nameOf,
} from "../../state/protocol.js";
import { settings, slide, update } from "../../state/settings.js";

export function Setup({ summary }: { summary: Profile }): JSX.Element {
	const { hidden, future, repeats, knownActivity } = settings.value;
	const [extra, setExtra] = useState<MethodId | undefined>(undefined);
	const methods = comparedMethods(summary);
	const replace = (at: number, ...others: Method[]): void =>
		update({ methods: methods.toSpliced(at, 1, ...others) });
	return (
		<Card title="The test">
			{asksNext(summary) ? (
				<Slider
					label="Latest events hidden"
					{...FUTURE_RANGE}
					value={future}
					shown={percent(future)}
					onChange={(future) => slide({ future })}
				/>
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
