/** Runs every test: Rust, package and browser. */

import { output, quit, run, runTool } from "./shell.js";

if (!output("cargo", ["--version"]))
	quit("The tests need Rust: install it from rustup.rs and run this again.");
if (!process.env.LINKCAST_DATA)
	console.log(
		"LINKCAST_DATA is not set, so the tests on real data sets are skipped.",
	);
run("cargo", ["test", "--locked"]);
run("cargo", ["run", "--locked", "--example", "predict"]);
runTool("vitest run");
