// Types of link: reading them, asking about one, and changing and storing them.

import { readFileSync } from "node:fs";
import { fromLinks, readNetwork, toCsv, toTable } from "linkcast";
import { describe, expect, test } from "vitest";
import {
	describeBoth,
	expectClose,
	expectFailure,
	lines,
} from "../support/apis.js";
import {
	medicine,
	randomTriples,
	triple,
	tripleKey,
} from "../support/typed.js";

const CASE_29 = lines(
	"head,relation,tail / aspa,treats,cough / belo,treats,cough / belo,treats,fever / aspa,causes,rash / cora,treats,cough / cora,causes,rash",
);
const links = medicine();
const known = new Set(links.map(tripleKey));
const graphOf = (rows = links) => fromLinks(rows, { directed: true });
const graph = graphOf();
const ends = ({ source, target }) => [source, target];

describeBoth("types", (api) => {
	test("case 29: a type is asked about by itself", async () => {
		const network = await api.readNetwork(CASE_29);
		expect(await network.summary()).toMatchObject({
			directed: true,
			links: 6,
			types: [
				{ name: "causes", links: 2 },
				{ name: "treats", links: 4 },
			],
		});
		const list = await network.predict({ type: "treats", node: "aspa" });
		expect(list[0]).toMatchObject(triple("aspa", "treats", "fever"));
		expect(list.map((row) => row.target)).not.toContain("cough");
	});

	test("lists, scores and reports are those of the direct calls", async () => {
		const network = await api.fromLinks(links, { directed: true });
		const asked = { nodes: ["drug1", "drug2", "gene3"], top: 3, reasons: 1 };
		expect(await network.predictEach(asked)).toEqual(graph.predictEach(asked));
		const protocol = {
			methods: ["rules"],
			split: { kind: "random", repeats: 2 },
		};
		expect(await network.evaluate(protocol)).toEqual(graph.evaluate(protocol));
	});
});

describe("reading", () => {
	const typesOf = (...inputs) => readNetwork(...inputs).summary().types;
	const both = [
		{ name: "pd", links: 1 },
		{ name: "pp", links: 2 },
	];

	test.each([
		["SIF", "a pp b c\nb pd c\nd"],
		["a type column", "source,target,type\na,b,pp\na,c,pp\nb,c,pd"],
		[
			"JSON records",
			JSON.stringify([
				triple("a", "pp", "b"),
				triple("a", "pp", "c"),
				triple("b", "pd", "c"),
			]),
		],
		[
			"GraphML",
			`<graphml><key id="k" for="edge" attr.name="relation"/><graph>${[
				"a b pp",
				"a c pp",
				"b c pd",
			]
				.map((row) =>
					row.replace(
						/(.) (.) (..)/,
						'<edge source="$1" target="$2"><data key="k">$3</data></edge>',
					),
				)
				.join("")}</graph></graphml>`,
		],
	])("%s", (_, text) => expect(typesOf(text)).toEqual(both));

	test("triples without a header are found, also where few objects are ever subjects", () => {
		const rows = links.map(
			({ source, type, target }) => `${source}\t${type}\t${target}`,
		);
		const network = readNetwork(rows.join("\n"));
		expect(network.summary().directed).toBe(true);
		expect(network.events()).toEqual(graph.events());
	});

	test("Gephi's Type column gives no types", () => {
		expect(
			typesOf("Source,Target,Type\na,b,Directed\nb,c,Undirected"),
		).toBeUndefined();
	});

	test("types: false merges them, and a pair counts once", () => {
		const text = `${CASE_29}\naspa,causes,cough`;
		expect(readNetwork(text).summary()).toMatchObject({ links: 6, events: 7 });
		const merged = readNetwork(text, { types: false }).summary();
		expect([merged.types, merged.directed]).toEqual([undefined, false]);
	});

	test("too many types are refused", async () => {
		const rows = Array.from({ length: 20_001 }, (_, at) =>
			triple("a", `t${at}`, "b"),
		);
		await expectFailure(() => fromLinks(rows), "limit-exceeded", /20000 types/);
	});
});

describe("asking", () => {
	test.each(["source", "target"])(
		"predict, score and explain agree from the %s",
		(side) => {
			const node = side === "source" ? "drug7" : "disease7";
			const list = graph.predict({ type: "treats", node, side, top: 5 });
			expect(list.map((row) => row[side])).toEqual(Array(5).fill(node));
			const scores = list.map((row) => row.score);
			expectClose(
				graph.score(list.map(ends), { type: "treats", side }),
				scores,
			);
			expectClose(
				list.map(
					(row) => graph.explain(...ends(row), { type: "treats", side }).score,
				),
				scores,
			);
		},
	);

	test("the best links of any type are new, and run between the right kinds of node", () => {
		const list = graph.predict({ top: 60 });
		const kinds = list.map((row) => tripleKey(row).replace(/\d/g, ""));
		expect(new Set(kinds)).toContain("drug treats disease");
		for (const kind of kinds)
			expect([
				"drug treats disease",
				"drug targets gene",
				"gene involvedIn disease",
			]).toContain(kind);
		expect(list.filter((row) => known.has(tripleKey(row)))).toEqual([]);
		expect(list.map((row) => row.score)).toEqual(
			list.map((row) => row.score).sort((a, b) => b - a),
		);
	});

	test("a fever treats nothing", () => {
		expect(graph.predict({ type: "treats", node: "disease7" })).toEqual([]);
	});

	test("with no type, a score is the chance of any", () => {
		const pair = [ends(graph.predict({ top: 1 })[0])];
		const misses = graph
			.summary()
			.types.map(({ name }) => 1 - graph.score(pair, { type: name })[0]);
		expectClose(graph.score(pair), [1 - misses.reduce((a, b) => a * b)]);
	});

	test("filters name pairs in their own direction, whichever end asks", () => {
		const asked = { type: "treats", node: "disease7", side: "target", top: 3 };
		const [first, ...rest] = graph.predict(asked);
		expect(graph.predict({ ...asked, top: 2, exclude: [ends(first)] })).toEqual(
			rest,
		);
		expect(graph.predict({ ...asked, among: [first.source] })).toEqual([first]);
	});

	test("another method sees the asked type's links alone", () => {
		const network = graphOf([
			triple("a", "x", "b"),
			triple("b", "x", "c"),
			triple("a", "y", "d"),
			triple("d", "y", "c"),
		]);
		expectClose(network.score([["a", "c"]], { method: "cn", type: "x" }), [1]);
		expectClose(network.score([["a", "c"]], { method: "cn" }), [2]);
	});

	test("a model serves a node that is added later", () => {
		const network = graphOf();
		const { model } = network.fit();
		expect(JSON.stringify(model)).not.toMatch(/drug\d/);
		network.add([triple("newcomer", "targets", "gene5")]);
		const diseases = links
			.filter((link) => link.source === "gene5")
			.map((link) => link.target);
		const list = network.predict({
			model,
			type: "treats",
			node: "newcomer",
			top: diseases.length,
		});
		expect(list.map((row) => row.target).sort()).toEqual(diseases.sort());
	});

	test("spurious finds a link that no rule supports", () => {
		const odd = triple("disease3", "treats", "drug3");
		expect(
			graphOf([...links, odd]).spurious({ type: "treats", top: 1 }),
		).toMatchObject([odd]);
	});

	test("errors name near types, and the types that a model misses", async () => {
		await expectFailure(
			() => graph.predict({ type: "treat" }),
			"invalid-option",
			/nearest are "treats"/,
		);
		await expectFailure(
			() => fromLinks([["a", "b"]]).predict({ type: "x" }),
			"invalid-option",
			/no types/,
		);
		const fewer = graphOf(links.filter((link) => link.type !== "targets"));
		await expectFailure(
			() => fewer.predict({ model: graph.fit().model }),
			"not-applicable",
			/lacks: "targets"/,
		);
	});
});

/** The pairs that a path of steps joins without returning to a node. */
function joinedBy(steps) {
	let paths = graph.nodes().map((node) => [node]);
	for (const { type, backwards } of steps) {
		const moves = links
			.filter((link) => link.type === type)
			.map((link) => (backwards ? ends(link).reverse() : ends(link)));
		paths = paths.flatMap((path) =>
			moves
				.filter(([from, to]) => from === path.at(-1) && !path.includes(to))
				.map(([, to]) => [...path, to]),
		);
	}
	return [...new Set(paths.map((path) => `${path[0]} ${path.at(-1)}`))].map(
		(pair) => pair.split(" "),
	);
}

const recordOf = (type, steps) => {
	const pairs = joinedBy(steps);
	return {
		pairs: pairs.length,
		hits: pairs.filter(([x, y]) => known.has(`${x} ${type} ${y}`)).length,
	};
};

describe("rules", () => {
	test("fit lists the planted rule first, and every record is true", () => {
		const { rules } = graph.fit();
		expect(rules.find((rule) => rule.type === "treats").text).toMatch(
			/^If X targets A and A involvedIn Y, then X treats Y\. That holds for \d+ of \d+ such pairs$/,
		);
		expect(new Set(rules.map((rule) => rule.type)).size).toBe(3);
		for (const rule of rules)
			expect(rule).toMatchObject(recordOf(rule.type, rule.path));
	});

	test.each(["auto", "rules"])(
		"the reasons of %s state true links and true records",
		(method) => {
			const rows = ["source", "target"].flatMap((side) =>
				graph.predict({ method, side, top: 15, reasons: 5 }),
			);
			let rules = 0;
			for (const row of rows) {
				for (const { text, kind, nodes, types, numbers } of row.reasons) {
					for (const [clause] of text.matchAll(
						/\w+\d (treats|targets|involvedIn) \w+/g,
					))
						expect(known).toContain(clause);
					if (kind !== "path-rule") continue;
					rules++;
					let steps = types.map((type, at) => ({
						type,
						backwards: !known.has(`${nodes[at]} ${type} ${nodes[at + 1]}`),
					}));
					if (nodes[0] === row.target)
						steps = steps
							.reverse()
							.map((step) => ({ ...step, backwards: !step.backwards }));
					expect(numbers).toEqual(recordOf(row.type, steps));
					expect(text).toContain(
						`holds for ${numbers.hits} of ${numbers.pairs}`,
					);
				}
			}
			expect(rules).toBeGreaterThan(20);
		},
	);
});

describe("evaluation", () => {
	const mrrOf = (network, options) =>
		network.evaluate(options).results.map((result) => result.filtered.mrr);

	test("auto finds what the rule implies, far ahead of an index", () => {
		const [auto, rules, pa] = mrrOf(graph, {
			type: "treats",
			methods: ["auto", "rules", "pa"],
		});
		expect(Math.min(auto, rules)).toBeGreaterThan(0.6);
		expect(pa).toBeLessThan(0.2);
	});

	test("filtered metrics agree with PyKEEN's evaluator", () => {
		const oracle = JSON.parse(readFileSync("tests/oracles/filtered.json"));
		const [train, valid, hidden] = ["train", "valid", "test"].map((part) =>
			oracle[part].map((row) => triple(...row)),
		);
		const report = graphOf(train).evaluate({
			methods: ["pa"],
			split: { kind: "given", links: hidden },
			filtered: { known: valid },
		});
		const { byType, ...all } = report.results[0].filtered;
		for (const [name, expected] of Object.entries(oracle.metrics)) {
			const own = name === "all" ? all : byType[name];
			expectClose([own.mrr, own.hits[1], own.hits[3], own.hits[10]], expected);
		}
		expect(toTable(report)).toContain("Filtered MRR");
		expect(toCsv(report)).toContain("filtered.mrr");
	});

	test("an unreachable link and a self-loop are misses", () => {
		const hidden = links.filter((link) => link.type === "treats").slice(0, 6);
		const lost = [
			triple("nobody", "treats", "disease1"),
			triple("drug1", "treats", "drug1"),
			triple("drug1", "cures", "disease1"),
		];
		const [all, some] = [hidden, [...hidden, ...lost]].flatMap((links) =>
			mrrOf(graph, { methods: ["rules"], split: { kind: "given", links } }),
		);
		expectClose([some], [(all * 6) / 9]);
	});

	test("random triples are at chance, also where each has an inverse twin", () => {
		const noise = randomTriples();
		const twins = noise.map(({ source, type, target }) =>
			triple(target, type === "r0" ? type : `inverse of ${type}`, source),
		);
		for (const rows of [noise, [...noise, ...twins]]) {
			const [{ auc, filtered }] = graphOf(rows).evaluate().results;
			expect(Math.abs(auc - 0.5)).toBeLessThan(0.05);
			expect(filtered.mrr).toBeLessThan(0.06);
		}
	});

	test("a split hides typed links, and can be given back", () => {
		const { hidden, observed, seed } = graph.split();
		const seen = new Set(observed.map(tripleKey));
		expect(
			hidden.filter(
				(link) => !known.has(tripleKey(link)) || seen.has(tripleKey(link)),
			),
		).toEqual([]);
		const given = { kind: "given", links: hidden };
		expect(graph.split({ split: given, seed }).hidden).toEqual(hidden);
	});

	test("a protocol for pairs needs one type", async () => {
		await expectFailure(
			() => graph.evaluate({ perNode: {} }),
			"invalid-option",
			/perNode.*Name one with type/,
		);
		const [{ perNode }] = graph.evaluate({
			type: "treats",
			perNode: { k: 5 },
		}).results;
		expect(perNode.recall).toBeGreaterThan(0.8);
	});
});

describe("changing and storing", () => {
	const answers = (network) => [
		network.events(),
		network.summary().types,
		network.predict({ top: 20 }),
	];

	test("a changed network is one that was read afresh", () => {
		const network = graphOf(links.filter((link) => link.type !== "involvedIn"));
		const extra = [
			triple("drug1", "aims", "gene2"),
			{ ...links.at(-1), type: "harms" },
		];
		network.add([
			...extra,
			...links.filter((link) => link.type === "involvedIn").reverse(),
		]);
		network.remove({ links: extra });
		expect(answers(network)).toEqual(answers(graph));
		expect(network.save()).toEqual(graph.save());
	});

	test("a link without a type is refused, and nothing is added", async () => {
		const network = graphOf();
		await expectFailure(
			() => network.add([["a", "b"]]),
			"invalid-input",
			/source, type, target/,
		);
		expect(network.summary()).toEqual(graph.summary());
	});

	test("saving, CSV and GEXF keep the types", () => {
		for (const stored of [graph.save(), toCsv(graph.events()), graph.toGexf()])
			expect(answers(readNetwork(stored, { directed: true }))).toEqual(
				answers(graph),
			);
	});
});
