/** Checks that the core's folders import only from lower layers, and that no files import each other in a circle. */

import { readdirSync, readFileSync } from "node:fs";
import { quit } from "./shell.js";

/** Here files name each other by design: the catalogue and its families, and the parts of one public type. */
const MAY_FORM_CIRCLES = ["method", "api", "read"];

/** The table in this page lists the layers, lowest first. */
const PAGE = "docs/architecture.md";

/** A module's path, such as `network::graph`, and its code without comments and tests. */
const sources = new Map<string, string>();
for (const file of readdirSync("src", { recursive: true, encoding: "utf8" })) {
	if (!file.endsWith(".rs") || file === "lib.rs") continue;
	const module = file.replace(/([\\/]mod)?\.rs$/, "").replace(/[\\/]/g, "::");
	const code = readFileSync(`src/${file}`, "utf8")
		.replace(/^#\[(test|cfg\(test\))\][\s\S]*?^\}/gm, "")
		.replace(/^\s*\/\/.*$/gm, "");
	if (!module.endsWith("::tests")) sources.set(module, code);
}

/** `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`. */
function expanded(tree: string): string[] {
	const innermost = /([\w:]*)\{([^{}]*)\}/;
	let flat = tree.replace(/ as \w+|\s/g, "");
	while (innermost.test(flat)) {
		flat = flat.replace(innermost, (_, prefix: string, items: string) =>
			items
				.split(",")
				.filter(Boolean)
				.map((item) => prefix + item)
				.join(),
		);
	}
	return flat.split(",").map((path) => path.replace(/::self$/, ""));
}

function absolute(path: string, from: string): string {
	if (path.startsWith("crate::")) return path.slice("crate::".length);
	if (!path.startsWith("super::")) return `${from}::${path}`;
	const parent = from.split("::").slice(0, -1).join("::");
	const rest = path.slice("super::".length);
	return parent ? absolute(rest, parent) : rest;
}

const REEXPORT = /^pub(?:\(\w+\))? use ([^;]+);/gm;

/** The module that defines what a path names, following re-exports. */
function definer(path: string): string | undefined {
	const parts = path.split("::");
	let length = parts.length;
	while (length > 0 && !sources.has(parts.slice(0, length).join("::")))
		length--;
	if (length === 0) return undefined;
	const [module, name] = [parts.slice(0, length).join("::"), parts[length]];
	const defines = new RegExp(`(struct|enum|trait|type|fn|const) ${name}\\b`);
	for (const [, tree = ""] of sources.get(module)?.matchAll(REEXPORT) ?? []) {
		for (const exported of expanded(tree)) {
			const inner = absolute(exported, module);
			const isGlobbed = defines.test(
				sources.get(inner.replace(/::\*$/, "")) ?? "",
			);
			if (inner.endsWith(`::${name}`) || (inner.endsWith("*") && isGlobbed))
				return definer(inner);
		}
	}
	return module;
}

function importsOf(module: string): string[] {
	const code = (sources.get(module) ?? "").replace(REEXPORT, "");
	const trees = [...code.matchAll(/^\s*use ([\w:{},*\s]+);/gm)].map(
		(match) => match[1] ?? "",
	);
	const inline =
		code
			.replace(/^\s*use [\w:{},*\s]+;/gm, "")
			.match(/\b(crate|super)(::\w+)+/g) ?? [];
	const found = [...trees.flatMap(expanded), ...inline].flatMap(
		(path) => definer(absolute(path, module)) ?? [],
	);
	return [...new Set(found)].filter((other) => other !== module);
}

const imports = new Map(
	[...sources.keys()].map((module) => [module, importsOf(module)]),
);
const rows = readFileSync(PAGE, "utf8").match(/^\| `src\/[^|]*/gm) ?? [];
const folderOf = (module: string): string => module.split("::")[0] ?? "";
/** The files at the top of `src` are the first row. */
const layerOf = (module: string): number =>
	Math.max(
		0,
		rows.findIndex((row) => row.includes(`\`src/${folderOf(module)}\``)),
	);

const faults: string[] = [];
const finished = new Set<string>();

/** A module and its own submodules count as one, unless that module is a whole folder. */
function isAllowedCircle(circle: string[]): boolean {
	const units = new Set(
		circle.map((module) => module.split("::").slice(0, 2).join("::")),
	);
	return (
		units.size === 1 ||
		circle.every((module) => MAY_FORM_CIRCLES.includes(folderOf(module)))
	);
}

function visit(module: string, chain: string[]): void {
	if (
		chain.includes(module) &&
		!isAllowedCircle(chain.slice(chain.indexOf(module)))
	)
		faults.push(
			`A circle of imports: ${[...chain.slice(chain.indexOf(module)), module].join(" → ")}`,
		);
	if (chain.includes(module) || finished.has(module)) return;
	for (const other of imports.get(module) ?? []) {
		if (layerOf(other) > layerOf(module))
			faults.push(
				`${module} imports ${other}, which ${PAGE} puts in a higher layer.`,
			);
		visit(other, [...chain, module]);
	}
	finished.add(module);
}

for (const module of sources.keys()) visit(module, []);
if (faults.length > 0) quit(faults.join("\n"));
