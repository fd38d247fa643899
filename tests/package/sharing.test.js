// One call on several workers.

import { createPool, fromLinks } from "linkcast";
import { afterEach, expect, test } from "vitest";
import { expectFailure } from "../support/apis.js";
import { communities, withoutTime } from "../support/networks.js";

const LINKS = communities({ nodes: 1000, events: 8000 });

/** The workers that pools start, and how many parts each has done. */
const parts = new Map();
function watch(worker) {
	parts.set(worker, 0);
	worker.on("message", ({ result }) => {
		if (result instanceof Uint8Array) parts.set(worker, parts.get(worker) + 1);
	});
}
process.on("worker", watch);

let pool;
afterEach(() => {
	pool.dispose();
	parts.clear();
});

async function open(workers, links, options) {
	pool = createPool({ workers });
	const network = await pool.fromLinks(links, options);
	// Each worker has the network from the start, so none is too late to help.
	await Promise.all(Array.from({ length: workers }, () => network.summary()));
	return network;
}

/** How many workers did a part of a call. */
async function workersUsed(call) {
	for (const worker of parts.keys()) parts.set(worker, 0);
	await call();
	return [...parts.values()].filter((count) => count > 0).length;
}

/** Resolves once both workers are at work on a call that reports progress. */
async function bothAtWork() {
	const reporting = (worker) =>
		new Promise((resolve) => {
			worker.on(
				"message",
				({ kind }) => kind === "progress" && resolve(worker),
			);
		});
	return Promise.all([...parts.keys()].map(reporting));
}

test.each([
	["a forecast", 2, LINKS, {}],
	["missing links with direction", 3, withoutTime(LINKS), { directed: true }],
])("%s: %i workers give what one does", async (_, workers, links, options) => {
	const direct = fromLinks(links, options);
	const network = await open(workers, links, options);
	const bar = [];
	const onProgress = ({ done, total }) => bar.push(done / total);
	const each = async () =>
		expect(await network.predictEach({ onProgress })).toEqual(
			direct.predictEach(),
		);
	expect(await workersUsed(each)).toBe(workers);
	expect(bar).toEqual([...new Set(bar)].sort((a, b) => a - b));
	expect(bar.at(-1)).toBe(1);

	for (const negatives of ["all", 50_000]) {
		const test = { methods: ["auto", "katz"], negatives };
		const evaluate = async () =>
			expect(await network.evaluate(test)).toEqual(direct.evaluate(test));
		expect(await workersUsed(evaluate)).toBe(workers);
	}
});

test("a short call stays on one worker", async () => {
	const network = await open(2, LINKS);
	expect(await workersUsed(() => network.predictEach({ method: "ra" }))).toBe(
		0,
	);
});

test("a random seed is drawn once, and the next event is shared too", async () => {
	const links = LINKS;
	const network = await open(2, links);
	const direct = fromLinks(links);
	const report = await network.evaluate({ seed: "random" });
	expect(report).toEqual(direct.evaluate({ seed: report.seed }));
	for (const worker of parts.keys()) parts.set(worker, 0);
	const next = await network.evaluateNext({ seed: "random" });
	expect(next).toEqual(direct.evaluateNext({ seed: next.seed }));
	expect([...parts.values()]).toEqual([1, 1]);
});

test("two methods that score the same pairs keep their own scores", async () => {
	const links = communities({ events: 700 });
	const test = {
		methods: ["auto", "logistic"],
		negatives: 3000,
		perNode: { k: 5 },
	};
	const network = await open(2, links);
	expect(await network.evaluate(test)).toEqual(fromLinks(links).evaluate(test));
});

test("no worker takes over a model that new attributes have made invalid", async () => {
	const links = withoutTime(communities({ events: 1500 }));
	const direct = fromLinks(links);
	const nodes = direct
		.nodes()
		.map((id, place) => ({ id, kind: `kind ${place % 3}` }));
	const network = await open(2, links);
	await network.fit();
	await network.addNodes(nodes);
	direct.addNodes(nodes);
	const expected = direct.fit();
	expect(await Promise.all([network.fit(), network.fit()])).toEqual([
		expected,
		expected,
	]);
});

test("a helper that crashes costs the call nothing but time", async () => {
	const network = await open(2, LINKS);
	// The first part goes to the worker that was used last.
	let last;
	for (const worker of parts.keys())
		worker.on("message", ({ result }) => {
			if (result?.isSliced) last = worker;
		});
	const crash = bothAtWork().then((both) =>
		both.find((worker) => worker !== last).terminate(),
	);
	const [best] = await Promise.all([
		network.predictEach({ onProgress() {} }),
		crash,
	]);
	expect(best).toEqual(fromLinks(LINKS).predictEach());
});

test.each(["cancelled", "disposed"])(
	"a helper gives way to another call, and stops when its own is %s",
	async (code) => {
		const network = await open(2, communities({ nodes: 3000, events: 30_000 }));
		const helping = bothAtWork();
		const controller = new AbortController();
		const endless = network.predictEach({
			method: { id: "pagerank", damping: 0.99 },
			signal: controller.signal,
			onProgress() {},
		});
		await helping;
		expect((await network.summary()).nodes).toBe(3000);
		if (code === "cancelled") controller.abort();
		else network.dispose();
		await expectFailure(() => endless, code);
		const other = await pool.readNetwork("a b\nb c");
		expect(await other.predict()).toHaveLength(1);
	},
);
