/** Compiles the Rust core to WebAssembly, and wraps it in glue and in modules of text. */

import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { deflateSync } from "node:zlib";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { run, runAtOnce, runTool } from "../shell.js";
import { TARGET, wasmEnvironment } from "./toolchain.js";

/** One binary. Each has glue of its own. */
export interface Variant {
	/** The Cargo package. */
	crate: string;
	profile: string;
	features: string;
	/** Further passes of `wasm-opt`. */
	passes: string;
	/** Where its generated files go. */
	folder: string;
}

export const FULL: Variant = {
	crate: "linkcast",
	profile: "release",
	features: "readers",
	passes: "",
	folder: "js/generated",
};
export const SLIM: Variant = {
	crate: "linkcast",
	profile: "slim",
	features: "",
	// This saves bytes at the price of some indirect calls.
	passes: "--merge-similar-functions",
	folder: "js/generated-slim",
};

export const SUGGEST: Variant = {
	crate: "linkcast-suggest",
	profile: "tiny",
	features: "runtime",
	passes: "-Oz",
	folder: "js/generated-suggest",
};

export function binaryOf(variant: Variant): string {
	return `${variant.folder}/linkcast.wasm`;
}

/** How to bundle the sources in `js` around one variant's generated files. */
export function bundling(variant: Variant): BuildOptions {
	const redirect: Plugin = {
		name: "variant",
		setup(bundler) {
			bundler.onResolve({ filter: /\/generated\// }, ({ path }) => {
				const name = path.slice(path.lastIndexOf("/") + 1);
				const script = resolve(variant.folder, name);
				return {
					path: existsSync(script) ? script : script.replace(/\.js$/, ".ts"),
				};
			});
		},
	};
	return {
		bundle: true,
		target: "es2022",
		logLevel: "warning",
		plugins: [redirect],
	};
}

function cargoArguments({ crate, profile, features }: Variant): string[] {
	// Panic messages name source files, and must not name the builder's home folder.
	const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
	const remap = `--remap-path-prefix=${cargoHome}/registry/src=crates`;
	return [
		...["build", "--locked", "--lib", "--target", TARGET],
		...["--package", crate, "--profile", profile],
		...["--no-default-features", "--features", features],
		...["--config", `target.${TARGET}.rustflags=[${JSON.stringify(remap)}]`],
	];
}

function addGlue(variant: Variant, env: NodeJS.ProcessEnv): void {
	const { crate, folder, profile } = variant;
	const compiled = `${env.CARGO_TARGET_DIR}/${TARGET}/${profile}/${crate.replace("-", "_")}.wasm`;
	const hash = createHash("sha256").update(readFileSync(compiled));
	const stamp = `${folder}/${hash.digest("hex")}`;
	if (existsSync(stamp)) return;

	rmSync(folder, { recursive: true, force: true });
	const bindgen = ["--package", "bindgen", "--profile", "tool"];
	run(
		"cargo",
		["run", "--locked", "--quiet", ...bindgen, compiled, folder],
		env,
	);
	// Nothing lies at the lowest addresses but the far end of the stack, so offsets can go into loads.
	const folding = "--low-memory-unused --optimize-added-constants";
	runTool(
		`wasm-opt ${folding} -O1 ${variant.passes} --reorder-functions-by-name --strip-debug --strip-producers ${folder}/linkcast_bg.wasm -o ${binaryOf(variant)}`,
	);
	writeFileSync(stamp, "");
}

function addBinaryModule(variant: Variant): void {
	// As text, a binary packs a third worse on its way to a visitor, unless it is packed first.
	const binary = readFileSync(binaryOf(variant));
	const base64 = deflateSync(binary, { level: 9 }).toString("base64");
	writeFileSync(
		`${variant.folder}/binary.ts`,
		`export const base64: string = "${base64}";\nexport const size: number = ${binary.length};\n`,
	);
}

async function addWorkerModule(variant: Variant): Promise<void> {
	const worker = await build({
		...bundling(variant),
		entryPoints: ["js/pool/worker.ts"],
		format: "iife",
		minify: true,
		write: false,
	});
	const source = JSON.stringify(worker.outputFiles?.[0]?.text);
	writeFileSync(
		`${variant.folder}/worker-source.ts`,
		`export const workerSource: string = ${source};\n`,
	);
}

export async function buildCores(): Promise<void> {
	const env = wasmEnvironment();
	const variants = [FULL, SLIM, SUGGEST];
	// Linking takes most of the time, and uses one core.
	await runAtOnce("cargo", variants.map(cargoArguments), env);
	for (const variant of variants) {
		addGlue(variant, env);
		addBinaryModule(variant);
		if (variant !== SUGGEST) await addWorkerModule(variant);
	}
}
