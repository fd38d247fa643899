/** Labelled form controls, on the browser's own. */

import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { type Settings, toLink } from "../state/link.js";
import { settings, update } from "../state/settings.js";

interface Control<T> {
	label: string;
	value: T;
	onChange(value: NoInfer<T>): void;
}

export type Choice<T> = readonly [value: T, label: string, disabled?: boolean];

export function Segmented<T extends string>({
	label,
	value,
	onChange,
	choices,
}: Control<T> & { choices: readonly Choice<NoInfer<T>>[] }): JSX.Element {
	const name = useId();
	return (
		<fieldset class="segmented">
			<legend class="hidden">{label}</legend>
			{choices.map(([own, text, disabled]) => (
				<label key={own}>
					<input
						type="radio"
						name={name}
						checked={own === value}
						disabled={disabled}
						onChange={() => onChange(own)}
					/>
					<span>{text}</span>
				</label>
			))}
		</fieldset>
	);
}

export function Field({
	label,
	title,
	children,
}: {
	label: string;
	title?: string | undefined;
	children: (id: string) => ComponentChildren;
}): JSX.Element {
	const id = useId();
	return (
		<div class="field" title={title}>
			<label for={id}>{label}</label>
			{children(id)}
		</div>
	);
}

/** For a text box that keeps what is being typed, however often the page is drawn meanwhile. */
export function useDraft(value: string): {
	props: {
		value: string;
		onInput(event: { currentTarget: HTMLInputElement }): void;
	};
	reset(): void;
} {
	const [typed, setTyped] = useState(value);
	useLayoutEffect(() => setTyped(value), [value]);
	return {
		props: {
			value: typed,
			onInput: (event) => setTyped(event.currentTarget.value),
		},
		reset: () => setTyped(value),
	};
}

export function Select<T>({
	label,
	value,
	onChange,
	choices,
	title,
}: Control<T> & {
	choices: readonly Choice<NoInfer<T>>[];
	title?: string;
}): JSX.Element {
	// A link may carry a value that the list lacks.
	const all = choices.some(([own]) => own === value)
		? choices
		: [...choices, [value, String(value)] as const];
	return (
		<Field label={label} title={title}>
			{(id) => (
				<select
					id={id}
					onChange={(event) =>
						onChange((all[event.currentTarget.selectedIndex] as Choice<T>)[0])
					}
				>
					{all.map(([own, text, disabled]) => (
						<option key={text} selected={own === value} disabled={disabled}>
							{text}
						</option>
					))}
				</select>
			)}
		</Field>
	);
}

export function Slider({
	label,
	value,
	onChange,
	shown,
	min,
	max,
	step,
}: Control<number> & {
	min: number;
	max: number;
	step: number;
	shown?: string;
}): JSX.Element {
	return (
		<Field label={label}>
			{(id) => (
				<div class="slider">
					<input
						id={id}
						type="range"
						min={min}
						max={max}
						step={step}
						value={value}
						aria-valuetext={shown}
						onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
					/>
					<span aria-hidden="true">{shown ?? value}</span>
				</div>
			)}
		</Field>
	);
}

export function Switch({
	label,
	value,
	onChange,
	disabled,
}: Control<boolean> & { disabled?: boolean }): JSX.Element {
	return (
		<label class="switch">
			<input
				type="checkbox"
				role="switch"
				aria-checked={value}
				checked={value}
				disabled={disabled}
				onChange={(event) => onChange(event.currentTarget.checked)}
			/>
			<span>{label}</span>
		</label>
	);
}

/** A real link to other settings, which also keeps those that a link may not carry. */
export function Link({
	to,
	current,
	children,
	...rest
}: {
	to: Partial<Settings>;
	current?: boolean;
	class?: string;
	children: ComponentChildren;
}): JSX.Element {
	const follow = (event: MouseEvent): void => {
		if (event.ctrlKey || event.metaKey || event.shiftKey) return;
		event.preventDefault();
		update(to);
		scrollTo(0, 0);
	};
	return (
		<a
			{...rest}
			href={toLink({ ...settings.value, ...to })}
			aria-current={current ? "page" : undefined}
			onClick={follow}
		>
			{children}
		</a>
	);
}
