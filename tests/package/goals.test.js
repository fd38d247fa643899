// Goals: what is liked, trusted or bought.

import { fromLinks, inspect, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import { random } from "../support/networks.js";
import { clicks, ratings } from "../support/typed.js";

const targets = (list) => list.map((row) => row.target);
const CASE_26 = lines(
	"user,film,rating / ann,A,5 / bob,A,5 / bob,B,1 / cy,A,5 / cy,B,1 / bob,C,5",
);

describeBoth("goals on tiny networks", (api) => {
	test("case 26: a hated film does not rank first", async () => {
		const network = await api.readNetwork(CASE_26, { bipartite: true });
		expect((await network.summary()).goal).toBe("liked");
		expect(targets(await network.predict({ node: "ann" }))).toEqual(["C", "B"]);
	});

	test("case 27: dislikes do not count for an item", async () => {
		const text = lines(
			"u1 a 1 / u2 a 1 / u2 b 1 / u3 a 1 / u3 c -1 / u4 a 1 / u4 c -1",
		);
		const network = await api.readNetwork(text, {
			bipartite: true,
			columns: { source: 0, target: 1, weight: 2 },
		});
		expect(targets(await network.predict({ node: "u1" }))).toEqual(["b", "c"]);
	});

	test("case 28: a view is no purchase", async () => {
		const network = await api.readNetwork(
			lines(
				"user,item,event / u1,a,purchase / u2,a,purchase / u2,b,purchase / u3,a,view / u3,c,view / u4,a,view / u4,c,view",
			),
		);
		expect((await network.summary()).goal).toBe("purchase");
		const list = targets(await network.predict({ node: "u1" }));
		expect(list[0]).toBe("b");
		expect(targets(await network.predict({ node: "u3" }))).toContain("a");
	});
});

describe("reading", () => {
	const verdicts = (text, options) =>
		readNetwork(lines(text), options)
			.events()
			.map((event) => event.type);
	const SCALE = "user,film,stars / a,A,1 / a,B,3 / a,C,4 / a,D,5 / a,E,";

	test("a rating is a verdict by the middle of its scale, and none is neutral", () => {
		expect(verdicts(SCALE)).toEqual([
			"disliked",
			"neutral",
			"liked",
			"liked",
			"neutral",
		]);
		expect(verdicts(SCALE, { liked: { atLeast: 5 } })).toEqual([
			"disliked",
			"neutral",
			"neutral",
			"liked",
			"neutral",
		]);
	});

	test("liked: false keeps plain weights, and goal: false keeps the types", () => {
		expect(readNetwork(CASE_26, { liked: false }).summary()).not.toHaveProperty(
			"types",
		);
		const { types, goal } = readNetwork(CASE_26, { goal: false }).summary();
		expect([types.length, goal]).toEqual([2, undefined]);
	});

	test("a pair's latest rating counts, also one that is added", () => {
		const network = readNetwork(
			lines("user,film,rating,time / a,A,1,2 / a,A,5,1 / b,A,5,1"),
		);
		expect(network.summary().types).toEqual([
			{ name: "disliked", links: 1 },
			{ name: "liked", links: 1 },
		]);
		expect(
			network.add([{ user: "a", film: "A", rating: 4, time: 3 }]).types,
		).toEqual([{ name: "liked", links: 2 }]);
	});

	test("a negative quantity is asked about, and a return is a type of its own", () => {
		const text = "customer,product,quantity / a,A,2 / a,B,-1 / b,A,1";
		const { code, choices } = inspect(lines(text), {
			columns: { source: 0, target: 1, weight: 2 },
		}).error;
		expect(code).toBe("ambiguous-input");
		const options = {
			columns: { source: 0, target: 1, weight: 2 },
			...choices[0].options,
		};
		expect(verdicts(text, options)).toEqual(["purchase", "return", "purchase"]);
	});

	test("an unknown goal is an error", async () => {
		await expectFailure(
			() => fromLinks(clicks(), { goal: "buy" }),
			"invalid-option",
			/no type "buy"/,
		);
	});
});

describe("ratings", () => {
	const rows = ratings();
	const network = fromLinks(rows);
	const rated = new Map(
		rows.map(({ user, film, rating }) => [`${user} ${film}`, rating]),
	);
	const parity = (name) => Number(name.slice(1)) % 2;

	test.each(["auto", "l3", "pa", "rules"])(
		"%s never offers a rated pair",
		(method) => {
			const lists = [
				network.predict({ method, top: 500 }),
				network.predictEach({ method, top: 80 }),
				network.predictEach({ method, side: "target" }),
			];
			expect(
				lists
					.flat()
					.filter(({ source, target }) => rated.has(`${source} ${target}`)),
			).toEqual([]);
		},
	);

	test("lists hold what each person likes, which who rated what cannot tell", () => {
		const suiting = (own) => {
			const list = own.predictEach({ top: 5 });
			return (
				list.filter(({ source, target }) => parity(source) === parity(target))
					.length / list.length
			);
		};
		expect(suiting(network)).toBeGreaterThan(0.95);
		expect(
			suiting(fromLinks(rows.map(({ user, film }) => ({ user, film })))),
		).toBeLessThan(0.6);
		expect(network.similar("f0").map(({ node }) => parity(node))).toEqual(
			Array(10).fill(0),
		);
	});

	test("reasons cite only films that were liked, by their labels", () => {
		const labelled = fromLinks(rows);
		const titles = Array.from({ length: 80 }, (_, at) => ({
			id: `f${at}`,
			title: `Film ${at}`,
		}));
		labelled.addNodes(titles, { label: "title" });
		const asked = { nodes: ["u1", "u2", "u3"], top: 5, reasons: 4 };
		const list = readNetwork(labelled.save()).predictEach(asked);
		expect(list.map((row) => row.score)).toEqual(
			network.predictEach(asked).map((row) => row.score),
		);
		for (const { source, reasons } of list) {
			const { text, nodes } = reasons.find(
				(reason) => reason.kind === "also-chosen",
			);
			expect(text).toMatch(
				/^(People|Someone) who liked Film \d+( and Film \d+)? also liked this$/,
			);
			for (const film of nodes)
				expect(rated.get(`${source} ${film}`)).toBeGreaterThan(3);
		}
	});

	test("evaluation counts the entries that were later disliked", () => {
		const hidden = rows
			.filter((_, at) => at % 5 === 0)
			.map(({ user, film }) => [user, film]);
		const split = { kind: "given", links: hidden };
		const { results } = network.evaluate({
			methods: ["auto", "pa"],
			split,
			k: 400,
			perNode: { k: 10 },
		});
		const isHidden = new Set(hidden.map((pair) => pair.join(" ")));
		for (const { method, disliked } of results) {
			const keys = network
				.predict({ method, split, top: 400 })
				.map(({ source, target }) => `${source} ${target}`);
			expect(disliked.atK).toBe(
				keys.filter((key) => isHidden.has(key) && rated.get(key) < 3).length,
			);
		}
		expect(results[0].disliked.perNode).toBeLessThan(
			results[1].disliked.perNode / 4,
		);
	});
});

test("two scores tell trust from distrust", () => {
	const next = random(1);
	const pick = () => Math.floor(200 * next());
	const isCheat = (node) => node % 5 === 0;
	const rows = Array.from({ length: 3000 }, () => [pick(), pick()]).map(
		([x, y]) => [x, y, null, isCheat(y) ? -5 : 3],
	);
	const network = fromLinks(rows, { directed: true });
	const pairs = Array.from({ length: 50 }, (_, at) => [199, at]);
	const [liked, disliked] = ["liked", "disliked"].map((type) =>
		network.score(pairs, { type }),
	);
	for (const [at, [, target]] of pairs.entries())
		expect(liked[at] / (liked[at] + disliked[at]) < 0.5).toBe(isCheat(target));
});

describe("actions", () => {
	const rows = clicks();
	const network = fromLinks(rows);
	const did = (event) =>
		new Set(
			rows
				.filter((row) => row.event === event)
				.map(({ user, item }) => `${user} ${item}`),
		);
	const keyOf = ({ source, target }) => `${source} ${target}`;

	test("what is in the cart comes first, and the reason says since when", () => {
		const list = network.predict({ top: 20, reasons: 1 });
		expect(
			list.filter((row) => did("cart").has(keyOf(row))).length,
		).toBeGreaterThanOrEqual(19);
		expect(list.filter((row) => did("purchase").has(keyOf(row)))).toEqual([]);
		const { source, target, type, reasons } = list[0];
		const last = rows
			.filter(
				(row) =>
					row.user === source && row.item === target && row.event === "cart",
			)
			.map((row) => row.time);
		const day = new Date(1000 * Math.max(...last));
		const spellings = [
			day.toLocaleDateString("en", { weekday: "long", timeZone: "UTC" }),
			day.toISOString().slice(0, 10),
		];
		expect(type).toBe("purchase");
		expect(spellings.map((day) => `In your cart since ${day}`)).toContain(
			reasons[0].text,
		);
	});

	test("evaluation is of purchases, and other types help", () => {
		const [auto, l3] = network.evaluate({ methods: ["auto", "l3"] }).results;
		expect(auto.averagePrecision).toBeGreaterThan(4 * l3.averagePrecision);
		expect(auto.filtered).toBeUndefined();
	});

	test("buying again is of purchases alone", () => {
		const list = network.predict({
			candidates: "all",
			method: "frequency",
			top: 30,
		});
		expect(list.filter((row) => !did("purchase").has(keyOf(row)))).toEqual([]);
	});

	test("the next event is of the asked type, also after a change", () => {
		const own = fromLinks(rows);
		const latest = (type) =>
			own.predictNext({ node: "u1", method: "recency", type, top: 1 })[0];
		const time = own.summary().time.last;
		latest(undefined);
		own.add([
			{ user: "u1", item: "i2", event: "purchase", time: time + 1 },
			{ user: "u1", item: "i3", event: "view", time: time + 2 },
		]);
		expect(latest(undefined)).toMatchObject({ target: "i2", type: "purchase" });
		expect(latest("view")).toMatchObject({ target: "i3", type: "view" });
		expect(own.evaluateNext({ methods: ["popularity"] }).events).toBeLessThan(
			did("purchase").size / 2,
		);
	});
});

test.each([
	["origin airport,destination airport", "Shares 2 airports, b and d"],
	["sender,receiver", "Shares 2 contacts, b and d"],
	["source,target", "Shares 2 neighbours, b and d"],
])("under the header %s, a reason says: %s", (header, text) => {
	const network = readNetwork(lines(`${header} / a,b / b,c / a,d / d,c`));
	expect(network.explain("a", "c", { method: "cn" }).reasons[0].text).toBe(
		text,
	);
});
