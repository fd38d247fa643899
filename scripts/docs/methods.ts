/** The catalogue as Markdown. */

import type { MethodInfo, Needs, Parameter } from "linkcast";
import { table } from "./markdown.js";

const NEEDS: Record<keyof Needs, string> = {
	time: "Needs time.",
	commonNeighbours: "Not for bipartite networks.",
	undirected: "Not for directed networks.",
	attributes: "Needs node attributes.",
	types: "Needs types of link.",
};

function range({ accepts }: Parameter): string {
	if (accepts.type === "boolean") return "true, false";
	if (accepts.type === "groups") return "`{ node: community }`";
	if (accepts.type === "choice") return accepts.choices.join(", ");
	if (accepts.type === "layer")
		return ["a width", ...accepts.choices].join(", ");
	return accepts.type === "number" && accepts.open
		? `above ${accepts.min}, below ${accepts.max}`
		: `${accepts.min} to ${accepts.max}`;
}

const parameterTable = (parameters: Parameter[]): string =>
	table(
		["Parameter", "Default", "Values", "Meaning"],
		parameters.map((p) => [
			`\`${p.name}\``,
			String(p.default ?? ""),
			range(p),
			p.description,
		]),
	);

/** Parameters that a whole family shares are listed once. */
function family(name: string, methods: MethodInfo[]): string[] {
	const isShared = (parameter: Parameter): boolean =>
		methods.length > 1 &&
		methods.every((method) =>
			method.parameters.some(
				(own) => JSON.stringify(own) === JSON.stringify(parameter),
			),
		);
	const shared = methods[0]?.parameters.filter(isShared) ?? [];
	const entry = ({
		id,
		name,
		description,
		formula,
		source,
		parameters,
		needs,
	}: MethodInfo): string[] => {
		const limits = (Object.keys(NEEDS) as (keyof Needs)[])
			.filter((need) => needs[need])
			.map((need) => NEEDS[need]);
		const own = parameters.filter((parameter) => !isShared(parameter));
		return [
			`### \`${id}\`: ${name}`,
			[description, ...limits, `Source: ${source}.`].join(" "),
			`\`\`\`math\n${formula}\n\`\`\``,
			...(own.length ? [parameterTable(own)] : []),
		];
	};
	return [
		`## ${name}`,
		...(shared.length ? ["All of these take:", parameterTable(shared)] : []),
		...methods.flatMap(entry),
	];
}

/** A method that answers two questions is listed once. */
export function methodsSection(methods: MethodInfo[]): string {
	const catalogue = [
		...new Map(methods.map((method) => [method.id, method])).values(),
	];
	const names = [...new Set(catalogue.map((method) => method.family))];
	return names
		.flatMap((name) =>
			family(
				name,
				catalogue.filter((method) => method.family === name),
			),
		)
		.join("\n\n");
}
