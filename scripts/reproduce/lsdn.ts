/** Table 2 and the ROC figure of the LSDN paper, an ablation, and the dynamic pipeline. */

import * as Plot from "@observablehq/plot";
import type { Method, MethodResult, Pool, PooledNetwork } from "linkcast";
import { dataFile } from "../data.js";
import { type Cell, percent, publish, table } from "../docs/markdown.js";
import { type Panel, saveFigure } from "./figure.js";

const PAGE = "docs/papers.md";
const PAPER_AUC = {
	lsdn: 99,
	forest: 97,
	tree: 89,
	bayes: 82,
	mlp: 81,
	knn: 66,
	svm: 64,
};
const AS_PUBLISHED = { kind: "random", isolated: "keep" } as const;
const RIVALS = Object.keys(PAPER_AUC) as (keyof typeof PAPER_AUC)[];

function decisions(
	{ classification }: MethodResult,
	set: "trueRatio" | "balanced",
): Cell[] {
	const own = classification?.[set];
	return [own?.precision, own?.recall, own?.fScore, own?.accuracy].map(
		(value) => (value === undefined ? "" : percent(value)),
	);
}

async function compare(network: PooledNetwork): Promise<void> {
	const methods: Method[] = [...RIVALS, "ra"];
	const near = await network.evaluate({
		methods,
		split: AS_PUBLISHED,
		candidates: "two-hop",
		curves: true,
	});
	const all = await network.evaluate({ methods, split: AS_PUBLISHED });
	const dropped = await network.evaluate({ methods });
	const rows = near.results.map((result, at) => [
		`\`${result.label}\``,
		Object.values(PAPER_AUC)[at] ?? "",
		...[
			result.auc,
			all.results[at]?.auc,
			dropped.results[at]?.auc,
			result.averagePrecision,
		].map(percent),
		decisions(result, "trueRatio")
			.join(" / ")
			.replace(/^[ /]+$/, ""),
		decisions(result, "balanced")
			.join(" / ")
			.replace(/^[ /]+$/, ""),
	]);
	const header = [
		"",
		"AUC in the paper",
		"AUC, two-hop",
		"AUC, all pairs",
		'The same with `"drop"`',
		"AP",
		"True ratio: P / R / F / accuracy",
		"Balanced",
	];
	const lost = `Two-hop candidates: ${near.candidates} pairs, with ${near.positives} hidden links; ${near.lost} more are out of reach.`;
	publish(PAGE, "table-2", `${table(header, rows)}\n\n${lost}`);

	const points = near.results
		.slice(0, RIVALS.length)
		.flatMap(({ label, curves }) =>
			(curves?.roc ?? []).map(([x, y]) => ({ label, x, y })),
		);
	const panel = (heading: string, x: number[], y: number[]): Panel => ({
		heading,
		x: { label: "False positive rate", domain: x },
		y: { label: "True positive rate", domain: y, grid: true },
		marks: [Plot.line(points, { x: "x", y: "y", stroke: "label", clip: true })],
	});
	saveFigure(
		"lsdn-roc",
		RIVALS,
		[
			[
				panel("ego-Facebook, two-hop candidates", [0, 1], [0, 1]),
				panel("The corner", [0, 0.2], [0.7, 1]),
			],
		],
		[400, 340],
	);
}

async function ablate(network: PooledNetwork): Promise<void> {
	const stages = [true, false].flatMap((select) =>
		[true, false].map((balance) => ({ id: "lsdn" as const, select, balance })),
	);
	const { results } = await network.evaluate({
		methods: stages,
		split: AS_PUBLISHED,
		candidates: "two-hop",
	});
	const rows = results.map((result, at) => [
		stages[at]?.select
			? (result.fit?.chosen.map((name) => `\`${name}\``).join(", ") ?? "")
			: "off",
		stages[at]?.balance ? "on" : "off",
		percent(result.auc),
		percent(result.averagePrecision),
		...decisions(result, "trueRatio").slice(0, 3),
	]);
	publish(
		PAGE,
		"ablation",
		table(
			["Selection", "Balancing", "AUC", "AP", "Precision", "Recall", "F-score"],
			rows,
		),
	);
}

async function forecast(pool: Pool): Promise<void> {
	const methods: Method[] = [
		"lsdn",
		{ id: "lsdn", select: false },
		{ id: "lsdn", forecast: false },
		"ra",
	];
	const rows: Cell[][] = [];
	for (const [name, file] of [
		["EU email", "papers/email-Eu-core-temporal.txt.gz"],
		["CollegeMsg", "temporal/CollegeMsg.txt.gz"],
	] as const) {
		const network = await pool.readNetwork(dataFile(file));
		const { results } = await network.evaluate({
			methods,
			split: { kind: "time" },
		});
		const whole = await network.evaluate({
			methods,
			split: { kind: "time" },
			candidates: "all",
		});
		rows.push([
			`${name}, new links`,
			...results.map((result) => percent(result.auc)),
		]);
		rows.push([
			`${name}, which links persist`,
			...whole.results.map((result) =>
				percent(result.repeated?.auc ?? Number.NaN),
			),
		]);
	}
	publish(
		PAGE,
		"dynamic",
		table(
			["AUC", "`lsdn`", "without selection", "without snapshots", "`ra`"],
			rows,
		),
	);
}

export async function reproduceLsdn(pool: Pool): Promise<void> {
	const facebook = await pool.readNetwork(
		dataFile("papers/facebook_combined.txt"),
	);
	await Promise.all([
		compare(facebook),
		ablate(facebook).then(() => forecast(pool)),
	]);
}
