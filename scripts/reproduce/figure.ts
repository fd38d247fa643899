/** Saves Observable Plot charts as standalone SVG files. */

import { writeFileSync } from "node:fs";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = [
	"#0072b2",
	"#e69f00",
	"#009e73",
	"#cc79a7",
	"#d55e00",
	"#56b4e9",
	"#000000",
];
const LEGEND_HEIGHT = 28;
const HEADING_HEIGHT = 24;

export type Panel = Plot.PlotOptions & { heading: string };

/** Draws panels side by side, under one legend for the colours of `series`. */
export function saveFigure(
	name: string,
	series: string[],
	rows: Panel[][],
	[width, height]: [number, number],
): void {
	const { document } = parseHTML("<html></html>");
	const panels = rows.flatMap((row, down) =>
		row.map(({ heading, ...options }, across) => {
			const color = { domain: series, range: COLOURS };
			const svg = Plot.plot({
				document,
				width,
				height: height - HEADING_HEIGHT,
				marginTop: 24,
				marginLeft: 46,
				color,
				className: "plot",
				...options,
			});
			const place = `translate(${across * width},${LEGEND_HEIGHT + HEADING_HEIGHT + down * height})`;
			return `<g transform="${place}"><text x="3" y="-5" font-weight="600">${heading}</text>${svg.outerHTML}</g>`;
		}),
	);
	const legend = series.map(
		(label, index) =>
			`<circle cx="${52 + index * 96}" cy="14" r="5" fill="${COLOURS[index]}"/><text x="${62 + index * 96}" y="18">${label}</text>`,
	);
	const size = `width="${width * (rows[0]?.length ?? 1)}" height="${LEGEND_HEIGHT + height * rows.length}"`;
	const body = panels.join("\n").replace(/(\d\.\d\d)\d+(?=[ ,)"A-Z])/g, "$1");
	writeFileSync(
		`docs/figures/${name}.svg`,
		`<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="system-ui, sans-serif" font-size="12" color="black">` +
			`<rect width="100%" height="100%" fill="white"/>${legend.join("")}\n${body}</svg>\n`,
	);
}
