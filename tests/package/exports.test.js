// What shops, logs, spreadsheets and graph tools export.

import { readFileSync } from "node:fs";
import { tableFromArrays, tableFromIPC, tableToIPC } from "apache-arrow";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { fromLinks, inspect, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { expectFailure } from "../support/apis.js";

const input = (name) => readFileSync(`tests/inputs/${name}`);
const pairs = (network) =>
	[
		...new Set(
			network.events().map(({ source, target }) => `${source}>${target}`),
		),
	].sort();
const codes = (network) => network.summary().notes.map((note) => note.code);
const choices = (file, options) =>
	inspect(file, options).error.choices.map((choice) => choice.options);
const days = (network) =>
	network
		.summary()
		.time.seconds.map((time) =>
			new Date(1000 * time).toISOString().slice(0, 16),
		);
const timed = (header, ...times) =>
	`source,target,${header}\n${times.map((time, at) => `n${at},n${at + 1},${time}`).join("\n")}`;
/** The values of a node's attribute, by the nodes that share one with it. */
const alike = (network, node, others) =>
	others.filter(
		(other) => network.score([[node, other]], { method: "attributes" })[0] > 0,
	);

describe("order lines", () => {
	const table = input("order-lines-guests.csv")
		.toString()
		.trim()
		.split("\n")
		.map((line) => line.split(","));
	const rotated = (by) =>
		table.map((row) => [...row.slice(by), ...row.slice(0, by)]);

	test.each([0, 1, 2, 3, 4, 5, 6, 7])(
		"are customer to product, then order to product, with the columns moved by %i",
		(by) => {
			const rows = rotated(by);
			const ends = choices(rows.join("\n")).map(
				({ columns }) =>
					`${rows[0][columns.source]}>${rows[0][columns.target]}`,
			);
			expect(ends.slice(0, 2)).toEqual([
				"CustomerID>StockCode",
				"ReceiptNo>StockCode",
			]);
			expect(ends.join()).not.toMatch(/Country|Description|Price/);
		},
	);

	test.each([
		["tabs", table.map((row) => row.join("\t")).join("\n")],
		["capitals", table.join("\n").toUpperCase()],
	])("are the same in %s", (_, text) => {
		expect(readNetwork(text, choices(text)[0]).summary()).toMatchObject({
			nodes: 12,
			links: 14,
		});
	});

	test("take one question, with guests, returns and ids from pandas", () => {
		const text = table
			.join("\n")
			.replace(/,(406\d),/g, ",$1.0,")
			.replace("Clay teapot,3", "Clay teapot,-3");
		const network = readNetwork(text, choices(text)[0]);
		expect(network.summary()).toMatchObject({ goal: "purchase", nodes: 12 });
		expect(codes(network)).toContain("guests");
		expect(pairs(network)[0]).toBe("4065>PR-110");
	});
});

describe("weights", () => {
	test.each(["quantity", "flow", "score", "combined_score", "amount:float"])(
		"%s is one, and no time",
		(header) => {
			const network = readNetwork(timed(header, 2.5, 30, 400));
			expect(network.summary().weighted).toBe(true);
			expect(codes(network)).not.toContain("no-time");
		},
	);

	test("a few rows may have one, and a last row without one is still a file cut short", () => {
		expect(
			readNetwork("a b\nb c 2\nc d\nd e\ne f 4\nf a").summary(),
		).toMatchObject({ links: 6, weighted: true });
		expect(() => readNetwork("a b 1\nb c 2\nc d 5\nd e")).toThrow(/Line 4/);
	});

	test("one flow of 0 is no link", () => {
		expect(readNetwork(timed("flow", 3, 0, 4, 9, 2, 7)).summary().links).toBe(
			5,
		);
	});
});

describe("records inside records", () => {
	const visits = [1, 2, 3, 4].map((visit) => ({
		visitor: { id: `v${visit % 3}` },
		payments: [{ sum: 1 }, { sum: 2 }, { sum: 3 }],
		events:
			visit === 4
				? []
				: [
						{ type: "view", item: "a, b", time: visit },
						{ type: "purchase", item: `i${visit}`, time: visit + 1 },
					],
	}));

	test("make a row each, from a file and from code", () => {
		const text = JSON.stringify({ visits });
		expect(inspect(text).header).toEqual([
			"visitor.id",
			"events.type",
			"events.item",
			"events.time",
		]);
		const network = readNetwork(text);
		expect(network.summary()).toMatchObject({
			events: 6,
			goal: "purchase",
			time: expect.anything(),
		});
		expect(pairs(network)).toContain("v0>a, b");
		expect(fromLinks(visits).events()).toEqual(network.events());
	});

	test("do not multiply a record that is a link", () => {
		const links = [
			{ source: "a", target: "b", tags: [{ tag: "x" }, { tag: "y" }] },
		];
		expect(readNetwork(JSON.stringify(links)).summary().events).toBe(1);
	});
});

describe("groups", () => {
	test("a paper is linked to its authors, or they to each other", () => {
		const text =
			"title,authors,year\nMoss,ann;bob;cy,2019\nTides,bob;dee,2020\nFrost,eve,2021\nGates,ann;bob,2021";
		const [toMembers, , together] = choices(text);
		expect(pairs(readNetwork(text, toMembers))).toContain("Moss>cy");
		expect(readNetwork(text, together).summary()).toMatchObject({
			nodes: 5,
			links: 4,
			events: 5,
			bipartite: false,
			time: expect.anything(),
		});
	});

	test("a title is no basket, and JSON below a comment is no table", () => {
		const titled = `Sales in March\n${input("baskets.csv")}`;
		expect(readNetwork(titled, { layout: "baskets" }).summary().nodes).toBe(16);
		expect(() =>
			readNetwork(`// orders\n${input("nested-orders.json")}`),
		).toThrow(/JSON/);
	});

	test("baskets may be padded, and have a header", () => {
		const rows = input("baskets.csv")
			.toString()
			.trim()
			.split("\n")
			.map((line) => [...line.split(","), "", "", "", ""].slice(0, 5));
		const text = [
			["Item 1", "Item 2", "Item 3", "Item 4", "Item 5"],
			...rows,
		].join("\n");
		const [toItems, together] = choices(text);
		expect(readNetwork(text, toItems).summary()).toMatchObject({
			nodes: 16,
			links: 25,
		});
		expect(readNetwork(text, together).summary()).toMatchObject({
			nodes: 6,
			bipartite: false,
		});
	});
});

describe("RDF", () => {
	const turtle = `@prefix : <http://example.org/> .
:ann :knows :bob, [ :knows :cy ] ; :team "red" .
:bob :knows :cy ; :name "Bert"@de, "Bob Ode"@en ; :team "blue" . :cy :team "red" .`;

	test("has resources as nodes, predicates as types, and literals as attributes and labels", () => {
		expect(inspect(turtle)).toMatchObject({
			format: "rdf",
			attributes: ["team", "name"],
		});
		const network = readNetwork(turtle, { attributes: ["team"] });
		expect(network.summary()).toMatchObject({
			nodes: 4,
			directed: true,
			types: [{ name: "http://example.org/knows", links: 4 }],
		});
		expect(readNetwork(turtle).events()).toEqual(network.events());
		const explained = network.explain(
			"http://example.org/ann",
			"http://example.org/cy",
			{ method: "cn" },
		);
		expect(JSON.stringify(explained)).toContain("Bob Ode");
	});

	test("names the line of a fault, and can skip it", () => {
		expect(inspect(`${turtle}\n:dee :knows :bob :cy .`).error).toMatchObject({
			code: "invalid-input",
			line: 4,
		});
		const text = input("triples-literals.nt")
			.toString()
			.replace("\n", "\n<http://example.org/cut> .\n");
		const { error } = inspect(text);
		expect(error.line).toBe(2);
		expect(readNetwork(text, error.choices[0].options).summary().links).toBe(7);
	});
});

test("an Arrow table gives what its records give", () => {
	const columns = {
		user: [1n, 1n, 2n],
		item: ["a", "b", "a"],
		time: [1, 2, 3].map((day) => new Date(Date.UTC(2024, 0, day))),
	};
	const network = fromLinks(tableFromIPC(tableToIPC(tableFromArrays(columns))));
	expect(pairs(network)).toEqual(["1>a", "1>b", "2>a"]);
	expect(days(network)).toEqual(["2024-01-01T00:00", "2024-01-03T00:00"]);
});

describe("workbooks", () => {
	function edited(name, edit) {
		const parts = unzipSync(input(name));
		const sheet = "xl/worksheets/sheet1.xml";
		return zipSync({
			...parts,
			[sheet]: strToU8(edit(strFromU8(parts[sheet]))),
		});
	}

	test("merged cells describe every node beside them", () => {
		const network = readNetwork("ann,dee\nbob,eve\ncy,eve");
		network.addNodes(input("nodes-merged.xlsx"), { columns: { 2: "ignore" } });
		expect(alike(network, "ann", ["bob", "cy", "eve"])).toEqual(["bob", "cy"]);
	});

	test("a merged area past the limit is refused", async () => {
		const bytes = edited("merged-groupby.xlsx", (xml) =>
			xml.replace("A4:A5", "A4:XFD1048576"),
		);
		await expectFailure(() => readNetwork(bytes), "limit-exceeded");
	});

	test("runs of spaces are kept", () => {
		const network = readNetwork(input("spaces.ods"), { directed: true });
		expect(pairs(network)).toEqual(
			expect.arrayContaining(["ann lee>a  b", "ann lee>a   b", "ann lee>cy"]),
		);
	});

	test("a failed formula is no node in a saved CSV either", () => {
		expect(
			readNetwork("source,target\na,b\nb,#REF!\nb,c").summary().nodes,
		).toBe(3);
	});
});

describe("times", () => {
	test.each([
		["2024-W11-4", "2024-03-14T00:00"],
		["2020W537", "2021-01-03T00:00"],
		["2024-W11", "2024-03-11T00:00"],
		["2024-074T09:05", "2024-03-14T09:05"],
		["Mar-24", "2024-03-01T00:00"],
		["2024Q2", "2024-04-01T00:00"],
		["Q4 2023", "2023-10-01T00:00"],
		["2024-03-14 09:05 CEST", "2024-03-14T07:05"],
		["Thu Mar 14 09:05:09 PDT 2024", "2024-03-14T16:05"],
		["99-12-31", "1999-12-31T00:00"],
	])("%s is %s", (time, meant) => {
		expect(days(readNetwork(timed("date", time)))[0]).toBe(meant);
	});

	test("a zone with several meanings is refused", () => {
		expect(() => readNetwork(timed("date", "2024-03-14 09:05 IST"))).toThrow(
			/IST/,
		);
	});

	test("the year may come first where the first numbers vary least", () => {
		expect(
			choices(timed("date", "24/01/30", "24/02/02", "24/02/15"))[0],
		).toEqual({ dateOrder: "ymd" });
		expect(
			days(readNetwork(timed("date", "30/01/24", "02/02/24", "15/02/24")))[0],
		).toBe("2024-01-30T00:00");
	});

	test("serial numbers under a date header are offered as dates", () => {
		const text = timed("date", 45292, 45300.5);
		const [asDates, asNumbers] = choices(text);
		expect(days(readNetwork(text, asDates))).toEqual([
			"2024-01-01T00:00",
			"2024-01-09T12:00",
		]);
		expect(readNetwork(text, asNumbers).events()[0].time).toBe(45292);
	});

	test("codes that look like dates stay nodes", () => {
		expect(
			pairs(readNetwork("2024-001,tea\n2024-001,cup\n2024-002,tea"))[0],
		).toBe("2024-001>cup");
	});
});

describe("what a format declares", () => {
	test("GEXF gives links their defaults", () => {
		expect(inspect(input("edge-default.gexf")).rows[0]).toEqual([
			"a",
			"b",
			"5",
			"friend",
		]);
	});

	test("an attribute keeps the value that it had at the first link", () => {
		const network = readNetwork(input("dynamic-node.gexf"), {
			attributes: ["team"],
		});
		expect(alike(network, "a", ["b", "c"])).toEqual(["b"]);
		expect(codes(network)).toContain("changing-attributes");
	});

	test("GraphML gives nodes their default side", () => {
		const text = `<graphml><key id="s" for="node" attr.name="bipartite"><default>0</default></key><graph>
<node id="a"/><node id="b"/><node id="x"><data key="s">1</data></node>
<edge source="a" target="x"/><edge source="x" target="b"/></graph></graphml>`;
		expect(pairs(readNetwork(text))).toEqual(["a>x", "b>x"]);
	});

	test("GML has entities, and lists by repeated keys", () => {
		const text =
			'graph [ node [ id 0 label "M&uuml;ller & S&#246;hne" ] node [ id 1 label "&yuml;&amp;" ] edge [ source 0 target 1 ] ]';
		expect(pairs(readNetwork(text))).toEqual(["Müller & Söhne>ÿ&"]);
		const { attributes } = readNetwork(input("nx-lists.gml"), {
			attributes: ["tags", "emb"],
		}).summary();
		expect(
			Object.fromEntries(attributes.map(({ name, kind }) => [name, kind])),
		).toEqual({ tags: "text", emb: "vector" });
	});

	test("Pajek has relations and partitions", () => {
		const text =
			'*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs :1 "likes"\n1 2\n*Arcs :2 "helps"\n2 3\n1: 3 2\n*Partition team.clu\n*Vertices 3\n1\n2\n1';
		const network = readNetwork(text, { directed: true, attributes: ["team"] });
		expect(network.summary().types).toEqual(
			expect.arrayContaining([
				{ name: "likes", links: 2 },
				{ name: "helps", links: 1 },
			]),
		);
		expect(
			alike(readNetwork(text, { types: false, attributes: ["team"] }), "a", [
				"b",
				"c",
			]),
		).toEqual(["c"]);
	});
});

describe("options and messages", () => {
	const rated =
		"source,target,stars,date\na,b,5,2024-01-13\nb,c,3,2024-02-13\nc,d,4,2024-03-13\nd,e,,2024-04-13";

	test.each([
		[{ stars: { atLeast: 4 } }, ["a>b", "c>d"]],
		[{ stars: { above: 3, below: 5 } }, ["c>d"]],
		[{ date: { atMost: "2024-02-13" } }, ["a>b", "b>c"]],
	])("where takes %j", (where, kept) => {
		expect(pairs(readNetwork(rated, { where, liked: false }))).toEqual(kept);
	});

	test("where refuses an unknown bound", async () => {
		await expectFailure(
			() => readNetwork(rated, { where: { stars: { gte: 4 } } }),
			"invalid-option",
			/atLeast/,
		);
	});

	test("what the caller has settled is not asked again", () => {
		const labelled = readNetwork("a,b,label\nann,bob,1\nbob,cy,0", {
			columns: { source: "a", target: "b" },
		});
		expect(codes(labelled)).toContain("refused-rows");
		expect(
			fromLinks([
				["a|b", "a"],
				["b", "a|b"],
				["a", "b"],
			]).summary().nodes,
		).toBe(3);
	});

	test("a few bad rows can be skipped, and cast no doubt on the file", () => {
		const text = timed("time", 1, 2, "x", 4, 5, "y", 7);
		const { error } = inspect(text);
		expect(error.message).not.toMatch(/may not be a list/);
		expect(readNetwork(text, error.choices[0].options).summary().links).toBe(5);
	});
});
