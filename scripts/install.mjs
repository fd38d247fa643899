// Installs the npm dependencies if the lock file has changed. It runs before anything is
// installed, so it is plain JavaScript with no imports but Node's own.

import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
	console.error(
		`Linkcast needs Node 20.19 or later, and this is ${process.version}: get it from nodejs.org.`,
	);
	process.exit(1);
}

const installed = "node_modules/.package-lock.json";
// As npm's own `prepare` step, this runs when npm has just installed everything.
const isPreparing =
	process.env.npm_lifecycle_event === "prepare" && existsSync("node_modules");
if (isPreparing) process.exit(0);
if (
	!existsSync(installed) ||
	statSync(installed).mtimeMs < statSync("package-lock.json").mtimeMs
) {
	const { status } = spawnSync("npm ci --ignore-scripts --include=dev", {
		stdio: "inherit",
		shell: true,
	});
	process.exit(status ?? 1);
}
