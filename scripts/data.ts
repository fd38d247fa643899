/** The folder of real data sets, which are not part of the project. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { quit } from "./shell.js";

const { positionals, values } = parseArgs({
	allowPositionals: true,
	options: { only: { type: "string" } },
});

/** Whether `--only a,b` leaves this part in. */
export const wanted = (part: string): boolean =>
	values.only?.split(",").includes(part) ?? true;

export function dataPath(file: string): string {
	const folder =
		positionals[0] ??
		process.env.LINKCAST_DATA ??
		quit("Name the data folder, or set LINKCAST_DATA.");
	const path = join(folder, file);
	return existsSync(path)
		? path
		: quit(`${path} is missing: docs/data.md says where it is published.`);
}

export const dataFile = (file: string): Uint8Array =>
	readFileSync(dataPath(file));
