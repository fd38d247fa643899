/** Finds an installed browser and serves a folder to it, for tests and benchmarks. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { preview } from "vite";

/** The program named by the environment variable, else the first of `names` that is installed. */
export function findProgram(
	variable: string,
	names: string[],
): string | undefined {
	const folders = ["", ...(process.env.PATH ?? "").split(delimiter)];
	const places = names.flatMap((name) =>
		folders.map((folder) => join(folder, name)),
	);
	return process.env[variable] ?? places.find((place) => existsSync(place));
}

export function launchChromium(): Promise<Browser> {
	const executablePath = findProgram("CHROMIUM", [
		"chromium",
		"chromium-browser",
		"google-chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"C:/Program Files/Google/Chrome/Application/chrome.exe",
		chromium.executablePath(),
	]);
	if (!executablePath)
		throw new Error(
			"No Chromium or Chrome was found: install one, or set CHROMIUM to its path.",
		);
	return chromium.launch({
		executablePath,
		args: ["--disable-quic", "--enable-unsafe-swiftshader"],
	});
}

export interface Served {
	url: string;
	close(): Promise<void>;
}

/** Serves a folder on a free local port, to any origin. */
export async function serve(folder: string, base = "/"): Promise<Served> {
	const server = await preview({
		configFile: false,
		appType: "mpa",
		base,
		logLevel: "silent",
		build: { outDir: folder },
		preview: { host: "127.0.0.1", port: 0, cors: true },
	});
	return {
		url: server.resolvedUrls?.local[0] ?? "",
		close: () => server.close(),
	};
}
