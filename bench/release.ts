/** This build against another, such as the last release, in turn in one process. */

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as current from "linkcast";
import { dataFile } from "../scripts/data.js";
import { median } from "./jobs.js";
import { type DataSet, FILES } from "./sets.js";
import { heavyTailed } from "./shapes.js";

type Build = Pick<typeof current, "init" | "readNetwork">;

/** A job is repeated until it has taken this long, or run this often. */
const ENOUGH_MS = 1500;
const MOST_RUNS = 9;
const NODES_ASKED = 40;

export interface Duel {
	job: string;
	ms: number;
	otherMs: number;
}

interface Job {
	name: string;
	bytes: Uint8Array;
	prepare?: (network: current.Network) => unknown;
	run: (network: current.Network) => unknown;
}

function timeOf(build: Build, { bytes, prepare, run }: Job): number {
	const times: number[] = [];
	for (let spent = 0; spent < ENOUGH_MS && times.length < MOST_RUNS; ) {
		const network = build.readNetwork(bytes);
		prepare?.(network);
		const start = performance.now();
		run(network);
		times.push(performance.now() - start);
		spent += performance.now() - start;
		network.dispose();
	}
	return median(times);
}

function oneNodeEach(network: current.Network): void {
	const nodes = network.nodes();
	const stride = Math.floor(nodes.length / NODES_ASKED);
	for (let asked = 0; asked < NODES_ASKED; asked++)
		network.predict({ node: nodes[asked * stride] ?? "", top: 10 });
}

function otherJobs(): Job[] {
	const bytes = heavyTailed(2000);
	const methods = ["path", "l3", "lp", "katz", "pagerank"] as const;
	return [
		{
			name: `The top 10 of ${NODES_ASKED} nodes in turn, with a trained model, MathOverflow`,
			bytes: dataFile(FILES.MathOverflow),
			prepare: (network) => network.predict({ node: "1" }),
			run: oneNodeEach,
		},
		...methods.map((method) => ({
			name: `Top 100 by \`${method}\`, 20,000 generated events`,
			bytes,
			run: (network: current.Network) => network.predict({ method }),
		})),
		{
			name: "`statistics` with paths, the same",
			bytes,
			run: (network) => network.statistics({ paths: true }),
		},
		{
			name: "Train and evaluate `lsdn`, ego-Facebook",
			bytes: dataFile(FILES["ego-Facebook"]),
			run: (network) => network.evaluate({ methods: ["lsdn"] }),
		},
	];
}

/** `folder` holds the other build's `dist`. `auto` is training and the top 100 on each data set. */
export async function duels(
	folder: string,
): Promise<{ auto: Duel[]; others: Duel[] }> {
	const entry = pathToFileURL(resolve(folder, "dist/esm/index.js"));
	const other: Build = await import(entry.href);
	await other.init();
	const duel = (job: Job): Duel => ({
		job: job.name,
		ms: timeOf(current, job),
		otherMs: timeOf(other, job),
	});
	const auto = (name: DataSet): Job => ({
		name,
		bytes: dataFile(FILES[name]),
		run: (network) => network.predict(),
	});
	// The engine optimises what it has seen run.
	duel(auto("UK routes"));
	return {
		auto: (Object.keys(FILES) as DataSet[]).map(auto).map(duel),
		others: otherJobs().map(duel),
	};
}
