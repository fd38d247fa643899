/** The timed jobs. This file runs unchanged in Node and in Chromium. */

import * as linkcast from "linkcast";

export type Load = (file: string) => Promise<Uint8Array>;

/** A median time, and the answer that the peers must agree with. */
export interface Timing {
	ms: number;
	answer?: number[] | undefined;
}

export const FILES = {
	facebook: "papers/facebook_combined.txt",
	mathoverflow: "temporal/sx-mathoverflow.txt.gz",
	email: "papers/email-Eu-core-temporal.txt.gz",
	usair: "static/USAir.txt",
	lastfm: "two-sided/lastfm-train.txt",
};

const INDICES = ["cn", "jaccard", "pa", "aa", "ra"] as const;
const PAPER_METHODS: linkcast.Method[] = [
	...INDICES,
	...(["lstd", "lstv", "lstdv", "lsthv"] as const).flatMap((id) =>
		INDICES.map((index) => ({ id, index })),
	),
];

/** The peers keep every node, as the literature does. */
export const PEERS_SPLIT = { kind: "random", isolated: "keep" } as const;

export function median(values: number[]): number {
	return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

type Job = (network: linkcast.Network, run: number) => unknown;

/** Times `job` on a network read afresh each run, so nothing is cached but what `prepare` leaves. */
function fresh(
	bytes: Uint8Array,
	runs: number,
	job: Job,
	prepare?: Job,
	options?: linkcast.ReadOptions,
): Timing {
	let answer: unknown;
	const times = Array.from({ length: runs }, (_, run) => {
		const network = linkcast.readNetwork(bytes, options);
		prepare?.(network, run);
		const start = performance.now();
		answer = job(network, run);
		const ms = performance.now() - start;
		network.dispose();
		return ms;
	});
	return {
		ms: median(times),
		answer: Array.isArray(answer) ? answer : undefined,
	};
}

/** The mean of many calls on one network, after a first. A browser's clock is too coarse for one. */
function warm(bytes: Uint8Array, runs: number, job: Job): Timing {
	const network = linkcast.readNetwork(bytes);
	job(network, 0);
	const start = performance.now();
	for (let run = 1; run <= runs; run++) job(network, run);
	const ms = (performance.now() - start) / runs;
	network.dispose();
	return { ms };
}

/** The jobs that peers also run. `checked` are the pairs on which trained models are compared. */
export async function racedJobs(
	load: Load,
	checked: linkcast.Pair[],
): Promise<Record<string, Timing>> {
	const [facebook, mathoverflow, email] = [
		await load(FILES.facebook),
		await load(FILES.mathoverflow),
		await load(FILES.email),
	];
	const top: Job = (network) =>
		network.predict({ method: "aa" }).map((pair) => pair.score);
	const metrics: Job = (network) =>
		network
			.evaluate({ methods: PAPER_METHODS, split: PEERS_SPLIT })
			.results.flatMap((result) => [
				result.auc,
				result.averagePrecision ?? Number.NaN,
				result.rankingScore,
			]);
	const read: Job = () => linkcast.readNetwork(email).dispose();
	const counted = fresh(email, 1, (network) => [network.summary().links]);
	// The rows are made beforehand, as they are for scikit-learn.
	const train = (method: "forest" | "boost"): Timing => {
		const network = linkcast.readNetwork(facebook);
		const answer = [...network.score(checked, { method })];
		network.dispose();
		return {
			...fresh(
				facebook,
				3,
				(own) => own.fit({ method }),
				(own) => own.fit({ method: "bayes" }),
			),
			answer,
		};
	};
	return {
		topFacebook: fresh(facebook, 9, top),
		topMathOverflow: fresh(mathoverflow, 7, top),
		paperMethods: fresh(email, 7, metrics),
		forest: train("forest"),
		boost: train("boost"),
		recommend: fresh(
			await load(FILES.lastfm),
			5,
			(network) => [network.predictEach({ top: 20 }).length],
			undefined,
			{ bipartite: true, columns: { source: 0, target: 1 } },
		),
		read: { ...fresh(email, 9, read), answer: counted.answer },
	};
}

export async function ownJobs(load: Load): Promise<Record<string, Timing>> {
	const [facebook, mathoverflow, email] = [
		await load(FILES.facebook),
		await load(FILES.mathoverflow),
		await load(FILES.email),
	];
	const node = (method: linkcast.Method): Timing => {
		let nodes: string[] = [];
		return warm(mathoverflow, 501, (network, run) => {
			nodes = run === 0 ? network.nodes() : nodes;
			network.predict({
				method,
				node: nodes[(run * 49) % nodes.length] ?? "",
				top: 10,
			});
		});
	};
	const auto = (bytes: Uint8Array, runs: number): Timing => ({
		ms: fresh(bytes, runs, (network) => network.predict()).ms,
	});
	const rivals: linkcast.Method[] = [
		"lsdn",
		"tree",
		"forest",
		"bayes",
		"knn",
		"svm",
		"mlp",
	];
	return {
		alpha: warm(email, 15, (network, run) =>
			network.evaluate({
				methods: [{ id: "lstv", alpha: (run + 1) / 17 }],
				split: { kind: "random" },
			}),
		),
		nodeRa: node("ra"),
		nodeLstv: node("lstv"),
		lsdn: fresh(facebook, 3, (network) =>
			network.evaluate({ methods: ["lsdn"] }),
		),
		rivals: fresh(facebook, 1, (network) =>
			network.evaluate({ methods: rivals }),
		),
		autoUsair: auto(await load(FILES.usair), 3),
		autoEmail: auto(email, 1),
		autoFacebook: auto(facebook, 1),
		autoMathOverflow: auto(mathoverflow, 1),
	};
}

export interface Scale {
	read: number;
	predict: number;
	evaluate: number;
	sampled: boolean;
	megabytes: number;
}

/** Reads, predicts and evaluates once. For the memory figure it needs an instance of its own. */
export function scaleJob(bytes: Uint8Array, method: linkcast.Method): Scale {
	const marks = [performance.now()];
	const lap = (): number => {
		marks.push(performance.now());
		return (marks.at(-1) ?? 0) - (marks.at(-2) ?? 0);
	};
	const network = linkcast.readNetwork(bytes, {
		columns: { source: 0, target: 1, time: 2 },
	});
	const read = lap();
	network.predict({ method });
	const predict = lap();
	const { sampled } = network.evaluate({
		methods: [method],
		// A star would lose every hidden link with its leaf.
		split: PEERS_SPLIT,
	});
	return {
		read,
		predict,
		evaluate: lap(),
		sampled,
		megabytes: linkcast.memoryUsage() / 2 ** 20,
	};
}

/** The median time of one call of `auto` on a network that is read afresh, which a helper must read too. */
async function oneCall(
	pool: linkcast.Pool,
	bytes: Uint8Array,
	call: (network: linkcast.PooledNetwork) => Promise<number[]>,
): Promise<Timing> {
	const times = [];
	let answer: number[] = [];
	for (let run = 0; run < 3; run++) {
		const network = await pool.readNetwork(bytes);
		const start = performance.now();
		answer = await call(network);
		times.push(performance.now() - start);
		network.dispose();
	}
	return { ms: median(times), answer };
}

/** Repeated evaluation and single calls on one worker and on two, and how long a cancelled worker takes to be of use again. */
export async function poolJobs(load: Load): Promise<Record<string, Timing>> {
	const timings: Record<string, Timing> = {};
	for (const workers of [1, 2]) {
		const pool = linkcast.createPool({ workers });
		const network = await pool.readNetwork(await load(FILES.email));
		const times: number[] = [];
		let answer: number[] = [];
		for (let seed = 0; seed < 4; seed++) {
			const start = performance.now();
			const { results } = await network.evaluate({
				methods: PAPER_METHODS,
				split: { kind: "random", repeats: 10 },
				seed,
			});
			times.push(performance.now() - start);
			answer = results.map((result) => result.auc);
		}
		timings[`repeats${workers}`] = { ms: median(times.slice(1)), answer };
		const facebook = await load(FILES.facebook);
		timings[`evaluate${workers}`] = await oneCall(pool, facebook, async (own) =>
			(await own.evaluate()).results.map((result) => result.auc),
		);
		timings[`predictEach${workers}`] = await oneCall(
			pool,
			facebook,
			async (own) => (await own.predictEach()).map((pair) => pair.score),
		);
		timings[`evaluateNext${workers}`] = await oneCall(
			pool,
			await load(FILES.email),
			async (own) =>
				(await own.evaluateNext({ sample: 20_000 })).results.map(
					(result) => result.mrr,
				),
		);
		if (workers === 1) {
			const controller = new AbortController();
			let start = 0;
			const onProgress = (): void => {
				start = performance.now();
				controller.abort();
			};
			await network
				.predict({ signal: controller.signal, onProgress })
				.catch(() => {});
			timings.cancel = { ms: performance.now() - start };
			await network.summary();
			timings.recover = { ms: performance.now() - start };
		}
		pool.dispose();
	}
	return timings;
}

export const { init } = linkcast;
