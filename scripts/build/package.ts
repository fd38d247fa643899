/** Builds the npm package into `dist/`: Rust to WebAssembly, glue, types, then bundles. */

import { createHash } from "node:crypto";
import {
	cpSync,
	existsSync,
	mkdirSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildOptions, build } from "esbuild";
import { run, runTool } from "../shell.js";
import { dataTypes, methodTypes } from "./declarations.js";
import { TARGET, wasmEnvironment } from "./toolchain.js";

const GENERATED = "js/generated";
const WASM = `${GENERATED}/linkcast.wasm`;

function compileCore(): void {
	const env = wasmEnvironment();
	// Panic messages name source files, and must not name the builder's home folder.
	const remap = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}/registry/src=crates`;
	const flags = `target.${TARGET}.rustflags=[${JSON.stringify(remap)}]`;
	run(
		"cargo",
		[
			"build",
			"--locked",
			"--lib",
			"--release",
			"--target",
			TARGET,
			"--config",
			flags,
		],
		env,
	);
	const compiled = `${env.CARGO_TARGET_DIR}/${TARGET}/release/linkcast.wasm`;
	const digest = createHash("sha256")
		.update(readFileSync(compiled))
		.digest("hex");
	const stamp = `${GENERATED}/${digest}`;
	if (existsSync(stamp)) return;

	rmSync(GENERATED, { recursive: true, force: true });
	run(
		"cargo",
		[
			"run",
			"--locked",
			"--quiet",
			"--package",
			"bindgen",
			"--profile",
			"tool",
			compiled,
			GENERATED,
		],
		env,
	);
	runTool(
		`wasm-opt -O1 --reorder-functions-by-name --strip-debug --strip-producers ${GENERATED}/linkcast_bg.wasm -o ${WASM}`,
	);
	writeFileSync(stamp, "");
}

const COMMON: BuildOptions = {
	bundle: true,
	target: "es2022",
	logLevel: "warning",
};

async function generateSources(): Promise<void> {
	const bytes = readFileSync(WASM);
	const glue = await import(
		pathToFileURL(resolve(GENERATED, "linkcast.js")).href
	);
	glue.initSync({ module: bytes });
	const methods = ["{}", '{ "question": "next" }'].flatMap((options) =>
		glue.listMethods(options),
	);
	writeFileSync(`${GENERATED}/methods.ts`, methodTypes(methods));
	writeFileSync(
		`${GENERATED}/types.ts`,
		dataTypes(readFileSync(`${GENERATED}/linkcast.d.ts`, "utf8")),
	);
	writeFileSync(
		`${GENERATED}/binary.ts`,
		`export const base64: string = "${bytes.toString("base64")}";\n`,
	);
	const worker = await build({
		...COMMON,
		entryPoints: ["js/pool/worker.ts"],
		format: "iife",
		minify: true,
		write: false,
	});
	const source = JSON.stringify(worker.outputFiles?.[0]?.text);
	writeFileSync(
		`${GENERATED}/worker-source.ts`,
		`export const workerSource: string = ${source};\n`,
	);
}

async function bundle(): Promise<void> {
	rmSync("dist", { recursive: true, force: true });
	mkdirSync("dist");
	runTool("tsc --project js --outDir dist/esm");
	cpSync("dist/esm", "dist/cjs", { recursive: true });
	writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
	await build({
		...COMMON,
		entryPoints: ["js/index.ts"],
		format: "esm",
		splitting: true,
		outdir: "dist/esm",
	});
	await build({
		...COMMON,
		entryPoints: ["js/index.ts"],
		format: "cjs",
		outdir: "dist/cjs",
	});
	await build({
		...COMMON,
		entryPoints: ["cli/main.ts"],
		platform: "node",
		format: "esm",
		external: ["linkcast"],
		outfile: "dist/cli.js",
	});
	cpSync(WASM, "dist/linkcast.wasm");
}

compileCore();
await generateSources();
await bundle();
