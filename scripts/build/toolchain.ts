/** Finds, or installs, a Rust toolchain that can target WebAssembly. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cacheFolder, output, quit, run } from "../shell.js";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";

function hasTarget(env: NodeJS.ProcessEnv): boolean {
	const library = output(
		"rustc",
		["--print", "target-libdir", "--target", TARGET],
		env,
	);
	return library !== undefined && existsSync(library);
}

/** The environment to run cargo in. Its target folder is apart, as the compiler may differ from the native one. */
export function wasmEnvironment(): NodeJS.ProcessEnv {
	const own = {
		...process.env,
		CARGO_TARGET_DIR: join(process.env.CARGO_TARGET_DIR ?? "target", "wasm"),
	};
	if (hasTarget(own)) return own;

	const prefix = join(cacheFolder, `rust-${CONDA_RUST}`);
	const cached = {
		...own,
		PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter),
	};
	if (hasTarget(cached)) return cached;
	if (output("micromamba", ["--version"])) {
		console.log(`Installing Rust ${CONDA_RUST} for WebAssembly into ${prefix}`);
		const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
		run("micromamba", [
			"create",
			"--yes",
			"--quiet",
			"--prefix",
			prefix,
			"--channel",
			"conda-forge",
			...packages,
		]);
		return cached;
	}
	if (output("rustup", ["--version"])) {
		run("rustup", ["target", "add", TARGET]);
		return own;
	}
	return quit(
		`Linkcast needs Rust with the ${TARGET} target: install Rust from rustup.rs and run this again.`,
	);
}
