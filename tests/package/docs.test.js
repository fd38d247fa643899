// Every JavaScript example in the manual runs, and prints what its `// →` comments say.

import { execFileSync } from "node:child_process";
import {
	existsSync,
	mkdirSync,
	mkdtempSync,
	readdirSync,
	readFileSync,
	rmSync,
	symlinkSync,
	writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { init, listMethods } from "linkcast";
import { afterAll, expect, test } from "vitest";
import { methodsSection } from "../../scripts/docs/methods.ts";
import { communities } from "../support/networks.js";

const PAGES = [
	"README.md",
	...readdirSync("docs")
		.filter((name) => name.endsWith(".md"))
		.map((name) => `docs/${name}`),
];
const blocks = (page, language) =>
	[
		...readFileSync(page, "utf8").matchAll(
			new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"),
		),
	].map((match) => match[1]);

const folder = mkdtempSync(join(tmpdir(), "linkcast-"));
mkdirSync(join(folder, "node_modules"));
symlinkSync(resolve("."), join(folder, "node_modules/linkcast"), "junction");
writeFileSync(
	join(folder, "contacts.csv"),
	`source,target,time\n${communities().join("\n")}`,
);
afterAll(() => rmSync(folder, { recursive: true }));

// A page's examples build on each other, so they run as one program.
test.each(PAGES.filter((page) => blocks(page, "js").length))(
	"the examples of %s",
	(page) => {
		const program = blocks(page, "js").join("\n");
		const printed = execFileSync(
			process.execPath,
			["--input-type=module", "-e", program],
			{
				cwd: folder,
				encoding: "utf8",
			},
		);
		const promised = [...program.matchAll(/\/\/ → (.*)/g)].map(
			(match) => match[1],
		);
		expect(promised.length).toBeGreaterThan(0);
		for (const text of promised)
			expect(printed.replace(/\s+/g, " ")).toContain(text);
	},
);

test("the Rust examples are parts of code that is compiled and tested", () => {
	const squeezed = (code) => code.replace(/\s+/g, "");
	const sources = squeezed(
		["examples/predict.rs", "src/score/indices.rs", "src/features/structure.rs"]
			.map((file) => readFileSync(file, "utf8"))
			.join(""),
	);
	const examples = PAGES.flatMap((page) => blocks(page, "rust"));
	expect(examples.length).toBeGreaterThan(0);
	for (const example of examples) expect(sources).toContain(squeezed(example));
});

test("the methods page is up to date with the catalogue (npm run docs)", async () => {
	await init();
	expect(readFileSync("docs/methods.md", "utf8")).toContain(
		methodsSection([...listMethods(), ...listMethods({ question: "next" })]),
	);
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
	const targets = [
		...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g),
	].map((match) => match[1]);
	expect(
		targets.filter((target) => !existsSync(join(dirname(page), target))),
	).toEqual([]);
});
