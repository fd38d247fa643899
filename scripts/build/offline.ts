/** Adds the service worker, with a list of the site's files, to the built page. */

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type { Plugin } from "vite";

const WORKER = "offline.js";
/** The WebAssembly as text is bundled, but the page never asks for it. */
const UNUSED = /^assets\/binary-/;

function filesIn(folder: string): { url: string; revision: string }[] {
	const files = [];
	for (const name of readdirSync(folder, {
		recursive: true,
		encoding: "utf8",
	})) {
		const [path, url] = [join(folder, name), name.replaceAll("\\", "/")];
		if (!statSync(path).isFile() || UNUSED.test(url) || url === WORKER)
			continue;
		files.push({
			url,
			revision: createHash("sha256").update(readFileSync(path)).digest("hex"),
		});
	}
	return files;
}

export function offline(folder: string): Plugin {
	return {
		name: "offline",
		apply: "build",
		async closeBundle() {
			await build({
				entryPoints: ["www/offline.worker.ts"],
				outfile: join(folder, WORKER),
				bundle: true,
				minify: true,
				define: { SITE_FILES: JSON.stringify(filesIn(folder)) },
			});
		},
	};
}
