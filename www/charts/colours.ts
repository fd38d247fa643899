/** One meaning a colour, everywhere. The values are in base.css. */

export const STRUCTURE = "var(--structure)";
export const TIMING = "var(--timing)";
export const PREDICTED = "var(--predicted)";
export const HIDDEN = "var(--hidden)";
export const INK = "var(--ink)";
export const MUTED = "var(--muted)";

export interface Series {
	label: string;
	colour: string;
	dash?: string | undefined;
}

const DASHES = [undefined, "7 3", "2 2", "9 3 2 3"];

/** For telling methods apart, by dash as well as by colour. */
export function series(labels: string[]): Series[] {
	const colours = [PREDICTED, STRUCTURE, INK, HIDDEN, TIMING];
	return labels.map((label, at) => ({
		label,
		colour: colours[at % colours.length] ?? INK,
		dash: DASHES[at % DASHES.length],
	}));
}

/** Replaces each `var(--name)` by its value in the current theme. */
export function resolve(text: string): string {
	const style = getComputedStyle(document.documentElement);
	return text.replace(
		/var\((--[\w-]+)\)/g,
		(whole, name: string) => style.getPropertyValue(name).trim() || whole,
	);
}

export const GROUP_COLOURS = {
	structure: STRUCTURE,
	timing: TIMING,
	attributes: PREDICTED,
};

/** The groups of features that some bars belong to. */
export function groupLegend(bars: { colour: string }[]): Series[] {
	return [
		{ label: "Structure", colour: STRUCTURE },
		{ label: "Timing", colour: TIMING },
		{ label: "Attributes", colour: PREDICTED },
	].filter((group) => bars.some((bar) => bar.colour === group.colour));
}
