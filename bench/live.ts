/** What an app pays for a saved model and for a change, beside starting from the file again. */

import { gzipSync } from "node:zlib";
import {
	type Model,
	memoryUsage,
	type Network,
	type PredictOptions,
	readNetwork,
} from "linkcast";
import { median } from "./jobs.js";

const RUNS = 3;
const CHANGES = 9;
const ROUNDS = 1_000_000;

export interface Live {
	/** Each in milliseconds, up to one node's top 10. */
	readAndTrain: number;
	reopen: number;
	rebuildForIndex: number;
	addForIndex: number;
	rebuildForModel: number;
	addForModel: number;
	modelKilobytes: number;
}

export function timed<T>(job: () => T): [result: T, ms: number] {
	const start = performance.now();
	const result = job();
	return [result, performance.now() - start];
}

/** The median time from bytes to an answer for one of some nodes. */
function fromScratch(
	bytes: Uint8Array,
	nodes: string[],
	options: PredictOptions,
): number {
	const times = [];
	for (const node of nodes) {
		const [network, ms] = timed(() => {
			const opened = readNetwork(bytes);
			opened.predict({ ...options, node });
			return opened;
		});
		network.dispose();
		times.push(ms);
	}
	return median(times);
}

/** The median time to add an event and answer for one of its ends. Every fourth brings a new node. */
function afterAdding(network: Network, options: PredictOptions): number {
	const nodes = network.nodes();
	const last = network.summary().time?.last ?? 0;
	network.predict({ ...options, node: nodes[0] ?? "" });
	const times = [];
	for (let change = 1; change <= CHANGES; change++) {
		const node = nodes[(change * 7919) % nodes.length] ?? "";
		const other =
			change % 4
				? (nodes[(change * 104729) % nodes.length] ?? "")
				: `new ${last + change}`;
		const [, ms] = timed(() => {
			network.add([[node, other, last + change]]);
			network.predict({ ...options, node });
		});
		times.push(ms);
	}
	return median(times);
}

export function liveJobs(bytes: Uint8Array): Live {
	const network = readNetwork(bytes);
	const all = network.nodes();
	const nodes = all.filter((_, at) => at % Math.ceil(all.length / RUNS) === 0);
	const asked = { top: 10 };
	const text = JSON.stringify(network.fit().model);
	const model: Model = JSON.parse(text);
	const live = {
		readAndTrain: fromScratch(bytes, nodes, asked),
		reopen: fromScratch(network.save(), nodes, { ...asked, model }),
		rebuildForIndex: fromScratch(bytes, nodes, { ...asked, method: "ra" }),
		rebuildForModel: fromScratch(bytes, nodes, { ...asked, model }),
		addForIndex: afterAdding(network, { top: 10, method: "ra" }),
		addForModel: afterAdding(network, { top: 10, model }),
		modelKilobytes: gzipSync(text).length / 1000,
	};
	network.dispose();
	return live;
}

/** Megabytes of memory after a tenth of a million rounds of adding and removing a node, and after all. */
export function churn(bytes: Uint8Array): number[] {
	const network = readNetwork(bytes);
	const nodes = network.nodes();
	const last = network.summary().time?.last ?? 0;
	const megabytes = [];
	for (let round = 1; round <= ROUNDS; round++) {
		network.add([
			[`guest ${round}`, nodes[round % nodes.length] ?? "", last + round],
		]);
		network.remove({ nodes: [`guest ${round}`] });
		if (round === ROUNDS / 10 || round === ROUNDS)
			megabytes.push(memoryUsage() / 2 ** 20);
	}
	network.dispose();
	return megabytes;
}

export const msOf = (job: () => unknown): number => timed(job)[1];
