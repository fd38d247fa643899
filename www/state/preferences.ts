/** The little that must be known before the first paint. A browser may refuse to keep it. */

import type { ReadOptions } from "linkcast";

type Name = "theme" | "file";

export function preference(name: Name): string | null {
	try {
		return localStorage.getItem(`linkcast.${name}`);
	} catch {
		return null;
	}
}

export function prefer(name: Name, value: string | null): void {
	try {
		if (value === null) localStorage.removeItem(`linkcast.${name}`);
		else localStorage.setItem(`linkcast.${name}`, value);
	} catch {
		// Such a browser refuses files too, and the page says so then.
	}
}

interface LastFile {
	id: string;
	options: ReadOptions;
}

export function setLastFile(file: LastFile | undefined): void {
	prefer("file", file ? JSON.stringify([file.id, file.options]) : null);
}

/** The user's own file that was in use last, unless a sample has been since. */
export function lastFile(): LastFile | undefined {
	try {
		const [id, options] = JSON.parse(preference("file") ?? "");
		return { id, options };
	} catch {
		return undefined;
	}
}
