import { readFileSync } from "node:fs";
import {
	compare,
	createPool,
	fromLinks,
	listMethods,
	toCsv,
	toTable,
} from "linkcast";
import { expect, onTestFinished, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import {
	communities,
	noise,
	random,
	withoutTime,
} from "../support/networks.js";

const TIMED = communities({ nodes: 80, events: 700 });
const STATIC = withoutTime(TIMED);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const figures = ({ method: _method, label: _label, ...rest }) => rest;

/** A catalogue method, run as if it were the caller's own. */
const own = (id, change = (score) => score) => ({
	name: `own ${id}`,
	method: (observed) => (pairs) =>
		observed.score(pairs, { method: id }).map(change),
});

test("metrics under ties are those of scikit-learn and OGB", () => {
	const oracle = JSON.parse(
		readFileSync("tests/oracles/protocols.json", "utf8"),
	);
	const ofKind = (kind) =>
		oracle.kinds.flatMap((row, user) =>
			row.flatMap((cell, item) => (cell === kind ? [[user, item]] : [])),
		);
	const network = fromLinks([...ofKind(1), ...ofKind(2)], { bipartite: true });
	const options = {
		split: { kind: "given", links: ofKind(2), isolated: "keep" },
		scores: [
			{
				name: "table",
				method: () => (pairs) =>
					pairs.map(([user, item]) => oracle.scores[user][item]),
			},
		],
		hits: Object.keys(oracle.hits).map(Number),
	};
	for (const [k, ndcg] of Object.entries(oracle.ndcg))
		expect(
			network.evaluate({ ...options, perNode: { k: Number(k) } }).results[0]
				.perNode.ndcg,
		).toBeCloseTo(ndcg, 10);
	for (const negatives of [undefined, { pairs: ofKind(0) }]) {
		const [result] = network.evaluate({ ...options, negatives }).results;
		expect(result.hits).toEqual(oracle.hits);
		expect(result.auc).toBeCloseTo(oracle.auc, 10);
		expect(result.averagePrecision).toBeCloseTo(oracle.averagePrecision, 10);
		if (negatives) expect(result.mrr).toBeCloseTo(oracle.mrr, 6);
	}
});

test.each([
	["undirected", {}, {}],
	["directed", { directed: true }, {}],
	["two hops", {}, { candidates: "two-hop" }],
	["repeated links", {}, { candidates: "all" }],
])(
	"per-node figures are those of each node's own list: %s",
	(_, kind, choice) => {
		const network = fromLinks(TIMED, kind);
		const { hidden, repeated } = network.split();
		const links = [...hidden, ...(choice.candidates === "all" ? repeated : [])];
		const keys = new Set(
			links.flatMap(([a, b]) =>
				kind.directed ? [`${a} ${b}`] : [`${a} ${b}`, `${b} ${a}`],
			),
		);
		const rows = network.predictEach({
			...choice,
			method: "cn",
			split: { kind: "time" },
			top: 100,
		});
		const recalls = [];
		for (const node of network.nodes()) {
			const list = rows.filter((row) => row.source === node);
			const chances = list
				.filter((row) => keys.has(`${node} ${row.target}`))
				.map(
					({ score }) =>
						(5 - list.filter((row) => row.score > score).length) /
						list.filter((row) => row.score === score).length,
				);
			if (chances.length > 0)
				recalls.push(
					mean(chances.map((chance) => Math.min(1, Math.max(0, chance)))),
				);
		}
		const { perNode } = network.evaluate({
			...choice,
			methods: ["cn"],
			perNode: { k: 5 },
		}).results[0];
		expect(perNode).toMatchObject({
			nodes: recalls.length,
			recall: expect.closeTo(mean(recalls), 10),
		});
	},
);

describeBoth("protocols", (api) => {
	test("each user ranks their own candidates", async () => {
		const network = await api.readNetwork(
			lines("u1 a / u1 b / u2 a / u2 b / u2 c / u2 d / u3 a / u3 c / u3 e"),
			{ bipartite: true },
		);
		const split = {
			kind: "given",
			links: [
				["u1", "d"],
				["u3", "b"],
			],
		};
		const { results } = await network.evaluate({
			methods: ["l3"],
			split,
			perNode: { k: 2 },
		});
		expect(results[0].perNode).toMatchObject({
			recall: 1,
			mrr: 0.75,
			ndcg: expect.closeTo(0.815, 3),
			nodes: 2,
		});
	});

	test("hard negatives are harder than the rest", async () => {
		const network = await api.fromLinks(
			withoutTime(communities({ nodes: 1500, events: 9000 })),
		);
		const test = async (negatives) =>
			(
				await network.evaluate({
					methods: ["ra", "random"],
					negatives,
					hits: [50],
				})
			).results;
		const [[hard, guess], [easy]] = [await test("hard"), await test()];
		expect(hard.auc).toBeLessThan(easy.auc - 0.01);
		// A guess among 501.
		expect(guess.hits[50]).toBeCloseTo(0.1, 1);
		expect(hard.mrr).toBeGreaterThan(5 * guess.mrr);
	});

	test("given negatives must be non-links", async () => {
		const network = await api.fromLinks(STATIC);
		await expectFailure(
			() =>
				network.evaluate({
					methods: ["ra"],
					negatives: { pairs: STATIC.slice(0, 30) },
				}),
			"invalid-option",
			/are linked/,
		);
	});

	test("a rolling cut is tested on the window up to the next", async () => {
		const network = await api.fromLinks(TIMED);
		const { cuts, results } = await network.evaluate({
			methods: ["ra", "pa"],
			split: { kind: "time", cuts: 3 },
		});
		for (const [run, at] of cuts.entries()) {
			const part = await api.fromLinks(
				TIMED.filter((row) => row[2] <= (cuts[run + 1] ?? Infinity)),
			);
			const alone = await part.evaluate({
				methods: ["ra"],
				split: { kind: "time", at },
			});
			expect(results[0].runs[run].auc).toBe(alone.results[0].auc);
		}
		expect(results[1].versusBest.auc.difference).toBeCloseTo(
			results[1].auc - results[0].auc,
			12,
		);
		expect(results[0].versusBest.auc.low).toBeCloseTo(
			-results[1].versusBest.auc.high,
			12,
		);
	});

	test("a report holds what repeats it, and knows its data", async () => {
		const network = await api.fromLinks(TIMED);
		const report = await network.evaluate({
			methods: ["ra"],
			split: { kind: "random", repeats: 2 },
			seed: "random",
			hits: [5],
			negatives: "hard",
		});
		expect(
			await (await api.fromLinks(TIMED.toReversed())).evaluate(report.options),
		).toEqual(report);
		expect(report.version).toBe(
			JSON.parse(readFileSync("package.json", "utf8")).version,
		);
		await network.add([["n1", "n2", 5]]);
		expect((await network.evaluate({ methods: ["ra"] })).fingerprint).not.toBe(
			report.fingerprint,
		);
	});
});

test("every protocol works with every method, alike on any number of workers", async () => {
	const methods = listMethods()
		.filter((method) => !method.needs.attributes && !method.needs.types)
		.map((method) => method.id);
	const pool = createPool({ workers: 3 });
	onTestFinished(() => pool.dispose());
	const pooled = await pool.fromLinks(TIMED);
	for (const options of [
		{ split: { kind: "time", cuts: 2 } },
		{ split: { kind: "random", repeats: 2 }, negatives: "hard" },
	]) {
		const all = {
			...options,
			methods,
			perNode: { k: 5 },
			hits: [10],
			breakdown: true,
		};
		const report = fromLinks(TIMED).evaluate(all);
		expect(await pooled.evaluate(all)).toEqual(report);
		for (const { versusBest } of report.results)
			expect(
				[versusBest.perNode.ndcg.low, versusBest.hits[10].low].every(
					Number.isFinite,
				),
			).toBe(true);
	}
});

test.each([
	{ perNode: { k: 3 }, hits: [10], breakdown: true },
	{ split: { kind: "random", repeats: 3 }, negatives: "hard" },
	{ split: { kind: "nodes" }, perNode: {} },
	{ split: { kind: "time", cuts: 2 }, candidates: "all" },
])("your own method is judged as the catalogue's is: %j", (options) => {
	const { results } = fromLinks(TIMED).evaluate({
		...options,
		methods: ["cn"],
		scores: [own("cn"), own("cn", (score) => score - 2)],
	});
	expect(figures(results[1])).toEqual(figures(results[0]));
	expect(figures(results[2])).toEqual(figures(results[0]));
});

test.each([{}, { directed: true }, { bipartite: true }])(
	"per-node figures of a product need no pass over the pairs: %j",
	(kind) => {
		const { results } = fromLinks(TIMED, kind).evaluate({
			methods: ["pa"],
			scores: [own("pa")],
			perNode: { k: 4 },
			candidates: "all",
		});
		expect(results[0].perNode).toEqual(results[1].perNode);
	},
);

test("your own method can be judged on a sample", () => {
	const network = fromLinks(
		withoutTime(communities({ nodes: 400, events: 3000 })),
	);
	const [sampled] = network.evaluate({
		scores: [own("ra")],
		negatives: 5000,
	}).results;
	expect(sampled.sampled).toBe(true);
	expect(sampled.auc).toBeCloseTo(
		network.evaluate({ methods: ["ra"] }).results[0].auc,
		2,
	);
});

test("your own method sees what the split leaves, and no more", () => {
	const network = fromLinks([...TIMED, ["late", "n1", 800]]);
	network.addNodes(
		network.nodes().map((id, at) => ({ id, team: `t${at % 3}` })),
	);
	let seen;
	const method = (observed) => {
		seen = {
			events: observed.events(),
			nodes: observed.nodes(),
			described: observed.summary().attributes[0].nodes,
		};
		return (pairs) => pairs.map(() => 1);
	};
	expect(
		network.evaluate({ scores: [{ name: "flat", method }] }).results[0].auc,
	).toBe(0.5);
	const { observed, nodes } = network.split();
	expect(seen).toEqual({ events: observed, nodes, described: 80 });
});

test("a method that misbehaves is named", async () => {
	const attempt = (score) => () =>
		fromLinks(STATIC).evaluate({
			scores: [{ name: "mine", method: () => score }],
		});
	await expectFailure(
		attempt(() => [1]),
		"invalid-option",
		/"mine".*as many/,
	);
	await expectFailure(
		attempt((pairs) => pairs.map(() => Number.NaN)),
		"invalid-option",
		/NaN/,
	);
	const pool = createPool({ workers: 1 });
	onTestFinished(() => pool.dispose());
	await expectFailure(
		async () =>
			(await pool.fromLinks(STATIC)).evaluate({ scores: [own("ra")] }),
		"invalid-option",
		/direct API/,
	);
});

test("for two equally good methods, the interval covers 0 in about 95% of trials", () => {
	const TRIALS = 300;
	let covered = 0;
	let uncorrected = 0;
	for (let trial = 0; trial < TRIALS; trial++) {
		const next = random(trial);
		// Each guesses once for every pair, so that its luck lasts through all the splits.
		const guesser = (name) => {
			const guesses = Array.from({ length: 900 }, next);
			return {
				name,
				method: () => (pairs) =>
					pairs.map(([a, b]) => guesses[30 * a.slice(1) + Number(b.slice(1))]),
			};
		};
		const network = fromLinks(
			noise({ nodes: 30, links: 120, seed: trial + 1000 }),
			{ bipartite: false },
		);
		const report = network.evaluate({
			scores: [guesser("a"), guesser("b")],
			split: { kind: "random", repeats: 15 },
			seed: trial,
		});
		network.dispose();
		const { low, high } = report.results[0].versusBest.auc;
		covered += Number(low <= 0 && 0 <= high);
		uncorrected += Number(!compare({ ...report, overlap: 0 }).clearLead);
		expect(compare(report).clearLead).toBe(low > 0 || high < 0);
	}
	expect(Math.abs(covered / TRIALS - 0.95)).toBeLessThan(0.035);
	expect(uncorrected / TRIALS).toBeLessThan(0.88);
});

test("calibration and the breakdown account for every pair and link", () => {
	const network = fromLinks(
		withoutTime(communities({ nodes: 300, events: 2000 })),
	);
	const { results, candidates, positives } = network.evaluate({
		methods: ["auto", "ra"],
		breakdown: true,
	});
	const [{ calibration }, index] = results;
	expect(sum(calibration.map((bin) => bin.pairs))).toBe(candidates);
	expect(sum(calibration.map((bin) => bin.pairs * bin.rate))).toBeCloseTo(
		positives,
		6,
	);
	const all = network.predict({
		method: { id: "auto", shortlist: false },
		split: { kind: "random" },
		top: 50_000,
	});
	expect(
		sum(calibration.map((bin) => bin.pairs * bin.score)) /
			sum(all.map((row) => row.score)),
	).toBeCloseTo(1, 2);
	expect(index.calibration).toBeUndefined();
	for (const groups of Object.values(index.breakdown))
		expect(
			sum(groups.map((group) => group.auc * group.positives)) / positives,
		).toBeCloseTo(index.auc, 9);
	expect(index.breakdown.distance[1]).toMatchObject({
		label: "three hops",
		recallAtK: 0,
	});
});

test("a table for a paper keeps names as text, and marks the best", () => {
	const report = fromLinks(STATIC).evaluate({
		methods: ["ra"],
		scores: [{ ...own("random"), name: "a|b_\\x & <i>\n50%" }],
		split: { kind: "random", repeats: 2 },
	});
	const markdown = toTable({ Mine: report }, { metrics: ["AUC"] }).split("\n");
	expect(markdown[0]).toBe("| Method | Mine AUC |");
	expect(markdown[2]).toMatch(/^\| ra \| \*\*0\.\d{3}\*\* ± 0\.\d{3} \|$/);
	expect(markdown[3]).toContain("| a\\|b\\_\\\\x \\& \\<i\\> 50% | 0.");
	expect(toTable([report], { format: "latex" })).toContain(
		"a\\textbar{}b\\_\\textbackslash{}x \\& \\textless{}i\\textgreater{} 50\\% & ",
	);
	expect(toCsv(report)).toContain("versusBest.auc.low");
});
