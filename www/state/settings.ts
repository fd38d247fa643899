/** The current settings, kept in step with the address bar and the browser's history. */

import { signal } from "@preact/signals";
import { fromLink, type Settings, toLink } from "./link.js";
import { lastFile, prefer, preference } from "./preferences.js";

/** The settings of the current step. Its history entry also holds what a link may not. */
function current(): { settings: Settings; warning?: string } {
	const linked = fromLink(location.hash);
	const last = location.hash || history.state ? undefined : lastFile();
	const resumed = last && { sample: "own", file: last.id, read: last.options };
	return {
		...linked,
		settings: { ...linked.settings, ...resumed, ...history.state },
	};
}

const opened = current();

export const settings = signal<Settings>(opened.settings);
export const linkWarning = signal(opened.warning);

let pendingWrite: number | undefined;

function write(how: "pushState" | "replaceState"): void {
	clearTimeout(pendingWrite);
	pendingWrite = undefined;
	history[how](settings.value, "", toLink(settings.value));
}

/** Changes settings, as a step that Back undoes. */
export function update(change: Partial<Settings>): void {
	if (pendingWrite) write("replaceState");
	settings.value = { ...settings.value, ...change };
	linkWarning.value = undefined;
	write("pushState");
}

/** Corrects the current step, which asked for something that could not be had. */
export function amend(change: Partial<Settings>): void {
	settings.value = { ...settings.value, ...change };
	write("replaceState");
}

/** Changes settings from a slider: a whole drag is one step. */
export function slide(change: Partial<Settings>): void {
	if (pendingWrite) settings.value = { ...settings.value, ...change };
	else update(change);
	clearTimeout(pendingWrite);
	pendingWrite = window.setTimeout(() => write("replaceState"), 300);
}

// Back must return to what the page opened on, whichever file is the last by then.
if (!location.hash) history.replaceState(opened.settings, "");

addEventListener("popstate", () => {
	clearTimeout(pendingWrite);
	pendingWrite = undefined;
	const reached = current();
	settings.value = reached.settings;
	linkWarning.value = reached.warning;
});

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = (): boolean => {
	const chosen = preference("theme");
	return chosen ? chosen === "dark" : systemIsDark.matches;
};
export const dark = signal(isDark());
systemIsDark.addEventListener("change", () => {
	dark.value = isDark();
});

/** A choice that agrees with the system's is dropped, so that the page follows the system again. */
export function flipTheme(): void {
	dark.value = !dark.value;
	const theme = dark.value ? "dark" : "light";
	prefer("theme", dark.value === systemIsDark.matches ? null : theme);
}

dark.subscribe((isDark) => {
	document.documentElement.style.colorScheme = isDark ? "dark" : "light";
	document.documentElement.classList.toggle("dark", isDark);
});
