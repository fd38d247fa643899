/** Running other programs, for the build, test and benchmark scripts. */

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { join } from "node:path";

/** Where toolchains are kept, outside the checkout. */
export const cacheFolder: string =
	process.env.LINKCAST_CACHE ??
	join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "linkcast");

export function quit(sentence: string): never {
	console.error(sentence);
	process.exit(1);
}

/** Runs a program to its end, and stops this one if it fails. */
export function run(
	program: string,
	inputs: string[],
	env: NodeJS.ProcessEnv = process.env,
): void {
	const { status, error } = spawnSync(program, inputs, {
		stdio: "inherit",
		env,
	});
	if (status !== 0)
		quit(
			`${program} ${inputs[0] ?? ""} failed${error ? `: ${error.message}` : ""}.`,
		);
}

/** Runs a program once for each list of inputs, side by side, and stops this one if any run fails. */
export async function runAtOnce(
	program: string,
	inputLists: string[][],
	env: NodeJS.ProcessEnv,
): Promise<void> {
	const endings = await Promise.all(
		inputLists.map((inputs) =>
			once(spawn(program, inputs, { stdio: "inherit", env }), "close"),
		),
	);
	if (endings.some(([status]) => status !== 0)) quit(`${program} failed.`);
}

/** Runs a program from `node_modules/.bin`, which on Windows takes a shell. */
export function runTool(commandLine: string): void {
	if (spawnSync(commandLine, { stdio: "inherit", shell: true }).status !== 0)
		quit(`${commandLine} failed.`);
}

/** What a program prints, or undefined if it is missing or fails. */
export function output(
	program: string,
	inputs: string[],
	env: NodeJS.ProcessEnv = process.env,
): string | undefined {
	const { status, stdout } = spawnSync(program, inputs, {
		encoding: "utf8",
		env,
	});
	return status === 0 ? stdout.trim() : undefined;
}
