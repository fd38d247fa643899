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
	worker.on("message", ({ kind, parcel }) => {
		if (kind === "parcel" && parcel.length > 0)
			parts.set(worker, parts.get(worker) + 1);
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

/** Resolves when some worker other than the first has started on a part. */
function helperAtWork() {
	const [, helper] = parts.keys();
	return new Promise((resolve) => {
		helper.on("message", ({ kind }) => kind === "sharing" && resolve(helper));
	});
}

test.each([
	["a forecast", 2, LINKS, {}],
	["missing links with direction", 3, withoutTime(LINKS), { directed: true }],
])("%s: %i workers give what one does", async (_, workers, links, options) => {
	const direct = fromLinks(links, options);
	const network = await open(workers, links, options);
	const bar = [];
	const onProgress = ({ done, total }) => bar.push(done / total);
	expect(await network.predict({ onProgress })).toEqual(direct.predict());
	expect([...parts.values()].filter((count) => count > 0)).toHaveLength(
		workers,
	);
	expect(bar).toEqual([...new Set(bar)].sort((a, b) => a - b));
	expect(bar.at(-1)).toBe(1);

	expect(await network.predictEach()).toEqual(direct.predictEach());
	for (const negatives of ["all", 50_000]) {
		const test = { methods: ["auto", "katz"], negatives };
		expect(await network.evaluate(test)).toEqual(direct.evaluate(test));
	}
});

test("a random seed is drawn once, and the next event is shared too", async () => {
	const links = communities({ nodes: 400, events: 3000 });
	const network = await open(2, links);
	const direct = fromLinks(links);
	const report = await network.evaluate({ seed: "random" });
	expect(report).toEqual(direct.evaluate({ seed: report.seed }));
	for (const worker of parts.keys()) parts.set(worker, 0);
	const next = await network.evaluateNext({ seed: "random" });
	expect(next).toEqual(direct.evaluateNext({ seed: next.seed }));
	expect(Math.max(...parts.values())).toBeGreaterThan(0);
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

test("a helper that crashes costs the call nothing but time", async () => {
	const network = await open(2, LINKS);
	const crash = helperAtWork().then((helper) => helper.terminate());
	const [best] = await Promise.all([network.predict(), crash]);
	expect(best).toEqual(fromLinks(LINKS).predict());
});

test.each(["cancelled", "disposed"])(
	"a helper gives way to another call, and stops when its own is %s",
	async (code) => {
		const network = await open(2, communities({ nodes: 3000, events: 30_000 }));
		const helping = helperAtWork();
		const controller = new AbortController();
		const endless = network.predictEach({
			method: { id: "pagerank", damping: 0.99 },
			signal: controller.signal,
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
