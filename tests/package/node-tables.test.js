import { fromLinks, inspect, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import { DATA, dataFile } from "../support/networks.js";

const PEOPLE = lines("ann,bob / bob,cy / cy,dee");
const kinds = (summary) =>
	Object.fromEntries(summary.attributes.map(({ name, kind }) => [name, kind]));
const note = (summary, code) =>
	summary.notes.find((own) => own.code === code)?.message;

function saved(table, options) {
	const network = readNetwork(PEOPLE);
	network.addNodes(table, options);
	return network.save();
}

describeBoth("addNodes", (api) => {
	test("works out each column's kind, and says how many ids matched", async () => {
		const network = await api.readNetwork(PEOPLE);
		const summary = await network.addNodes([
			{
				id: "ann",
				age: 31,
				class: 2,
				title: "Graphs at work",
				tags: ["a", "b"],
				at: new Date(0),
				embedding: new Float32Array([1, 0]),
			},
			{
				id: "bob",
				age: null,
				class: 3,
				title: "Work and play",
				tags: ["b"],
				embedding: [0.5, 0.5],
			},
			{ id: "eve", age: 29 },
		]);
		expect(kinds(summary)).toEqual({
			age: "number",
			class: "category",
			title: "text",
			tags: "text",
			at: "number",
			embedding: "vector",
		});
		expect(summary.nodes).toBe(5);
		expect(note(summary, "matched-nodes")).toMatch(/2 of 3 ids/);
		expect(
			await (await api.readNetwork(await network.save())).summary(),
		).toEqual(summary);
	});

	test("changes nothing when it fails", async () => {
		const network = await api.readNetwork(PEOPLE);
		await network.addNodes(lines("id,age,v / ann,31,[1 2]"));
		const before = await network.save();
		const refused = [
			["id,size / x,1 / y,2", /No column/],
			["id,age / eve,30 / bob,old", /"old"/],
			["id,age / bob,30 / bob,40", /two different values/],
			["id,v / bob,[1 2 3]", /differ in length/],
		];
		for (const [table, message] of refused) {
			await expectFailure(
				() => network.addNodes(lines(table)),
				"invalid-input",
				message,
			);
		}
		expect(await network.save()).toEqual(before);
	});
});

describe("a table of nodes", () => {
	const CLEAN = lines("id,class,height / ann,1A,1.5 / bob,1A,1.75 / cy,2B,1.6");

	test.each([
		"id;class;height\r\nann;1A;1,5\r\nbob;1A;1,75\r\ncy;2B;1,6\r\n",
		"\ufeff,id,class,height\n0,cy,2B,1.6\n1,ann,1A,1.5\n2,bob,1A,1.75",
		'"id" "class" "height"\n"1" "ann" "1A" 1.5\n"2" "bob" "1A" 1.75\n"3" "cy" "2B" 1.6',
		"Pupils\n\nclass\tid\theight\n1A\tann\t1.5\n1A\tbob\t1.75\n2B\tcy\t1.6",
		{
			ann: { class: "1A", height: 1.5 },
			bob: { class: "1A", height: 1.75 },
			cy: { class: "2B", height: 1.6 },
		},
	])("is the same however it was saved: %j", (table) => {
		expect(saved(table)).toEqual(saved(CLEAN));
	});

	test("may lack a header, even if its first node is new", () => {
		const summary = readNetwork(PEOPLE).addNodes(
			lines("eve 1A / ann 1A / bob 2B"),
		);
		expect(summary.attributes).toEqual([
			{ name: "column 1", kind: "category", nodes: 3 },
		]);
	});

	test("joins a run of numeric columns into a vector", () => {
		const table = lines("id,age,f0,f1,f2 / ann,31,0,1,0 / bob,40,1,1,0");
		expect(kinds(readNetwork(PEOPLE).addNodes(table))).toEqual({
			age: "number",
			"f0…f2": "vector",
		});
	});

	test("updates, and takes a newcomer whose age looks like a node", () => {
		const network = readNetwork(lines("1 2 / 2 30"));
		network.addNodes(lines("id,age / 1,20 / 2,50 / 30,51"));
		network.addNodes([{ id: 1, age: 21 }]);
		expect(network.addNodes([{ id: 99, age: 30 }]).nodes).toBe(4);
		const [{ reasons }] = network.predict({
			method: "attributes",
			node: 99,
			top: 1,
			reasons: 1,
		});
		expect(reasons).toHaveLength(1);
		expect(network.summary().attributes[0].nodes).toBe(4);
	});

	test("finds its side by the header, or asks", async () => {
		const ratings = () =>
			readNetwork(lines("user,movie / 1,1 / 2,1 / 2,2"), { bipartite: true });
		const network = ratings();
		network.addNodes(lines("movieId,genre / 1,war / 2,war"));
		expect(network.similar(1, { side: "target" })[0].score).toBeGreaterThan(
			network.similar(1)[0].score,
		);
		const table = lines("id,genre / 1,war / 2,war");
		const error = await expectFailure(
			() => ratings().addNodes(table),
			"ambiguous-input",
		);
		expect(error.choices.map((choice) => choice.options.side)).toEqual([
			"source",
			"target",
		]);
	});

	test.each([
		[PEOPLE, "id,manager / ann,bob / bob,cy / cy,dee / zed,dee", "id"],
		["0 1 / 1 2 / 2 3 / 3 4", ",user,age / 0,3,30 / 1,4,31 / 2,9,44", "user"],
		["1 2 / 2 3", "id,age / 1.0,30 / 2.0,40", "id"],
	])(
		"takes the column that is headed as the ids: %s; %s",
		(links, table, id) => {
			const summary = readNetwork(lines(links)).addNodes(lines(table));
			expect(note(summary, "matched-nodes")).toContain(`in "${id}"`);
		},
	);

	test("does not put a new user's age on the film with that number", async () => {
		const network = readNetwork(
			lines("userId,movieId / 1,1 / 2,2 / 2,3 / 1,4"),
			{ bipartite: true },
		);
		network.addNodes(lines("userId,age / 1,20 / 2,30"));
		expect(network.addNodes([{ userId: 3, age: 33 }]).sides.source.nodes).toBe(
			3,
		);
		await expectFailure(
			() => network.addNodes([{ id: 4, age: 44 }]),
			"ambiguous-input",
		);
		await expectFailure(
			() => readNetwork(lines("1 2 / 2 3")).addNodes([{ id: 9, kids: 2 }]),
			"ambiguous-input",
		);
	});

	test("keeps numbers that have units, gaps or years in their names", () => {
		const table = lines(
			"id,share,age,in2019,in2020,in2021 / ann,7%,unknown,$1,$2,$3 / bob,9%,40,$4,$5,$6",
		);
		expect(
			new Set(Object.values(kinds(readNetwork(PEOPLE).addNodes(table)))),
		).toEqual(new Set(["number"]));
	});

	test("can correct a column's kind, and is not a list of links", async () => {
		const network = readNetwork(PEOPLE);
		const table = lines("id,k / ann,1 / bob,7");
		network.addNodes(table);
		expect(
			kinds(network.addNodes(table, { columns: { k: "category" } })),
		).toEqual({ k: "category" });
		await expectFailure(
			() => network.addNodes(`source,target\n${PEOPLE}`),
			"invalid-input",
			/list of links/,
		);
	});

	test("loses what was computed from the links, unless that is named", () => {
		const gephi = lines(
			"Id,Label,team,Degree,modularity_class,pageranks,x,y,size / ann,ann,red,1,0,0.1,5,6,10 / bob,bob,blue,2,1,0.3,7,8,20",
		);
		const summary = readNetwork(PEOPLE).addNodes(gephi);
		expect(kinds(summary)).toEqual({ team: "category" });
		expect(note(summary, "leaking-attributes")).toMatch(/"Degree".*"size"/);
		expect(
			kinds(readNetwork(PEOPLE).addNodes(gephi, { columns: { x: "number" } })),
		).toEqual({ team: "category", x: "number" });
		expect(
			kinds(
				readNetwork(PEOPLE).addNodes(lines("id,degree / ann,PhD / bob,MSc")),
			),
		).toEqual({ degree: "category" });
	});

	test("leaves no trace of a removed node", () => {
		const network = readNetwork(PEOPLE);
		network.addNodes(lines("id,class / ann,1A / secret,hush"));
		network.remove({ nodes: ["secret"] });
		expect(new TextDecoder().decode(network.save())).not.toMatch(/secret|hush/);
	});

	test.skipIf(!DATA)("has its id found by matching, not by its header", () => {
		const network = readNetwork(dataFile("attributes/twitch_PTBR_edges.csv"));
		const summary = network.addNodes(
			dataFile("attributes/twitch_PTBR_target.csv"),
		);
		expect(note(summary, "matched-nodes")).toMatch(
			/1912 of 1912 ids in "new_id"/,
		);
	});
});

test.each([
	'graph [ node [ id 1 club "x" age 3 ] node [ id 2 club "y" ] edge [ source 1 target 2 ] ]',
	'<graphml><key id="c" attr.name="club"/><graph><node id="1"><data key="c">x</data><data key="age">3</data></node><node id="2"><data key="c">y</data></node><edge source="1" target="2"/></graph></graphml>',
	'<gexf><graph><nodes><node id="1"><attvalues><attvalue for="club" value="x"/><attvalue for="age" value="3"/></attvalues></node><node id="2"><attvalues><attvalue for="club" value="y"/></attvalues></node></nodes><edges><edge source="1" target="2"/></edges></graph></gexf>',
	'{"nodes":[{"id":1,"club":"x","age":3},{"id":2,"club":"y"}],"links":[{"source":1,"target":2}]}',
])(
	"a graph file's own attributes are listed, and taken when named: %s",
	async (text) => {
		expect(inspect(text).attributes).toEqual(["club", "age"]);
		expect(readNetwork(text).summary().attributes).toEqual([]);
		expect(
			readNetwork(text, { attributes: ["club"] }).summary().attributes,
		).toEqual([{ name: "club", kind: "category", nodes: 2 }]);
		await expectFailure(
			() => readNetwork(text, { attributes: ["clan"] }),
			"invalid-option",
			/"club"/,
		);
		await expectFailure(
			() => fromLinks([[1, 2]], { attributes: ["club"] }),
			"invalid-option",
			/addNodes/,
		);
	},
);

test("one short embedding is an error, and does not turn the column into text", async () => {
	const network = readNetwork("a,b\nb,c");
	const rows = [
		["a", [0.1, 0.2, 0.3]],
		["b", [0.4, 0.5]],
		["c", [0.7, 0.8, 0.9]],
	];
	const asText = `id;embedding\n${rows.map(([id, vector]) => `${id};${vector.join(" ")}`).join("\n")}`;
	for (const table of [
		rows.map(([id, embedding]) => ({ id, embedding })),
		asText,
	])
		await expectFailure(
			() => network.addNodes(table),
			"invalid-input",
			/"embedding" differ in length/,
		);
	const tags = [
		{ id: "a", tags: [1, 2, 3] },
		{ id: "b", tags: [2, 5] },
	];
	expect(network.addNodes(tags).attributes[0].kind).toBe("text");
});
