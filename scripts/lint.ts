/** Runs the formatters' checks, the linters and the type checker. */

import { TARGET, wasmEnvironment } from "./build/toolchain.js";
import { run, runTool } from "./shell.js";

run("cargo", ["fmt", "--all", "--check"]);
run("cargo", [
	"clippy",
	"--locked",
	"--workspace",
	"--all-targets",
	"--",
	"-D",
	"warnings",
]);
// Each has an allocator of its own, so they are checked apart.
for (const crate of [
	["linkcast"],
	["linkcast-suggest", "--features", "runtime"],
]) {
	const options = ["--locked", "--target", TARGET, "--package", ...crate];
	run(
		"cargo",
		["clippy", ...options, "--", "-D", "warnings"],
		wasmEnvironment(),
	);
}
run("cargo", ["doc", "--locked", "--no-deps"], {
	...process.env,
	RUSTDOCFLAGS: "-D warnings",
});
runTool("tsx scripts/layers.ts");
runTool("biome ci --error-on-warnings .");
runTool("tsc");
