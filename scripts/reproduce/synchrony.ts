/** Tables 4 and 5 and Figs. 4, 5 and 6 of the behavioural-synchrony paper. */

import * as Plot from "@observablehq/plot";
import type { Method, Pool, PooledNetwork } from "linkcast";
import { dataFile } from "../data.js";
import { mean, percent, publish, table } from "../docs/markdown.js";
import { type Panel, saveFigure } from "./figure.js";

const PAGE = "docs/papers.md";
const DATA_SETS = {
	Hypertext: "papers/ht2009_contact_list.dat.gz",
	"UK routes": "papers/uk_domestic_routes.csv",
	Hollywood: "papers/hollywood.csv",
	"EU email": "papers/email-Eu-core-temporal.txt.gz",
};
const INDICES = ["cn", "jaccard", "pa", "aa", "ra"] as const;
const MODELS = ["LS", "LSTD", "LSTV", "LSTDV", "LSTHV"];
const ALPHAS = Array.from({ length: 11 }, (_, step) => step / 10);
const split = {
	kind: "random",
	fraction: 0.1,
	repeats: 10,
	isolated: "keep",
} as const;

interface Point {
	model: string | undefined;
	index: string | undefined;
	alpha?: number | undefined;
	auc: number;
	rankingScore: number;
}

interface Measured {
	name: string;
	knownActivity: boolean;
	models: Point[];
	sweep: Point[];
	/** The mean AUC of LS and of LSTV when nodes left without a link are dropped. */
	dropped: number[];
}

async function measure(
	name: string,
	network: PooledNetwork,
	knownActivity: boolean,
): Promise<Measured> {
	const blends = (["lstd", "lstv", "lstdv", "lsthv"] as const).flatMap((id) =>
		INDICES.map((index): Method => ({ id, index })),
	);
	const compared = await network.evaluate({
		methods: [...INDICES, ...blends],
		split,
		knownActivity,
	});
	const swept = await network.sweepAlpha({
		methods: blends.slice(5, 10),
		alphas: ALPHAS,
		split,
		knownActivity,
	});
	const dropped = [];
	for (const methods of [INDICES, blends.slice(5, 10)]) {
		const { results } = await network.evaluate({
			methods,
			split: { ...split, isolated: "drop" },
			knownActivity,
		});
		dropped.push(mean(results.map((result) => result.auc)));
	}
	return {
		name,
		knownActivity,
		dropped,
		models: compared.results.map((result, i) => ({
			...result,
			model: MODELS[Math.floor(i / 5)],
			index: INDICES[i % 5],
		})),
		sweep: swept.results.map((result, i) => ({
			...result,
			model: "LSTV",
			index: INDICES[Math.floor(i / 11)],
			alpha: ALPHAS[i % 11],
		})),
	};
}

const heading = ({ name, knownActivity }: Measured): string =>
	`${name}, ${knownActivity ? "known activity" : "leak-free"}`;
const LABELS = { auc: "AUC", rankingScore: "Ranking score (lower is better)" };

function drawModels(
	figure: string,
	models: string[],
	settings: Measured[][],
): void {
	const panel = (measured: Measured, y: keyof typeof LABELS): Panel => ({
		heading: heading(measured),
		x: { domain: INDICES, label: "Index" },
		y: { label: LABELS[y], grid: true, nice: true, ticks: 5 },
		marks: [
			models.map((model, position) =>
				Plot.dot(
					measured.models.filter((point) => point.model === model),
					{ x: "index", y, fill: "model", r: 4, dx: 7 * (position - 1) },
				),
			),
		],
	});
	const rows = settings.flatMap((row) =>
		(["auc", "rankingScore"] as const).map((y) =>
			row.map((one) => panel(one, y)),
		),
	);
	saveFigure(figure, models, rows, [250, 190]);
}

function drawSweep(settings: Measured[][]): void {
	const panel = (measured: Measured): Panel => ({
		heading: heading(measured),
		x: { label: "α" },
		y: { label: LABELS.rankingScore, grid: true, nice: true, ticks: 5 },
		marks: [
			Plot.line(measured.sweep, {
				x: "alpha",
				y: "rankingScore",
				stroke: "index",
			}),
		],
	});
	saveFigure(
		"synchrony-6",
		[...INDICES],
		settings.map((row) => row.map(panel)),
		[250, 230],
	);
}

function summarise(measured: Measured): string[] {
	const auc = (model: string): number =>
		mean(
			measured.models
				.filter((point) => point.model === model)
				.map((point) => point.auc),
		);
	const ranks = ALPHAS.map((alpha) =>
		mean(
			measured.sweep
				.filter((point) => point.alpha === alpha)
				.map((point) => point.rankingScore),
		),
	);
	const withRa = (model: string): number =>
		measured.models.find(
			(point) => point.model === model && point.index === "ra",
		)?.auc ?? Number.NaN;
	const gain = (difference: number): string =>
		`${difference < 0 ? "" : "+"}${percent(difference)}`;
	const gains = [auc("LSTV") - auc("LS"), withRa("LSTV") - withRa("LS")].map(
		gain,
	);
	return [
		heading(measured),
		...MODELS.map((model) => percent(auc(model))),
		...gains,
		String(ALPHAS[ranks.indexOf(Math.min(...ranks))]),
		measured.dropped.map(percent).join(" / "),
	];
}

export async function reproduceSynchrony(pool: Pool): Promise<void> {
	const [shapes, sizes, leakFree, known]: [
		string[][],
		(string | number)[][],
		Measured[],
		Measured[],
	] = [[], [], [], []];
	for (const [name, file] of Object.entries(DATA_SETS)) {
		const network = await pool.readNetwork(dataFile(file));
		const { nodes, links, events, timestamps, time } = await network.summary();
		const s = await network.statistics({ paths: true });
		const shape = [
			s.averageDegree,
			s.averageWeightedDegree,
			s.diameter,
			s.density,
			s.clustering,
			s.averagePathLength,
		];
		shapes.push([
			name,
			...shape.map((value) => String(Number(value?.toFixed(3)))),
		]);
		const [first, last] = [time?.first ?? 0, time?.last ?? 0];
		sizes.push([
			name,
			nodes,
			links,
			events,
			timestamps,
			last < 2100
				? `${first}–${last}`
				: `${((last - first) / 86400).toFixed(1)} days`,
		]);
		leakFree.push(await measure(name, network, false));
		known.push(await measure(name, network, true));
		network.dispose();
	}
	publish(
		PAGE,
		"table-4",
		table(
			[
				"",
				"Mean degree",
				"Weighted",
				"Diameter",
				"Density",
				"Clustering",
				"Path length",
			],
			shapes,
		),
	);
	publish(
		PAGE,
		"table-5",
		table(["", "Nodes", "Links", "Events", "Time stamps", "Span"], sizes),
	);
	publish(
		PAGE,
		"models",
		table(
			[
				"",
				...MODELS,
				"LSTV − LS",
				"with `ra`",
				"Best α",
				'LS / LSTV with `"drop"`',
			],
			[...leakFree, ...known].map(summarise),
		),
	);
	drawModels("synchrony-4", MODELS.slice(0, 3), [leakFree, known]);
	drawModels("synchrony-5", MODELS.slice(2), [leakFree, known]);
	drawSweep([leakFree, known]);
}
