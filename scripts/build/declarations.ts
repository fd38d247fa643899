/** TypeScript types that are made from the core, so that they cannot drift from it. */

interface Catalogued {
	id: string;
	name: string;
	parameters: {
		name: string;
		description: string;
		accepts: { type: string; choices?: string[] };
	}[];
}

function typeOf({
	type,
	choices = [],
}: Catalogued["parameters"][number]["accepts"]): string {
	const scalar = {
		number: "number",
		integer: "number",
		layer: "number",
		boolean: "boolean",
		groups: "Record<string, string | number>",
	}[type];
	return [
		...(scalar ? [scalar] : []),
		...choices.map((choice) => JSON.stringify(choice)),
	].join(" | ");
}

/** `Method` as a union with one member a catalogue entry, so a wrong parameter is a compile error. */
export function methodTypes(catalogue: Catalogued[]): string {
	const distinct = new Map(catalogue.map((method) => [method.id, method]));
	const members = [...distinct.values()].map(({ id, name, parameters }) => {
		const fields = parameters.map(
			(p) =>
				`      /** ${p.description} */\n      ${p.name}?: ${typeOf(p.accepts)};\n`,
		);
		return `  | {\n      /** ${name} */\n      id: "${id}";\n${fields.join("")}    }`;
	});
	return [
		`/** A method with its parameters. */\nexport type MethodSettings =\n${members.join("\n")};`,
		'export type MethodId = MethodSettings["id"];',
		"/** An id, or `{ id, …parameters }`. */\nexport type Method = MethodId | MethodSettings;\n",
	].join("\n\n");
}

/** The options and results among wasm-bindgen's declarations, without its glue. */
export function dataTypes(declarations: string): string {
	const isData = (block: string): boolean =>
		/^(import type|export (interface|type) (?!\w*Init))/m.test(block);
	return `${declarations
		.split(/\n\n+(?=\S)/)
		.filter(isData)
		.join("\n\n")}\n`;
}
