import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { fromLinks, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import {
	describeBoth,
	expectClose,
	expectFailure,
	lines,
} from "../support/apis.js";
import { communities } from "../support/networks.js";
import { codes, linksOf } from "../support/views.js";

const read = (input, options) =>
	readNetwork(typeof input === "string" ? lines(input) : input, options);

describeBoth("kinds of network", (api) => {
	test("directed indices follow two-step paths", async () => {
		const text = lines("a b / b c / a d / c d");
		expectClose(
			await (await api.readNetwork(text, { directed: true })).score(
				[
					["a", "c"],
					["c", "a"],
				],
				{ method: "cn" },
			),
			[1, 0],
		);
		expectClose(
			await (await api.readNetwork(text)).score([["a", "c"]], { method: "cn" }),
			[2],
		);
	});

	test("two sides may share ids", async () => {
		const network = await api.readNetwork(
			lines("user,item / 1,1 / 1,2 / 2,1"),
			{ bipartite: true },
		);
		expect(await network.summary()).toMatchObject({
			nodes: 4,
			links: 3,
			notes: [],
		});
		expect(await network.predict()).toEqual([
			{ source: "2", target: "2", score: expect.closeTo(0.5) },
		]);
		expect(
			await network.predict({ method: "pa", node: 2, side: "target" }),
		).toEqual([{ source: "2", target: "2", score: 1 }]);
		await expectFailure(
			() => network.predict({ method: "cn" }),
			"not-applicable",
			/l3.*auto/,
		);
	});

	test("weights count only when asked for, and must not be negative", async () => {
		const network = await api.readNetwork(
			lines("from,to,weight / a,b,2 / b,a,1 / b,c,4"),
		);
		const score = async (method) =>
			(await network.score([["a", "c"]], { method }))[0];
		const weighted = await Promise.all(
			["cn", "jaccard", "pa", "aa", "ra"].map((id) =>
				score({ id, weighted: true }),
			),
		);
		expectClose(
			[await score("cn"), ...weighted],
			[1, 7, 1, 12, 7 / Math.log(8), 1],
		);
		const signed = await api.readNetwork(
			lines("from,to,weight / a,b,-2 / b,c,4"),
			{ liked: false },
		);
		await expectFailure(
			() => signed.predict({ method: { id: "ra", weighted: true } }),
			"not-applicable",
			/negative/,
		);
	});

	test("a node whose links all weigh 0 is still predicted for", async () => {
		const network = await api.readNetwork(
			lines("source,target,weight / a,b,1 / b,c,0"),
		);
		expect(
			await network.predict({ method: { id: "jaccard", weighted: true } }),
		).toEqual([{ source: "a", target: "c", score: 1 }]);
	});

	test("inspect shows a file that cannot be read", async () => {
		expect(
			await api.inspect(
				lines("Report / when;sender;receiver / 01/02/2024;a;b"),
			),
		).toMatchObject({
			format: "table",
			delimiter: ";",
			rows: [["01/02/2024", "a", "b"]],
			columns: { source: 1, target: 2, time: 0 },
			notes: [{ code: "title-rows" }],
			error: { code: "ambiguous-input" },
		});
	});
});

describe("times", () => {
	const events = communities({ nodes: 40, events: 300 }).map(([x, y, step]) => [
		x,
		y,
		1700000000 + step * 20011,
	]);
	const spelled = (spell) =>
		events.map(([x, y, time]) => `${x},${y},${spell(time)}`).join("\n");
	const iso = (time) => new Date(time * 1000).toISOString();
	const scores = (text) =>
		[undefined, "day", "week", "month"].map((layer) =>
			read(text).predict({ method: { id: "lstdv", layer }, top: 5 }),
		);

	test.each([
		["milliseconds", (time) => time * 1000],
		["ISO text", iso],
		["ISO with an offset", (time) => iso(time + 19800).replace("Z", "+05:30")],
		[
			"American",
			(time) =>
				`"${new Date(time * 1000).toLocaleString("en-US", { timeZone: "UTC" })}"`,
		],
		[
			"German",
			(time) =>
				`"${new Date(time * 1000).toLocaleString("de-DE", { timeZone: "UTC" })}"`,
		],
		["e-mail style", (time) => `"${new Date(time * 1000).toUTCString()}"`],
	])("%s give the scores of epoch seconds", (_, spell) =>
		expect(scores(spelled(spell))).toEqual(scores(spelled(String))),
	);

	test("the machine's time zone changes nothing", () => {
		const program = `import("linkcast").then(async (l) => { await l.init(); console.log(l.readNetwork("a,b,1872-11-30 23:30").summary().time.first); })`;
		for (const TZ of ["Pacific/Auckland", "America/Los_Angeles"]) {
			const printed = execFileSync(process.execPath, ["-e", program], {
				env: { TZ },
				encoding: "utf8",
			});
			expect(Number(printed)).toBe(Date.UTC(1872, 10, 30, 23, 30) / 1000);
		}
		expect(read("a b 1700000000 / b c 1700000001").summary().timestamps).toBe(
			2,
		);
	});

	test("day and month never swap silently", async () => {
		const text = "a,b,01/02/2024 / b,c,03/04/2024";
		await expectFailure(() => read(text), "ambiguous-input", /dateOrder/);
		expect(read(text, { dateOrder: "mdy" }).summary().time.first).toBe(
			Date.UTC(2024, 0, 2) / 1000,
		);
		const settledLate = `${"a,b,01/02/2024\n".repeat(6000)}c,d,13/04/2024`;
		expect(read(settledLate).summary().time.first).toBe(
			Date.UTC(2024, 1, 1) / 1000,
		);
	});

	test("a spare column that is not clearly time is pointed at", async () => {
		const network = read("a b 3 / b c 1 / c d 2");
		expect(codes(network)).toContain("no-time");
		await expectFailure(
			() => network.predict({ method: "lstv" }),
			"needs-time",
			/time: 2/,
		);
	});
});

describe("tables as people write them", () => {
	test.each([
		["hashtags", "#rust,#wasm / #wasm,js", "#rust~#wasm #wasm~js"],
		["a header in a comment", "# FromNodeId\tToNodeId / 1\t2", "1~2"],
		[
			"NetworkX attributes",
			"a b {'weight': 3, 'kind': 'x, y'} / b c {}",
			"a~b b~c",
		],
		[
			"pandas' default names and index",
			",0,1 / 0,0,1 / 1,0,2 / 2,1,2",
			"0~1 0~2 1~2",
		],
		["pandas' default names alone", "0,1 / a,b / b,c", "a~b b~c"],
		["a few sorted rows with weights", "1 2 1 / 1 3 2 / 4 2 3", "1~2 1~3 2~4"],
		[
			"a star with kinds of link",
			"b,a,foe / c,a,friend / d,a,friend",
			"a~b a~c a~d",
		],
		[
			"a title above a path",
			"My data / 0 1 0.5 / 1 2 0.8 / 2 3 0.6 / 3 4 0.7",
			"0~1 1~2 2~3 3~4",
		],
		[
			"R's default names",
			'"","V1","V2" / "1","a","b" / "2","b","c"',
			"a~b b~c",
		],
		[
			"R's default names, without a corner",
			'"V1" "V2" / "1" 1 2 / "2" 1 3 / "3" 2 3 / "4" 3 4',
			"1~2 1~3 2~3 3~4",
		],
		["kinds of node as a header", "name,friend / a,b / b,c", "a~b b~c"],
		[
			"a numbered pair before other known names",
			"author1,author2,paper,subject / a,b,p,bio",
			"a~b",
		],
		["a relation between numbers", "1 pp 2 / 2 pp 3", "1~2 2~3"],

		[
			"one name for many last columns",
			"user_id,item_id,list_of_features / 0,1,0.1,0.2 / 1,2,0.3,0.4",
			"0~1 1~2",
		],
		[
			"a first line of counts",
			"4 5 / 1 2 / 1 3 / 2 3 / 2 4 / 3 4",
			"1~2 1~3 2~3 2~4 3~4",
		],
		[
			"pandas' JSON by row",
			'{"0":{"source":"a","target":"b"},"1":{"source":"b","target":"c"}}',
			"a~b b~c",
		],
		["a node named like a time of day", "2024-05-01,11:00,3", "11:00~3"],
		["joined files with byte-order marks", "a,b / \ufeffb,c", "a~b b~c"],
		[
			"R's row names",
			'"from" "to" / "1" "a" "b c" / "2" "b c" "d"',
			"a~b c b c~d",
		],
		["a relation between the ends", "a likes b / b likes c", "a~b b~c"],
		["ids that pandas made floats in one column", "1,2.0 / 2,3.0", "1~2 2~3"],
		["a non-breaking space", "a b,c / a\u00a0b,d", "a b~c a b~d"],
		["joined files", "source,target / a,b / source,target / b,c", "a~b b~c"],
		[
			"nodes called like a header",
			"node1,node2 / node2,node3",
			"node1~node2 node2~node3",
		],
		["time first, without a header", "10 1 2 / 20 2 3 / 30 1 3", "1~2 1~3 2~3"],
		[
			"names with blanks between tabs",
			"New York\tBoston / Boston\tSan Jose",
			"Boston~New York Boston~San Jose",
		],
	])("%s", (_, text, links) => expect(linksOf(read(text))).toBe(links));

	test("row numbers without a header are left out", () => {
		const links = communities({ nodes: 40, events: 200 }).map(([x, y]) => [
			x.slice(1),
			y.slice(1),
		]);
		expect(
			linksOf(read(links.map((link, row) => `${row},${link}`).join("\n"))),
		).toBe(linksOf(fromLinks(links)));
	});

	test("NetworkX's attributes give times and weights", () => {
		const network = read(
			"a,b,{'weight': np.float64(0.5), 'time': 4} / b,c,{'time': 9, 'weight': 2}",
		);
		expect(network.summary().time).toMatchObject({ first: 4, last: 9 });
		expectClose(
			network.score([["a", "c"]], { method: { id: "cn", weighted: true } }),
			[2.5],
		);
	});

	test("a bad row is an error with its line, or skipped and counted on request", async () => {
		const text =
			"from,to,time / a,b,1 /  / # note / b,c,soon / c / c,d,3 / d,e,4 / e,f,5";
		expect(
			(await expectFailure(() => read(text), "invalid-input", /soon/)).line,
		).toBe(5);
		expect(read(text, { skipBadRows: true }).summary()).toMatchObject({
			links: 4,
			notes: expect.arrayContaining([
				{ code: "skipped-rows", message: expect.stringMatching(/2 rows/) },
			]),
		});
	});

	test("bytes in another encoding name the option", async () => {
		const bytes = Buffer.from("a,b\nZoë,b", "latin1");
		expect(
			(await expectFailure(() => read(bytes), "encoding", /encoding option/))
				.line,
		).toBe(2);
		expect(read(bytes, { encoding: "windows-1252" }).nodes()).toContain("Zoë");
		expect(read(Buffer.from("\ufeffZoë\tb", "utf16le")).nodes()).toContain(
			"Zoë",
		);
	});

	test("names that differ only in case are pointed out", () =>
		expect(codes(read("Ann,bob / ann,cy"))).toContain("similar-names"));

	test("declared direction and nodes without links are not lost silently", () => {
		const text =
			'<graphml><graph edgedefault="directed"><node id="a"/><node id="b"/><node id="c"/><edge source="a" target="b"/></graph></graphml>';
		expect([
			read(text).summary().nodes,
			codes(read(text)),
			codes(read(text, { directed: true })),
		]).toEqual([3, ["direction-ignored"], []]);
		expect(
			linksOf(
				read(
					zipSync({
						"__MACOSX/._a.txt": strToU8("x"),
						"a.txt": strToU8("a b"),
					}),
				),
			),
		).toBe("a~b");
	});
});

test.each([
	[
		"a cut gzip",
		gzipSync("a b\n".repeat(5000)).subarray(0, -9),
		"invalid-input",
		/cut short/,
	],
	[
		"a cut zip",
		zipSync({ "a.txt": strToU8("a b") }).subarray(0, -30),
		"invalid-input",
		/cut short/,
	],
	[
		"a zip of two files",
		zipSync({ "a.txt": strToU8("a b"), "b.txt": strToU8("a b") }),
		"ambiguous-input",
		/a.txt, b.txt/,
	],
	[
		"a workbook",
		zipSync({ "[Content_Types].xml": strToU8("<a/>") }),
		"invalid-input",
		/as CSV/,
	],
	["a cut quote", 'a,b / "c,d / e,f', "invalid-input", /Line 2.*quote/],
	["a cut last row", "1 2 0.5 / 2 3 0.25 / 3 4", "invalid-input", /Line 3/],
	["cut JSON", '[["a","b"],["b"', "invalid-input", /cut short/],
	[
		"cut XML",
		'<graphml><graph><edge source="a" target="b"/>',
		"invalid-input",
		/cut short/,
	],
	[
		"cut GML",
		"graph [ edge [ source 1 target 2 ]",
		"invalid-input",
		/cut short/,
	],
	[
		"a cut Matrix Market file",
		"%%MatrixMarket matrix coordinate pattern general / 3 3 2 / 1 2",
		"invalid-input",
		/cut short/,
	],
	[
		"a cut KONECT file",
		"% sym unweighted / % 3 3 3 / 1 2",
		"invalid-input",
		/cut short/,
	],
	[
		"a matrix without labels",
		"0,1,0,1 / 1,0,1,0 / 0,1,0,0 / 1,0,0,0",
		"ambiguous-input",
		/matrix/,
	],
	[
		"a matrix with column labels only",
		"a,b,c / 0,1,0 / 1,0,1 / 0,1,0",
		"ambiguous-input",
		/matrix/,
	],
	[
		"a matrix with numbered columns",
		"0,1,2,3 / 0,1,0,1 / 1,0,1,0 / 0,1,0,0 / 1,0,0,0",
		"ambiguous-input",
		/matrix/,
	],
	[
		"a matrix in JSON",
		"[[0,1,0],[1,0,1],[0,1,0]]",
		"ambiguous-input",
		/matrix/,
	],
	[
		"sources in one row and targets in the next",
		"[[0,0,0,1,1,2,2,3,3],[1,2,3,2,4,3,4,4,5]]",
		"ambiguous-input",
		/Transpose/,
	],
	[
		"an adjacency list",
		"a b c d / b c d / c d / d",
		"ambiguous-input",
		/adjacency list/,
	],
	["printed tuples", "(1, 2) / (2, 3)", "invalid-input", /tuples/],
	["DOT", "graph { / a -- b; / }", "invalid-input", /DOT/],
	["LGL", "# a / b 1 / c 1 / # b / c 1 / # c / d 1", "invalid-input", /LGL/],
	[
		"NetworkX names with blanks",
		"a b {} / Ann Lee b {}",
		"invalid-input",
		/Line 2/,
	],
	[
		"a first row that may be a header",
		"gene,boss / a,b / b,c",
		"ambiguous-input",
		/header/,
	],
	[
		"what may be a relation or a hub",
		"d1 treats x / d2 treats y / d3 treats z",
		"ambiguous-input",
		/columns/,
	],
	[
		"1,500 beside semicolons",
		"from;to;weight / a;b;1,500",
		"ambiguous-input",
		/decimal/,
	],
	["a web page", "<!DOCTYPE html><html><body>", "invalid-input", /web page/],
	["deep nesting", "[".repeat(100000), "limit-exceeded", /64/],
	["an endless line", `a,${"b".repeat(2 ** 21)}`, "limit-exceeded", /longer/],
	["a billion vertices", "*Vertices 1000000000", "limit-exceeded", /nodes/],
	[
		"a gzip that unpacks past the limit",
		Buffer.concat(
			new Array(600).fill(gzipSync(Buffer.alloc(2 ** 20, "a b\n"))),
		),
		"limit-exceeded",
		/512 MiB/,
	],
])("%s is refused", (_, input, code, message) =>
	expectFailure(() => read(input), code, message),
);
