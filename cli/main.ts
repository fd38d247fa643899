#!/usr/bin/env node
/** The `linkcast` command: reads the flags, runs one command on a pool, and turns errors into messages. */

import { availableParallelism } from "node:os";
import { createPool, LinkcastError } from "linkcast";
import { COMMANDS } from "./commands.js";
import { Misuse, parseFlags } from "./flags.js";
import { commandHelp, overview, version } from "./help.js";
import { checkDestination, deliver, destination } from "./output.js";
import { clearProgress, say } from "./terminal.js";

const MOST_WORKERS = 64;
const STATUS = { failed: 1, misused: 2, interrupted: 130 };

async function main([name, ...words]: string[]): Promise<void> {
	if (name === "--version" || name === "-v") return deliver(`${version()}\n`);
	if (name === undefined || ["--help", "-h", "help"].includes(name)) {
		const asked = COMMANDS.find((command) => command.name === words[0]);
		return deliver(asked ? commandHelp(asked) : overview());
	}
	const command = COMMANDS.find((known) => known.name === name);
	if (!command)
		throw new Misuse(
			`There is no command "${name}". Choose one of: ${COMMANDS.map((known) => known.name).join(", ")}.`,
		);
	const flags = parseFlags(command, words);
	if (flags.has("help")) return deliver(commandHelp(command));
	checkDestination(flags);
	const pool = createPool({
		workers:
			flags.number("workers") ?? Math.min(availableParallelism(), MOST_WORKERS),
		wasm: new URL("linkcast.wasm", import.meta.url),
	});
	try {
		deliver(await command.run(pool, flags), destination(flags));
	} finally {
		pool.dispose();
	}
}

// A reader that has had enough, such as `head`, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
	if (error.code === "EPIPE") process.exit();
	say(`linkcast: The output could not be written (${error.code}).`);
	process.exit(STATUS.failed);
});
// The result is still wanted if nobody reads the notes.
process.stderr.on("error", () => {});
process.on("SIGINT", () => {
	clearProgress();
	process.exit(STATUS.interrupted);
});

main(process.argv.slice(2)).catch((error: unknown) => {
	say(`linkcast: ${error instanceof Error ? error.message : error}`);
	if (error instanceof Misuse) for (const line of error.advice) say(line);
	const isMisuse =
		error instanceof LinkcastError
			? error.code === "invalid-option"
			: error instanceof Misuse;
	process.exitCode = isMisuse ? STATUS.misused : STATUS.failed;
});
