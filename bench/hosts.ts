/** Where the benchmark's contestants run: Chromium, and Python for the peers. */

import {
	existsSync,
	mkdtempSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { launchChromium, serve } from "../scripts/browser.js";
import { cacheFolder, output, quit, run } from "../scripts/shell.js";
import type { Timing } from "./jobs.js";

export async function inFolder<T>(
	use: (folder: string) => Promise<T> | T,
): Promise<T> {
	const folder = mkdtempSync(join(tmpdir(), "linkcast-"));
	try {
		return await use(folder);
	} finally {
		rmSync(folder, { recursive: true });
	}
}

/** Evaluates `expression` in a new tab, where `jobs` is jobs.ts and `load(name)` gives one of `files`. */
export function inChromium<T>(
	expression: string,
	files: Record<string, Uint8Array>,
): Promise<T> {
	return inFolder(async (folder) => {
		await build({
			entryPoints: ["bench/jobs.ts"],
			bundle: true,
			format: "esm",
			outdir: folder,
		});
		writeFileSync(join(folder, "index.html"), "<!doctype html>");
		// The ending keeps the server from treating a gzip file as an encoded response.
		for (const [name, bytes] of Object.entries(files))
			writeFileSync(join(folder, `${name.replace("/", "-")}.bin`), bytes);
		const [browser, site] = await Promise.all([
			launchChromium(),
			serve(folder),
		]);
		try {
			const page = await browser.newPage();
			await page.goto(site.url);
			return await page.evaluate<T>(`import("./jobs.js").then(async (jobs) => {
        const load = async (name) => new Uint8Array(await (await fetch(name.replace("/", "-") + ".bin")).arrayBuffer());
        await jobs.init();
        return ${expression};
      })`);
		} finally {
			await Promise.all([browser.close(), site.close()]);
		}
	});
}

export interface Peers {
	results: Record<string, Record<string, Timing>>;
	versions: string[];
}

/** The Python named by `PYTHON`, else one with the peers installed in the cache. */
export function python(): string {
	if (process.env.PYTHON) return process.env.PYTHON;
	const home = join(cacheFolder, "peers");
	const program = join(
		home,
		process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
	);
	if (!output("python3", ["--version"]))
		quit("The benchmark's peers need Python 3: install it and run this again.");
	if (!existsSync(program)) run("python3", ["-m", "venv", home]);
	run(program, [
		"-m",
		"pip",
		"install",
		"--quiet",
		"--requirement",
		"bench/requirements.txt",
	]);
	return program;
}

export function runPeers(task: object): Promise<Peers> {
	return inFolder((folder) => {
		const file = join(folder, "task.json");
		writeFileSync(file, JSON.stringify(task));
		run(python(), ["bench/peers.py", file], {
			...process.env,
			OMP_NUM_THREADS: "1",
			OPENBLAS_NUM_THREADS: "1",
		});
		return JSON.parse(readFileSync(file, "utf8"));
	});
}
