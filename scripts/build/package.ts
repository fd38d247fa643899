/** Builds the npm package into `dist/`: Rust to WebAssembly, glue, types, then bundles. */

import {
	cpSync,
	mkdirSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { runTool } from "../shell.js";
import { binaryOf, buildCores, bundling, FULL, SLIM, SUGGEST } from "./core.js";
import { dataTypes, methodTypes } from "./declarations.js";

async function generateTypes(): Promise<void> {
	const { folder } = FULL;
	const glue = await import(pathToFileURL(resolve(folder, "linkcast.js")).href);
	glue.initSync({ module: readFileSync(binaryOf(FULL)) });
	const methods = ["{}", '{ "question": "next" }'].flatMap((options) =>
		glue.listMethods(options),
	);
	writeFileSync(`${folder}/methods.ts`, methodTypes(methods));
	writeFileSync(
		`${folder}/types.ts`,
		dataTypes(readFileSync(`${folder}/linkcast.d.ts`, "utf8")),
	);
}

async function bundle(): Promise<void> {
	rmSync("dist", { recursive: true, force: true });
	mkdirSync("dist");
	runTool("tsc --project js --outDir dist/esm");
	cpSync("dist/esm", "dist/cjs", { recursive: true });
	writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
	const entries = [
		{ variant: FULL, source: "index", script: "index", binary: "linkcast" },
		{ variant: SLIM, source: "index", script: "slim", binary: "slim" },
		{
			variant: SUGGEST,
			source: "suggest",
			script: "suggest",
			binary: "suggest",
		},
	];
	for (const { variant, source, script, binary } of entries) {
		const options = {
			...bundling(variant),
			entryPoints: { [script]: `js/${source}.ts` },
			// A page may load it from a CDN, with no bundler of its own.
			minify: variant === SUGGEST,
		};
		await build({
			...options,
			format: "esm",
			splitting: variant !== SUGGEST,
			outdir: "dist/esm",
		});
		await build({ ...options, format: "cjs", outdir: "dist/cjs" });
		cpSync(binaryOf(variant), `dist/${binary}.wasm`);
	}
	await build({
		...bundling(FULL),
		entryPoints: ["cli/main.ts"],
		platform: "node",
		format: "esm",
		external: ["linkcast"],
		outfile: "dist/cli.js",
	});
}

await buildCores();
await generateTypes();
await bundle();
