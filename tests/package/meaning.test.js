import { strToU8, zipSync } from "fflate";
import { fromLinks, inspect, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { describeBoth, expectFailure, lines } from "../support/apis.js";
import { DATA, dataFile, random } from "../support/networks.js";

const next = random(3);
const below = (limit) => Math.floor(next() * limit);
const pick = (values) => values[below(values.length)];
const person = () => pick(["ann", "bob", "cy", "dee"]) + below(9);

function two(make) {
	const pair = [make(), make()];
	return pair[0] === pair[1] ? two(make) : pair;
}

function table(header, row, rows = 300) {
	const body = Array.from({ length: rows }, (_, at) => row(at).join(","));
	return [...(header ? [header] : []), ...body].join("\n");
}

const summary = (text, options) => readNetwork(lines(text), options).summary();

describe("which columns", () => {
	const ids = () => two(() => below(200));
	test.each([
		[
			"a relation between numbers",
			table("", () => ids().toSpliced(1, 0, below(12))),
			{ source: 0, target: 2, type: 1 },
		],
		[
			"a relation first",
			table("", () => [below(12), ...ids()]),
			{ source: 1, target: 2 },
		],
		[
			"snapshots first",
			table("", (at) => [at >> 5, ...ids()]),
			{ source: 1, target: 2, time: 0 },
		],
		[
			"weights in the range of the ids",
			table("", () => [...two(() => below(40)), 1 + below(40)]),
			{ source: 0, target: 1, weight: 2 },
		],
		[
			"a job title",
			table("name,job title,reports to", (at) => [
				`e${at + 1}`,
				pick(["Dev", "QA"]),
				`e${below(at + 1)}`,
			]),
			{ source: 0, target: 2 },
		],
		[
			"a tree with names",
			table("id,name,parent_id", (at) => [at + 1, `N${at}`, below(at + 1)]),
			{ source: 0, target: 2 },
		],
		[
			"a source that is no end",
			table("user_id,item_id,source", () => [
				below(50),
				below(80),
				pick(["web", "app"]),
			]),
			{ source: 0, target: 1 },
		],
		[
			"a date in parts",
			table("year,month,day,dep_time,origin,dest", () => [
				2013,
				1 + below(12),
				1 + below(28),
				500 + below(1800),
				...two(person),
			]),
			{ source: 4, target: 5, time: 0 },
		],
	])("%s", (_, text, columns) => {
		const inspection = inspect(text);
		expect([inspection.columns, inspection.error]).toEqual([
			columns,
			undefined,
		]);
	});

	test.each([
		table("name,age,city", (at) => [
			`p${at}`,
			20 + below(40),
			pick(["Oslo", "Rome"]),
		]),
		table("movieId,title,genres", (at) => [
			at + 1,
			`Film ${at}`,
			pick(["A|B", "B"]),
		]),
		table("Id,Label,modularity_class", (at) => [`n${at}`, `n${at}`, below(5)]),
		table("", (at) => [
			(at * 37) % 1000,
			pick(["2BIO1", "MP", "PC"]),
			pick("MF"),
		]),
	])(
		"a table of nodes is refused, with no advice that would read it (%#)",
		async (text) => {
			const error = await expectFailure(
				() => readNetwork(text),
				"invalid-input",
				/table of nodes/,
			);
			expect(error.message).not.toMatch(/skipBadRows/);
		},
	);
});

describe("two sides", () => {
	test.each([
		[
			"a star",
			"hub a / hub b / hub c / hub d / hub e / hub f / hub g / hub h / hub i / hub j / hub k / hub l",
		],
		["three pairs", "a b / c d / e f"],
		[
			"one kind under two names",
			table("user_id,referrer_id", () => [below(90), below(90)]),
		],
		[
			"small weights",
			table("source,target,weight", () => [below(90), below(90), 1 + below(5)]),
		],
	])("%s has one", (_, text) => expect(summary(text).bipartite).toBe(false));

	test("sides are named and counted, and the caller can overrule them", () => {
		const text = "movieId,userId / 1,1 / 2,1 / 3,2";
		expect(summary(text).sides).toEqual({
			source: { name: "user", nodes: 2 },
			target: { name: "movie", nodes: 3 },
		});
		expect(summary(text, { bipartite: false })).toMatchObject({
			bipartite: false,
			nodes: 3,
		});
	});

	test.skipIf(!DATA)("real files are read rightly or asked about", () => {
		const read = (file) => readNetwork(dataFile(`two-sided/${file}`)).summary();
		expect(read("biosnap-dti.tsv")).toMatchObject({
			bipartite: true,
			nodes: 7341,
			links: 15138,
		});
		expect(read("M_SD_001.csv")).toMatchObject({
			bipartite: true,
			nodes: 28,
			links: 50,
		});
		expect(
			inspect(dataFile("two-sided/lastfm-train.txt")).error.choices[0].options,
		).toEqual({ bipartite: true });
	});
});

describeBoth("questions", (api) => {
	test.each([
		[
			"labels of 0 that come last",
			table(
				"node1,node2,label",
				(at) => [`a${at}`, `a${at + 1}`, Number(at < 6000)],
				7000,
			),
			6000,
			7000,
		],
		[
			"removals",
			lines("from,to,action / a,b,add / b,c,add / a,c,remove"),
			2,
			3,
		],
		["NA among numbers", lines("1,2 / 2,3 / 3,NA"), 2, 3],
		["lists", lines("from,to / a,b;c / b,c / c,d"), 4, 3],
		[
			"a matrix without labels",
			lines("0,1,0,1 / 1,0,1,0 / 0,1,0,0 / 1,0,0,0"),
			3,
		],
		["an adjacency list", lines("a b c d / b c d / c d / d"), 6],
		["links in columns", "[[0,0,0,1,1,2,2,3,3],[1,2,3,2,4,3,4,4,5]]", 9],
	])("each choice settles %s", async (_, text, ...links) => {
		const { choices } = await expectFailure(
			() => api.readNetwork(text),
			"ambiguous-input",
		);
		for (const [at, count] of links.entries()) {
			const network = await api.readNetwork(text, choices[at].options);
			expect((await network.summary()).links).toBe(count);
		}
	});

	test("reading reports its progress", async () => {
		const shares = [];
		await api.readNetwork(
			table("", () => two(person), 60_000),
			{ onProgress: ({ done, total }) => shares.push(done / total) },
		);
		expect(shares.length).toBeGreaterThan(3);
		expect(shares.at(-1)).toBe(1);
	});
});

describe("live objects", () => {
	test("d3 nodes may be circular, hold NaN, and go by any key", () => {
		const nodes = ["a", "b", "c", "d"].map((slug, index) => ({
			slug,
			index,
			x: Number.NaN,
			value: Number.NaN,
			neighbors: [],
		}));
		nodes[0].neighbors.push(nodes[1]);
		nodes[1].neighbors.push(nodes[0]);
		const byObject = [
			{ source: nodes[0], target: nodes[1], opacity: Number.NaN },
			{ source: nodes[1], target: nodes[2] },
		];
		const bySlug = [
			{ source: "a", target: "b" },
			{ source: "b", target: "c" },
		];
		for (const links of [byObject, bySlug])
			expect(fromLinks({ nodes, links }).nodes()).toEqual(["a", "b", "c", "d"]);
		expect(fromLinks(byObject).nodes()).toEqual(["a", "b", "c"]);
	});
});

describe("workbooks", () => {
	const cell = (text) =>
		`<table:table-cell><text:p><text:a>${text}</text:a></text:p></table:table-cell>`;
	const day = (date) =>
		`<table:table-cell office:date-value="${date}"><text:p>1/2/24</text:p></table:table-cell>`;
	const row = (cells, repeats = 1) =>
		`<table:table-row table:number-rows-repeated="${repeats}">${cells}</table:table-row>`;
	const links =
		row(cell("From") + cell("To") + cell("Date")) +
		row(cell("a") + cell("b, c") + day("2024-02-01"), 2) +
		row("<table:table-cell/>", 1e6);
	function ods(sheets) {
		const tables = Object.entries(sheets).map(
			([name, rows]) =>
				`<table:table table:name="${name}">${rows}</table:table>`,
		);
		const content = `<office:document><office:spreadsheet>${tables.join("")}</office:spreadsheet></office:document>`;
		return zipSync({
			mimetype: strToU8("application/vnd.oasis.opendocument.spreadsheet"),
			"content.xml": strToU8(content),
		});
	}

	test("the one sheet of links is read, with its real dates", () => {
		const network = readNetwork(
			ods({ About: row(cell("Notes")), Links: links }),
		);
		expect(network.nodes()).toEqual(["a", "b, c"]);
		expect(network.summary()).toMatchObject({
			events: 2,
			time: { first: Date.UTC(2024, 1, 1) / 1000 },
		});
	});

	test("several are a question", () => {
		const bytes = ods({ Spring: links, Autumn: links });
		expect(
			inspect(bytes).error.choices.map((choice) => choice.options),
		).toEqual([{ sheet: "Spring" }, { sheet: "Autumn" }]);
		expect(inspect(bytes, { sheet: 1 }).format).toBe("workbook");
	});

	test("repeats past the size of a sheet are refused", async () => {
		await expectFailure(
			() => readNetwork(ods({ Links: row(cell("a") + cell("b"), 4e9) })),
			"invalid-input",
			/damaged/,
		);
	});
});

test("a cell of separators alone is no example of a list", () => {
	const text = "from\tto\nann\t,\nbob\tcy,dee\ncy\tann\ndee\tbob";
	expect(inspect(text).error?.code).toBe("ambiguous-input");
});

test("where takes a column that is called model", () => {
	const cars = "owner,garage,model\nann,north,Ka\nbob,south,Up\ncy,north,Uno";
	const options = {
		columns: { source: "owner", target: "garage" },
		where: { model: ["Ka", "Uno"] },
	};
	expect(readNetwork(cars, options).summary().links).toBe(2);
});
