/** Choosing a method and setting its parameters, with forms built from the catalogue. */

import type { Method, MethodId, Parameter } from "linkcast";
import type { JSX } from "preact";
import type { Profile } from "../state/dataset.js";
import { catalogue } from "../state/engine.js";
import { idOf, infoOf, obstacle } from "../state/protocol.js";
import { type Choice, Field, Select, useDraft } from "./controls.js";
import { Formula, Prose } from "./formula.js";

export function MethodSelect({
	label,
	value,
	summary,
	onChange,
}: {
	label: string;
	value: MethodId | undefined;
	summary: Profile;
	onChange(id: MethodId): void;
}): JSX.Element {
	const families = [...new Set(catalogue.value.map((info) => info.family))];
	const options = (family: string): JSX.Element[] =>
		catalogue.value
			.filter((info) => info.family === family)
			.map((info) => {
				const reason = obstacle(info.id, summary);
				return (
					<option key={info.id} value={info.id} disabled={reason !== undefined}>
						{reason ? `${info.name} (${reason})` : info.name}
					</option>
				);
			});
	return (
		<Field label={label}>
			{(id) => (
				<select
					id={id}
					value={value ?? ""}
					onChange={(event) => onChange(event.currentTarget.value as MethodId)}
				>
					{!value && <option value="">Choose…</option>}
					{families.map((family) => (
						<optgroup key={family} label={family}>
							{options(family)}
						</optgroup>
					))}
				</select>
			)}
		</Field>
	);
}

function ParameterField({
	parameter,
	value,
	onChange,
}: {
	parameter: Parameter;
	value: unknown;
	onChange(value: unknown): void;
}): JSX.Element | null {
	const { name, description, accepts, default: usual } = parameter;
	const draft = useDraft(String(value ?? ""));
	if (accepts.type === "groups") return null;
	if (accepts.type === "boolean" || accepts.type === "choice") {
		const values: unknown[] =
			accepts.type === "choice" ? accepts.choices : [true, false];
		const others = values
			.filter((own) => own !== usual)
			.map((own): Choice<unknown> => [own, String(own)]);
		return (
			<Select
				label={name}
				title={description}
				value={value}
				onChange={onChange}
				choices={[[undefined, String(usual ?? "automatic")], ...others]}
			/>
		);
	}
	const commit = (text: string): void =>
		onChange(
			text === ""
				? undefined
				: Number.isNaN(Number(text))
					? text
					: Number(text),
		);
	return (
		<Field label={name} title={description}>
			{(id) => (
				<>
					<input
						id={id}
						size={8}
						list={`${id}-units`}
						placeholder={String(usual ?? "automatic")}
						{...draft.props}
						onChange={(event) => commit(event.currentTarget.value.trim())}
					/>
					<datalist id={`${id}-units`}>
						{accepts.type === "layer" &&
							accepts.choices.map((unit) => <option key={unit} value={unit} />)}
					</datalist>
				</>
			)}
		</Field>
	);
}

/** A method's description, formula and parameters. */
export function MethodForm({
	method,
	onChange,
}: {
	method: Method;
	onChange(method: Method): void;
}): JSX.Element | null {
	const info = infoOf(method);
	if (!info) return null;
	const values: Record<string, unknown> =
		typeof method === "string" ? {} : method;
	const set = (name: string, value: unknown): void => {
		const kept = Object.entries({
			id: info.id,
			...values,
			[name]: value,
		}).filter((entry) => entry[1] !== undefined);
		onChange(
			kept.length > 1 ? (Object.fromEntries(kept) as Method) : idOf(method),
		);
	};
	return (
		<div class="method-form">
			<p class="muted">
				<Prose text={info.description} /> <cite>{info.source}.</cite>
			</p>
			<Formula tex={info.formula} label={`The formula of ${info.name}`} />
			<div class="row">
				{info.parameters.map((parameter) => (
					<ParameterField
						key={parameter.name}
						parameter={parameter}
						value={values[parameter.name]}
						onChange={(value) => set(parameter.name, value)}
					/>
				))}
			</div>
		</div>
	);
}
