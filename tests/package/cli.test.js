import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
	mkdtempSync,
	openSync,
	readdirSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fromLinks, inspect, readNetwork, toCsv } from "linkcast";
import { afterAll, expect, test } from "vitest";
import "../support/apis.js";
import { communities, withoutTime } from "../support/networks.js";
import { clicks, medicine, triple } from "../support/typed.js";

const CLI = resolve("dist/cli.js");
const folder = mkdtempSync(join(tmpdir(), "linkcast-"));
afterAll(() => rmSync(folder, { recursive: true }));
const write = (name, text) => writeFileSync(join(folder, name), text);
const read = (name) => readFileSync(join(folder, name), "utf8");
const ROWS = communities({ nodes: 100, events: 900 });
const csv = (rows) =>
	`${["source", "target", "time"].slice(0, rows[0].length)}\n${rows.join("\n")}\n`;
write("links.csv", csv(ROWS));
const network = fromLinks(ROWS);

/** Runs a shell command in which `linkcast` is the command line. */
function shell(command, node = "") {
	const script = `linkcast() { "${process.execPath}" ${node} "${CLI}" "$@"; }; ${command}`;
	return spawnSync("sh", ["-c", script], { cwd: folder, encoding: "utf8" });
}
const json = (command) =>
	JSON.parse(shell(`linkcast ${command} --json`).stdout);
const onTerminal = (command) =>
	shell(
		`linkcast ${command}`,
		"--import 'data:text/javascript,process.stdout.isTTY=true'",
	);

test("--json is what the API returns, and a pipe gets CSV", () => {
	const method = { id: "lstv", index: "cn", alpha: 0.8 };
	const best = network.predict({ method, node: "n7", top: 3 });
	const command =
		"predict links.csv --node n7 --top 3 --method lstv:index=cn,alpha=0.8";
	expect(json(command)).toEqual(best);
	expect(shell(`linkcast ${command}`).stdout).toBe(toCsv(best));
	expect(json("next links.csv --node n7 --reasons 1")).toEqual(
		network.predictNext({ node: "n7", reasons: 1 }),
	);
	expect(json("explain links.csv n1 n2 --method ra")).toEqual(
		network.explain("n1", "n2", { method: "ra" }),
	);
	expect(json("inspect links.csv")).toEqual(inspect(csv(ROWS)));
	expect(
		json("evaluate links.csv --method ra --method cn --repeats 3 --hits 10"),
	).toEqual(
		network.evaluate({
			methods: ["ra", "cn"],
			split: { kind: "random", repeats: 3 },
			hits: [10],
		}),
	);
});

test("a model goes from fit to predict, with the links on standard input", () => {
	write(
		"people.csv",
		`id,team\n${network
			.nodes()
			.map((id) => `${id},t${Math.floor(id.slice(1) / 20)}`)
			.join("\n")}`,
	);
	expect(
		shell("linkcast fit links.csv --nodes people.csv --out model.json").status,
	).toBe(0);
	const described = fromLinks(ROWS);
	described.addNodes(read("people.csv"));
	expect(
		shell(
			"cat links.csv | linkcast predict - --nodes people.csv --model model.json",
		).stdout,
	).toBe(toCsv(described.predict()));
});

test("a test file is a forecast if it comes later, and otherwise missing links", () => {
	const test = (convert) => {
		write("train.csv", csv(convert(ROWS.filter((row) => row[2] <= 700))));
		write("test.csv", csv(convert(ROWS.filter((row) => row[2] > 700))));
		return json("evaluate train.csv --test test.csv --method ra").results;
	};
	expect(test((rows) => rows)).toEqual(
		network.evaluate({ methods: ["ra"], split: { kind: "time", at: 700 } })
			.results,
	);
	const links = withoutTime(ROWS.filter((row) => row[2] > 700));
	expect(test(withoutTime)).toEqual(
		network.evaluate({ methods: ["ra"], split: { kind: "given", links } })
			.results,
	);
});

test("a terminal gets aligned columns, and no control code", () => {
	write("odd.csv", "source,target\n\x1b[2Jann,bob\nbob,日本\n日本,\x9bdee\n");
	const { stdout } = onTerminal("predict odd.csv --method cn --top 2");
	expect(stdout).toBe(
		[
			"source        target     score",
			"\\u001b[2Jann  日本           1",
			"bob           \\u009bdee      1",
			"",
		].join("\n"),
	);
	const others =
		onTerminal("predict odd.csv --json").stdout +
		onTerminal("predict odd.csv --node \x1b").stderr;
	expect(others.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

const ambiguous = readdirSync("tests/inputs").filter(
	(name) => inspect(readFileSync(`tests/inputs/${name}`)).error?.choices,
);
test.each(ambiguous)(
	"the flags that are printed for %s do what its choices do",
	(name) => {
		const path = resolve("tests/inputs", name);
		const { stderr, status } = shell(`linkcast inspect "${path}"`);
		const printed = stderr
			.split("\n")
			.filter((line) => line.startsWith("      --"));
		const { choices } = inspect(readFileSync(path)).error;
		expect([status, printed.length]).toEqual([2, choices.length]);
		for (const [at, flags] of printed.entries())
			expect(json(`inspect "${path}" ${flags}`)).toEqual(
				inspect(readFileSync(path), choices[at].options),
			);
	},
);

test.each([
	["predict none.csv", /Cannot read none.csv/],
	["predict links.csv --node nobody --out kept.txt", /no node "nobody"/],
	["predict links.csv --top many", /--top takes a number/],
	["predict links.csv --tpo 3", /Unknown option '--tpo'/],
	["predict links.csv --method lstv:alhpa=1", /no parameter "alhpa"/],
	["predict links.csv --model links.csv", /not JSON/],
	["predict links.csv --out links.csv", /is an input/],
	["predict links.csv --out nowhere/new.csv", /Cannot write/],
	[
		"evaluate links.csv --test links.csv --repeats 3",
		/cannot be used with --test/,
	],
	["forecast links.csv", /no command/],
])("%s fails with a message, and writes nothing", (command, message) => {
	write("kept.txt", "kept");
	const { status, stdout, stderr } = shell(`linkcast ${command}`);
	expect([status > 0, stdout, read("kept.txt")]).toEqual([true, "", "kept"]);
	expect(stderr).toMatch(message);
	expect(stderr).not.toMatch(/^\s+at /m);
	expect(readNetwork(read("links.csv")).summary().events).toBe(ROWS.length);
});

test("a closed pipe ends it quietly", () => {
	const { stdout, stderr } = shell(
		"linkcast predict links.csv --method ra --each --top 99 --quiet | head -n 1",
	);
	expect([stdout, stderr]).toEqual(["source,target,score\r\n", ""]);
});

test("Ctrl-C stops it, and leaves no file", async () => {
	// The self-loop gets a note, which shows that the work has begun.
	write(
		"slow.csv",
		csv([...communities({ nodes: 2000, events: 20_000 }), ["n1", "n1", 0]]),
	);
	const child = spawn(
		process.execPath,
		[CLI, "evaluate", "slow.csv", "--repeats", "1000", "--out", "stopped.csv"],
		{ cwd: folder },
	);
	await once(child.stderr, "data");
	child.kill("SIGINT");
	expect((await once(child, "exit"))[0]).toBe(130);
	expect(
		readdirSync(folder).filter((name) => name.startsWith("stopped")),
	).toEqual([]);
});

test("the help has examples, and the parameters come from the catalogue", () => {
	expect(shell("linkcast --help").stdout).toContain(
		"linkcast predict contacts.csv",
	);
	expect(shell("linkcast evaluate -h").stdout).toContain("--per-node K");
	expect(shell("linkcast methods lstv").stdout).toMatch(/^alpha,/m);
});

test("triples are evaluated as papers do, and asked about by type and side", () => {
	const links = medicine();
	const part = (remainders) =>
		links.filter((_, at) => remainders.includes(at % 10));
	const [train, valid] = [part([2, 3, 4, 5, 6, 7, 8, 9]), part([1])];
	const hidden = [...part([0]), triple("drug1", "treats", "drug1")];
	for (const [name, rows] of Object.entries({ train, valid, test: hidden }))
		write(
			`${name}.txt`,
			rows.map((row) => Object.values(row).join("\t")).join("\n"),
		);
	const graph = fromLinks(train, { directed: true });
	const expected = graph.evaluate({
		methods: ["rules"],
		split: { kind: "given", links: hidden },
		filtered: { known: valid },
	});
	const command =
		"evaluate train.txt --valid valid.txt --test test.txt --method rules";
	expect(json(command).results).toEqual(expected.results);
	expect(onTerminal(command).stdout).toMatch(/^method +filtered mrr/);
	expect(shell(`linkcast ${command} --by-type`).stdout).toMatch(
		/^rules,treats,/m,
	);
	expect(
		json(
			"predict train.txt --method rules --type treats --node disease7 --side target",
		),
	).toEqual(
		graph.predict({
			method: "rules",
			type: "treats",
			node: "disease7",
			side: "target",
		}),
	);
	expect(
		shell("linkcast fit train.txt --method rules --rules").stdout,
	).toContain("If X targets A and A involvedIn Y, then X treats Y");
});

test("a shop's goal, suggestions and suggester are those of the API", () => {
	write("clicks.csv", toCsv(clicks()));
	const shop = fromLinks(clicks(), { goal: "cart" });
	expect(json("suggest clicks.csv --goal cart --item i5 --reasons 1")).toEqual(
		shop.suggest(["i5"], { reasons: 1 }),
	);
	expect(
		shell(
			"linkcast suggester clicks.csv --goal cart --min-support 2 --out shop.bin",
		).status,
	).toBe(0);
	expect([...readFileSync(join(folder, "shop.bin"))]).toEqual([
		...shop.toSuggester({ minSupport: 2 }),
	]);
	expect(onTerminal("suggester clicks.csv").status).toBe(2);
	expect(onTerminal("suggester clicks.csv --out -").status).toBe(2);
});

test("Parquet is read, and --where takes bounds", () => {
	const facts = (...words) =>
		spawnSync("node", [CLI, "inspect", ...words], { encoding: "utf8" }).stdout;
	expect(facts("tests/inputs/purchases.parquet")).toMatch(
		/nodes\W+7\s+links\W+6.*source side/s,
	);
	const bounds = ["--where", "quantity>=5", "--where", "quantity<40"];
	expect(facts("tests/inputs/quantity.csv", ...bounds)).toMatch(/events\W+2\s/);
});

test("--out spares the file on standard input, takes - for standard output, and outlives standard error", async () => {
	const text = "a,b\nb,c\nc,d\nd,d\n";
	write("piped.csv", text);
	const words = (input, out) => [
		CLI,
		"predict",
		input,
		"--method",
		"cn",
		"--out",
		out,
	];
	const stdio = [openSync(join(folder, "piped.csv")), "pipe", "pipe"];
	expect(
		spawnSync("node", words("-", "piped.csv"), { cwd: folder, stdio }).status,
	).toBe(2);
	expect(read("piped.csv")).toBe(text);

	const { stdout } = spawnSync("node", words("piped.csv", "-"), {
		cwd: folder,
		encoding: "utf8",
	});
	expect(stdout).toContain("a,c,1");
	expect(readdirSync(folder)).not.toContain("-");

	const child = spawn("node", words("piped.csv", "unheard.csv"), {
		cwd: folder,
	});
	child.stderr.destroy();
	expect(await once(child, "exit")).toEqual([0, null]);
	expect(read("unheard.csv")).toBe(stdout);
});
