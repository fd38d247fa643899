/** Times every public call directly, on the pool and from the command line, to show the slow corners. */

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
	createPool,
	fromLinks,
	inspect,
	type Model,
	type Network,
	type PooledNetwork,
	readNetwork,
} from "linkcast";
import { quit } from "../scripts/shell.js";
import { inFolder } from "./hosts.js";

/** What the calls ask about. */
interface Subject {
	bytes: Uint8Array;
	source: string;
	target: string;
	/** A time after the last event. */
	later: number;
	model: Model | undefined;
	nextModel: Model | undefined;
}

interface Call {
	name: string;
	run: (network: Network | PooledNetwork, subject: Subject) => unknown;
	/** The arguments of the same job on the command line, after the file. */
	command?: (subject: Subject) => string[];
}

const INDICES = [
	"ra",
	"pa",
	"path",
	"l3",
	"lp",
	"katz",
	"pagerank",
	"lstv",
] as const;

const CALLS: Call[] = [
	{ name: "summary", run: (network) => network.summary() },
	{ name: "suitability", run: (network) => network.suitability() },
	{ name: "nodes", run: (network) => network.nodes() },
	{ name: "events", run: (network) => network.events() },
	{ name: "activity", run: (network) => network.activity() },
	{ name: "statistics", run: (network) => network.statistics() },
	{
		name: "statistics, with paths",
		run: (network) => network.statistics({ paths: true }),
	},
	{ name: "fit", run: (network) => network.fit(), command: () => ["fit"] },
	{
		name: "predict, with a model",
		run: (network, { model }) => network.predict({ model, reasons: 2 }),
	},
	{
		name: "predict, one node, with a model",
		run: (network, { model, source }) =>
			network.predict({ model, node: source }),
	},
	...INDICES.map(
		(method): Call => ({
			name: `predict, ${method}`,
			run: (network) => network.predict({ method }),
			command: () => ["predict", "--method", method],
		}),
	),
	{
		name: "predictEach, ra",
		run: (network) => network.predictEach({ method: "ra", top: 10 }),
	},
	{
		name: "predictEach, with a model",
		run: (network, { model }) => network.predictEach({ model, top: 10 }),
	},
	{
		name: "score, with a model",
		run: (network, { model, source, target }) =>
			network.score([[source, target]], { model }),
	},
	{
		name: "explain, with a model",
		run: (network, { model, source, target }) =>
			network.explain(source, target, { model }),
	},
	{ name: "similar", run: (network, { source }) => network.similar(source) },
	{
		name: "spurious, ra",
		run: (network) => network.spurious({ method: "ra" }),
	},
	{
		name: "spurious, lstv",
		run: (network) => network.spurious({ method: "lstv" }),
	},
	{ name: "split", run: (network) => network.split() },
	{
		name: "evaluate, auto",
		run: (network) => network.evaluate({ methods: ["auto"] }),
		command: () => ["evaluate", "--method", "auto"],
	},
	{ name: "sweepAlpha", run: (network) => network.sweepAlpha() },
	{
		name: "fit, next",
		run: (network) => network.fit({ method: "next" }),
		command: () => ["fit", "--method", "next"],
	},
	{
		name: "predictNext, with a model",
		run: (network, { nextModel, source }) =>
			network.predictNext({ model: nextModel, node: source }),
	},
	{
		name: "scoreNext, with a model",
		run: (network, { nextModel, source, target, later }) =>
			network.scoreNext([[source, target, later]], { model: nextModel }),
	},
	{ name: "evaluateNext", run: (network) => network.evaluateNext() },
	{
		name: "featureTable, lsdn",
		run: (network) => network.featureTable({ method: "lsdn" }),
	},
	{
		name: "enclosingSubgraph",
		run: (network, { source, target }) =>
			network.enclosingSubgraph(source, target),
	},
	{ name: "subgraph", run: (network) => network.subgraph() },
	{ name: "toGexf", run: (network) => network.toGexf() },
	{ name: "save", run: (network) => network.save() },
	{
		name: "add",
		run: (network, { source, target, later }) =>
			network.add([[source, target, later]]),
	},
	{
		name: "addNodes",
		run: (network, { source, target }) =>
			network.addNodes([
				{ id: source, team: "red" },
				{ id: target, team: "blue" },
			]),
	},
	{
		name: "remove",
		run: (network, { source }) => network.remove({ nodes: [source] }),
	},
];

/** Milliseconds, by call. */
export type Sweep = Map<
	string,
	{ direct: number; pool?: number; command?: number }
>;

async function timed(work: () => unknown): Promise<number> {
	const start = performance.now();
	await work();
	return performance.now() - start;
}

function timeCommand(
	file: string,
	[command = "", ...flags]: string[],
): Promise<number> {
	return timed(() => {
		const ended = spawnSync(
			process.execPath,
			["dist/cli.js", command, file, ...flags],
			{
				stdio: ["ignore", "ignore", "pipe"],
			},
		);
		if (ended.status !== 0) quit(`linkcast ${command} failed: ${ended.stderr}`);
	});
}

function subjectOf(bytes: Uint8Array): Subject {
	using network = readNetwork(bytes);
	const { source = "", target = "", time = 0 } = network.events().at(-1) ?? {};
	return {
		bytes,
		source,
		target,
		later: time + 1,
		model: network.fit().model,
		nextModel: network.fit({ method: "next" }).model,
	};
}

async function timeReading(bytes: Uint8Array, times: Sweep): Promise<void> {
	using network = readNetwork(bytes);
	const saved = network.save();
	const rows = network
		.events()
		.map(({ source, target, time }) => [source, target, time ?? 0] as const);
	const columns = {
		source: Int32Array.from(rows, (row) => Number(row[0])),
		target: Int32Array.from(rows, (row) => Number(row[1])),
		time: Float64Array.from(rows, (row) => row[2]),
	};
	const readings = {
		inspect: () => inspect(bytes),
		readNetwork: () => readNetwork(bytes).dispose(),
		"readNetwork, saved": () => readNetwork(saved).dispose(),
		fromLinks: () => fromLinks(rows).dispose(),
		"fromLinks, typed columns": () => fromLinks(columns).dispose(),
	};
	for (const [name, read] of Object.entries(readings)) {
		read();
		times.set(name, { direct: await timed(read) });
	}
}

/** Each call meets a network read afresh. `bytes` is a list of timed events between numbered nodes. */
export function sweep(bytes: Uint8Array): Promise<Sweep> {
	return inFolder(async (folder) => {
		const file = join(folder, "links.txt");
		writeFileSync(file, bytes);
		const subject = subjectOf(bytes);
		const times: Sweep = new Map();
		await timeReading(bytes, times);
		using pool = createPool();
		for (const { name, run, command } of CALLS) {
			using direct = readNetwork(bytes);
			using pooled = await pool.readNetwork(bytes);
			times.set(name, {
				direct: await timed(() => run(direct, subject)),
				pool: await timed(() => run(pooled, subject)),
				...(command && { command: await timeCommand(file, command(subject)) }),
			});
		}
		return times;
	});
}
