/** `auto`'s forecasts against the best simple method, at several cuts of each temporal network. */

import type { Method, PooledNetwork, Split } from "linkcast";
import { type Cell, mean } from "../scripts/docs/markdown.js";

const SIMPLE: Method[] = ["cn", "pa", "ra", "salton", "l3", "lstd", "lstv"];
const FRACTIONS = [0.2, 0.35, 0.5];
/** A night is a pause of this many seconds, in a network that covers at most `LONGEST_STUDY`. */
const NIGHT = 3 * 3600;
const LONGEST_STUDY = 7 * 86_400;
/** A cut needs this share of the events on each side. */
const MARGIN = 0.15;

export const FORECAST_HEADER = [
	"",
	"AUC gain",
	"At 0.2, 0.35 and 0.5",
	"Before nights",
	"AP gain",
];

/** Cuts just before the first two nights. */
async function nights(network: PooledNetwork): Promise<Split[]> {
	const { time, events } = await network.summary();
	const span = time ? time.last - time.first : 0;
	if (span < 86_400 || span > LONGEST_STUDY) return [];
	const bins = await network.activity({ bins: 2000, nodes: 0 });
	const cuts: Split[] = [];
	let seen = 0;
	for (const [bin, start] of bins.starts.entries()) {
		seen += (bins.events[bin] ?? 0) / events;
		const pause = (bins.starts[bin + 1] ?? start) - start;
		if (pause > NIGHT && seen > MARGIN && seen < 1 - MARGIN)
			cuts.push({ kind: "time", at: start + bins.width });
	}
	return cuts.slice(0, 2);
}

/** In points. The best simple method is picked afterwards, for each metric. */
async function gain(
	network: PooledNetwork,
	split: Split,
): Promise<{ auc: number; precision: number }> {
	const { results } = await network.evaluate({
		methods: ["auto", ...SIMPLE],
		split,
	});
	const lead = (metric: "auc" | "averagePrecision"): number => {
		const [own = Number.NaN, ...others] = results.map(
			(result) => result[metric],
		);
		return 100 * (own - Math.max(...others.map((other) => other ?? 0)));
	};
	return { auc: lead("auc"), precision: lead("averagePrecision") };
}

/** A sampled evaluation may leave average precision out. */
function signed(value: number): string {
	if (Number.isNaN(value)) return "";
	return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`;
}

/** A row for each network, and one of means. */
export async function forecastRows(
	networks: [name: string, network: PooledNetwork][],
): Promise<Cell[][]> {
	const measured = await Promise.all(
		networks.map(async ([name, network]) => {
			const gains = [];
			for (const fraction of FRACTIONS)
				gains.push(await gain(network, { kind: "time", fraction }));
			const atNight = [];
			for (const split of await nights(network))
				atNight.push((await gain(network, split)).auc);
			const aucs = gains.map((own) => own.auc);
			return {
				name,
				aucs,
				atNight,
				auc: mean(aucs),
				precision: mean(gains.map((own) => own.precision)),
			};
		}),
	);
	const rows = measured.map((own): Cell[] => [
		own.name,
		signed(own.auc),
		own.aucs.map(signed).join(", "),
		own.atNight.map(signed).join(", "),
		signed(own.precision),
	]);
	const overall = (metric: "auc" | "precision"): string =>
		signed(mean(measured.map((own) => own[metric]).filter(Number.isFinite)));
	return [...rows, ["**Mean**", overall("auc"), "", "", overall("precision")]];
}
