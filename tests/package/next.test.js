import { fromLinks, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import { describeBoth, expectClose, expectFailure } from "../support/apis.js";
import {
	DATA,
	dataFile,
	messages,
	noise,
	random,
} from "../support/networks.js";

const BASELINES = ["recency", "frequency", "edgebank", "popularity"];
const KINDS = {
	undirected: { bipartite: false },
	directed: { directed: true },
	"two-sided": { bipartite: true },
};
const DIRECTED = KINDS.directed;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const modelOf = (network, method = "next") =>
	JSON.parse(JSON.stringify(network.fit({ method }).model));

describeBoth("the next event", (api) => {
	test("events at one instant do not see each other", async () => {
		const network = await api.fromLinks(
			[
				["a", "b", 1],
				["a", "c", 2],
				["a", "c", 2],
				["a", "c", 3],
			],
			DIRECTED,
		);
		const scores = await network.scoreNext(
			[
				["a", "c", 2],
				["a", "c", 3],
				["z", "c", 3],
			],
			{ method: "edgebank" },
		);
		expect([...scores]).toEqual([0, 1, 0]);
	});

	test("ranks are among the nodes seen so far, but the source and its other destinations", async () => {
		const past = [
			["a", "b", 1],
			["a", "c", 2],
			["d", "e", 3],
		];
		const network = await api.fromLinks(
			[...past, ["a", "b", 4], ["a", "f", 4]],
			DIRECTED,
		);
		const report = await network.evaluateNext({ methods: ["recency"], at: 3 });
		// b comes after c. No list could have held f.
		expect(report).toMatchObject({ events: 2, unreachable: 1, sampled: false });
		expect(report.results[0]).toMatchObject({
			hits: { 1: 0, 3: 0.5 },
			repeated: { mrr: 1 / 2 },
			new: { mrr: 0 },
		});

		const negatives = [
			{ source: "a", target: "b", time: 4, against: ["d", "nobody"] },
		];
		const given = await network.evaluateNext({
			methods: ["recency"],
			negatives,
		});
		expect([given.events, given.cut, given.results[0].mrr]).toEqual([1, 3, 1]);
		await expectFailure(
			() => network.evaluateNext({ negatives, at: 4 }),
			"invalid-option",
			/training would see/,
		);
	});

	test("next beats every baseline, and reports progress", async () => {
		const network = await api.fromLinks(messages(), DIRECTED);
		const heard = [];
		const { results } = await network.evaluateNext({
			curves: true,
			onProgress: ({ done, total }) => heard.push(done / total),
		});
		const [own, ...baselines] = results;
		expect(baselines.map((result) => result.label)).toEqual(BASELINES);
		for (const baseline of baselines)
			expect(own.mrr).toBeGreaterThan(baseline.mrr);
		expect(own.running.at(-1).mrr).toBeCloseTo(own.mrr, 9);
		expect([heard.length > 10, heard.at(-1)]).toEqual([true, 1]);
	});

	test("a call that does not suit says why", async () => {
		const network = await api.fromLinks(messages({ events: 100 }));
		await expectFailure(
			() => network.predict({ method: "next" }),
			"not-applicable",
			/predictNext/,
		);
		await expectFailure(
			() => network.predictNext({ node: "n1", method: "ra" }),
			"not-applicable",
			/recency/,
		);
		const timeless = await api.fromLinks([["a", "b"]]);
		await expectFailure(
			() => timeless.predictNext({ node: "a" }),
			"needs-time",
		);
	});
});

test.each(Object.entries(KINDS))(
	"%s: deleting the events from t on changes no score at t",
	(_, options) => {
		const rows = messages({ nodes: 150, events: 900, perStamp: 3 });
		const whole = fromLinks(rows, options);
		const choices = [
			{ model: modelOf(whole) },
			...BASELINES.map((method) => ({ method })),
		];
		const next = random(5);
		for (let trial = 0; trial < 6; trial++) {
			const time = 1 + Math.floor(next() ** 2 * 299);
			const past = fromLinks(
				rows.filter((row) => row[2] < time).reverse(),
				options,
			);
			const asked = rows
				.filter(() => next() < 0.1)
				.map(([source, target]) => [source, target, time]);
			for (const choice of choices) {
				expect(past.scoreNext(asked, choice)).toEqual(
					whole.scoreNext(asked, choice),
				);
				const question = { ...choice, node: asked[0][0], time, reasons: 3 };
				expect(past.predictNext(question)).toEqual(whole.predictNext(question));
			}
		}
	},
);

test("without a model, training sees nothing from the time asked about", () => {
	const rows = messages();
	const question = { node: "n1", time: 1500 };
	expect(fromLinks(rows, DIRECTED).predictNext(question)).toEqual(
		fromLinks(rows.slice(0, 1500), DIRECTED).predictNext(question),
	);
});

test.each(Object.entries(KINDS))(
	"%s: after changes, answers are those of a fresh network",
	(_, options) => {
		const all = messages({ nodes: 300, events: 700, perStamp: 4 });
		let rows = all.slice(0, 600);
		const live = fromLinks(rows, options);
		const model = modelOf(live);
		for (const [step, row] of all.slice(600).entries()) {
			const event = step % 31 === 30 ? [row[0], row[1], 10] : row;
			live.add([event]);
			rows.push(event);
			if (step === 50) {
				live.remove({ links: [rows[0].slice(0, 2)] });
				const isGone = (a, b) => a === all[0][0] && b === all[0][1];
				rows = rows.filter(
					([a, b]) =>
						!isGone(a, b) && !(options === KINDS.undirected && isGone(b, a)),
				);
			}
			const question = { model, node: event[0] };
			expect(live.predictNext(question)).toEqual(
				fromLinks(rows, options).predictNext(question),
			);
		}
	},
);

test("scores add up to 1, agree with scoreNext, and are filtered before the top is taken", () => {
	const network = fromLinks(messages(), DIRECTED);
	const question = { node: "n1", time: 2500, top: 100 };
	for (const method of ["next", ...BASELINES])
		expect(
			sum(network.predictNext({ ...question, method }).map((row) => row.score)),
		).toBeCloseTo(1, 9);
	const all = network.predictNext(question);
	expect(all).toHaveLength(59);
	expectClose(
		network.scoreNext(all.map(({ target }) => ["n1", target, 2500])),
		all.map((row) => row.score),
	);
	const among = all.slice(30, 34).map((row) => row.target);
	expect(
		network.predictNext({
			...question,
			top: 2,
			among,
			exclude: [among[0], ["n1", among[1]]],
		}),
	).toEqual(all.slice(32, 34));
});

test("a reason says who wrote, and how long ago", () => {
	const rows = messages().map(([a, b, time]) => [a, b, 1.7e9 + 60 * time]);
	const network = fromLinks([...rows, ["ann", "n1", 1.8e9]], DIRECTED);
	const [{ reasons }] = network.predictNext({
		node: "n1",
		among: ["ann"],
		time: 1.8e9 + 310,
		reasons: 5,
	});
	expect(reasons).toContainEqual(
		expect.objectContaining({
			text: "ann contacted n1 5 minutes ago",
			kind: "last-received",
			nodes: ["n1", "ann"],
		}),
	);
});

test("with too little history it falls back to the best baseline, and says so", () => {
	const rows = Array.from({ length: 60 }, (_, time) => [
		`n${time}`,
		"hub",
		time,
	]);
	const network = fromLinks(rows, { ...DIRECTED, bipartite: false });
	const fit = network.fit({ method: "next" });
	expect([fit.trained, fit.learner, fit.notes[0].code]).toEqual([
		false,
		"popularity",
		"too-small-to-learn",
	]);
	expect(network.predictNext({ node: "n1", model: fit.model })[0].target).toBe(
		"hub",
	);
});

test("attributes lead to new partners", async () => {
	const next = random(3);
	const rows = noise({ nodes: 1500, links: 2000 }).map(([source], time) => {
		const team = Number(source.slice(1)) % 30;
		return [source, `n${team + 30 * Math.floor(next() * 50)}`, time];
	});
	const network = fromLinks(rows, DIRECTED);
	const bare = fromLinks(rows, DIRECTED);
	network.addNodes(
		Array.from({ length: 1500 }, (_, id) => ({
			id: `n${id}`,
			team: `t${id % 30}`,
		})),
	);
	const { results } = network.evaluateNext({
		methods: ["next", { id: "next", attributes: false }],
	});
	expect(results[0].new.mrr).toBeGreaterThan(1.5 * results[1].new.mrr);
	await expectFailure(
		() => bare.predictNext({ node: "n1", model: modelOf(network) }),
		"not-applicable",
		/attributes/,
	);
});

test("on random events it does no better than chance, and a sample says that it is one", () => {
	const network = fromLinks(
		noise({ nodes: 100, links: 6000 }).map((pair, time) => [...pair, time]),
	);
	const report = network.evaluateNext({ methods: ["next"], sample: 1000 });
	expect([
		report.sampled,
		report.results[0].ranked,
		report.notes[0].code,
	]).toEqual([true, 1000, "sampled"]);
	// A random order of 99 has an MRR of 0.052.
	expect(report.results[0].mrr).toBeLessThan(0.07);
});

test("a model is tested only on events after its own", async () => {
	const rows = messages();
	const model = modelOf(fromLinks(rows.slice(0, 2000), DIRECTED));
	const network = fromLinks(rows, DIRECTED);
	const [saved, trained] = network.evaluateNext({
		methods: [{ model }, "next"],
		at: 1999,
	}).results;
	expect(saved.mrr).toBe(trained.mrr);
	await expectFailure(
		() => network.evaluateNext({ methods: [{ model }], at: 1500 }),
		"invalid-option",
		/may have seen/,
	);
});

test.skipIf(!DATA)("Enron's MRR is ten points above recency's", () => {
	const network = readNetwork(dataFile("temporal/ml_enron.csv"), DIRECTED);
	const [own, recency] = network.evaluateNext({
		methods: ["next", "recency"],
	}).results;
	expect(recency.mrr).toBeCloseTo(0.52, 2);
	expect(own.mrr).toBeGreaterThan(0.62);
});
