import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createPool, fromLinks, readNetwork } from "linkcast";
import { afterEach, expect, test } from "vitest";
import { expectFailure } from "../support/apis.js";
import { communities } from "../support/networks.js";

const pools = [];
const open = (workers) => pools[pools.push(createPool({ workers })) - 1];
afterEach(() => {
	for (const pool of pools.splice(0)) pool.dispose();
});

const ENDLESS = { methods: ["auto"], split: { kind: "random", repeats: 1000 } };

test("one worker, several and none give identical reports", async () => {
	const links = communities({ nodes: 100, events: 700 });
	const options = {
		methods: ["lstv", "lsdn", "auto"],
		split: { kind: "random", repeats: 3 },
		curves: true,
	};
	const direct = fromLinks(links).evaluate(options);
	for (const workers of [1, 3])
		expect(
			await (await open(workers).fromLinks(links)).evaluate(options),
		).toEqual(direct);
});

test("cancelling stops a running call, spares the others and loses no network", async () => {
	const pool = open(1);
	const bytes = Buffer.from("a b\nb c");
	const [large, small] = await Promise.all([
		pool.fromLinks(communities()),
		pool.readNetwork(bytes),
	]);
	bytes.fill(0);
	const controller = new AbortController();
	const running = large.fit({
		signal: controller.signal,
		onProgress: () => controller.abort(),
	});
	const queued = small.predict({ method: "cn" });
	await expectFailure(() => running, "cancelled");
	expect(await queued).toEqual([{ source: "a", target: "c", score: 1 }]);
	expect((await large.summary()).nodes).toBe(200);
	await expectFailure(
		() => large.evaluate({ ...ENDLESS, signal: controller.signal }),
		"cancelled",
	);
	await expectFailure(
		() => large.evaluate({ ...ENDLESS, signal: AbortSignal.timeout(50) }),
		"cancelled",
	);
});

test("a crashed worker's call rejects, and the worker is replaced", async () => {
	const started = once(process, "worker");
	const network = await open(1).fromLinks(communities());
	const [worker] = await started;
	await expectFailure(
		() => network.fit({ onProgress: () => worker.terminate() }),
		"worker-failed",
		/crashed/,
	);
	expect((await network.summary()).nodes).toBe(200);
});

test("disposing of a pool rejects what is unfinished", async () => {
	const pool = open(2);
	const network = await pool.fromLinks(communities());
	await expectFailure(
		() => network.evaluate({ ...ENDLESS, onProgress: () => pool.dispose() }),
		"disposed",
	);
	await expectFailure(() => network.summary(), "disposed");
	await expectFailure(
		() => createPool({ threads: 2 }),
		"invalid-option",
		/threads/,
	);
});

test("an idle pool lets Node exit", () => {
	const program =
		'import("linkcast").then(async (l) => console.log((await l.createPool().listMethods())[0].id))';
	expect(
		execFileSync(process.execPath, ["-e", program], {
			encoding: "utf8",
			timeout: 60_000,
		}),
	).toBe("auto\n");
});

test("a progress callback cannot re-enter the direct API", async () => {
	const network = fromLinks(communities());
	await expectFailure(
		() =>
			network.predict({ method: "ra", onProgress: () => network.dispose() }),
		"busy",
	);
	expect(network.summary().nodes).toBe(200);
});

test("a star with 100,000 leaves is ranked exactly, sampled or refused, as each job allows", async () => {
	const network = readNetwork(
		Array.from({ length: 1e5 }, (_, leaf) => `hub ${leaf}`).join("\n"),
	);
	expect(network.predict({ method: "ra", top: 2 })).toEqual([
		{ source: "0", target: "1", score: 1e-5 },
		{ source: "0", target: "10", score: 1e-5 },
	]);
	expect(
		network
			.evaluate({
				methods: ["pa", "ra"],
				split: { kind: "random", isolated: "keep" },
			})
			.results.map((result) => result.sampled),
	).toEqual([false, true]);
	await expectFailure(
		() =>
			network.evaluate({
				methods: ["pagerank"],
				split: { kind: "random", isolated: "keep" },
			}),
		"limit-exceeded",
		/local index/,
	);
	await expectFailure(
		() => network.predict({ method: "ra", top: 1e9 }),
		"limit-exceeded",
		/top/,
	);
});
