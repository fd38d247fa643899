/** Writes the page's real samples, which come from the `vega-datasets` package. */

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

const FROM = "node_modules/vega-datasets/data";
const TO = "www/public/samples";

export function writeSamples(): void {
	mkdirSync(TO, { recursive: true });
	const flights: Record<string, string>[] = JSON.parse(
		readFileSync(`${FROM}/flights-20k.json`, "utf8"),
	);
	const rows = flights.map(
		({ origin, destination, date }) => `${origin},${destination},${date}\n`,
	);
	writeFileSync(
		`${TO}/flights.csv`,
		`origin,destination,date\n${rows.join("")}`,
	);
	copyFileSync(`${FROM}/flights-airport.csv`, `${TO}/routes.csv`);
}
