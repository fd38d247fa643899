/** The current settings, kept in step with the address bar and the browser's history. */

import { signal } from "@preact/signals";
import { fromLink, type Settings, toLink } from "./link.js";

const opened = fromLink(location.hash);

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

addEventListener("popstate", (event) => {
	clearTimeout(pendingWrite);
	pendingWrite = undefined;
	const reached = fromLink(location.hash);
	// History entries also hold what a link may not.
	settings.value = event.state ?? reached.settings;
	linkWarning.value = reached.warning;
});

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
export const dark = signal(systemIsDark.matches);
systemIsDark.addEventListener("change", (event) => {
	dark.value = event.matches;
});
dark.subscribe((isDark) => {
	document.documentElement.style.colorScheme = isDark ? "dark" : "light";
	document.documentElement.classList.toggle("dark", isDark);
});
