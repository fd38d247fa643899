// The packed tarball, installed into a small project and used in each way that people build.

import { execFileSync } from "node:child_process";
import {
	cpSync,
	mkdtempSync,
	readdirSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { launchChromium, serve } from "../../scripts/browser.ts";

const TOP = [{ source: "ann", target: "cy", score: 0.5 }];
const EXPECTED = JSON.stringify({ direct: TOP, pooled: TOP, suggested: "pot" });

const project = mkdtempSync(join(tmpdir(), "linkcast-"));
const inProject = (...path) => join(project, ...path);
const run = (program, inputs, cwd = project) =>
	execFileSync(program, inputs, {
		cwd,
		encoding: "utf8",
		stdio: "pipe",
	}).trim();
const tool = (name, ...inputs) =>
	run(resolve("node_modules/.bin", name), inputs);
const html = (script, head = "") =>
	`<!doctype html>${head}<script type="module" src="${script}"></script>`;

let browser;
let tarball;
beforeAll(async () => {
	cpSync("tests/consumers/project", project, { recursive: true });
	writeFileSync(inProject("package.json"), '{ "type": "module" }');
	writeFileSync(inProject("index.html"), html("./main.js"));
	writeFileSync(inProject("worker.html"), html("./with-worker.js"));
	// Packed from a copy without the prepare script, which would rebuild under the other tests.
	const { scripts: _, ...manifest } = JSON.parse(
		readFileSync("package.json", "utf8"),
	);
	for (const name of [
		"dist",
		"README.md",
		"CHANGELOG.md",
		"LICENSE-MIT",
		"LICENSE-APACHE",
	])
		cpSync(name, inProject("source", name), { recursive: true });
	writeFileSync(inProject("source/package.json"), JSON.stringify(manifest));
	tarball = inProject(
		"source",
		run("npm", ["pack", "--silent"], inProject("source")),
	);
	run("npm", ["install", "--offline", tarball]);
	browser = await launchChromium();
});
afterAll(async () => {
	await browser?.close();
	rmSync(project, { recursive: true });
});

/** The first thing that a page logs, or the error that it throws. */
async function printedBy(url) {
	const page = await browser.newPage();
	const printed = new Promise((done) => {
		page.on(
			"console",
			(message) => message.type() === "log" && done(message.text()),
		);
		page.on("pageerror", (error) => done(String(error)));
	});
	await page.goto(url);
	return printed.finally(() => page.close());
}

async function served(folder) {
	const site = await serve(inProject(folder));
	onTestFinished(site.close);
	return site.url;
}

test.each(["main.js", "main.cjs"])("Node runs %s", (file) =>
	expect(run(process.execPath, [file])).toBe(EXPECTED),
);

test("Vite in development, and rendering on the server", async () => {
	const server = await vite.createServer({
		root: project,
		configFile: false,
		logLevel: "silent",
		server: { host: "127.0.0.1", port: 0 },
		ssr: { noExternal: ["linkcast"] },
	});
	onTestFinished(() => server.close());
	const [url] = (await server.listen()).resolvedUrls.local;
	expect([await printedBy(url), await printedBy(`${url}worker.html`)]).toEqual([
		EXPECTED,
		EXPECTED,
	]);
	const globals = Object.keys(globalThis);
	expect((await server.ssrLoadModule("linkcast")).memoryUsage()).toBe(0);
	expect(Object.keys(globalThis)).toEqual(globals);
});

test("a Vite build, also inside the caller's own worker", async () => {
	const input = [inProject("index.html"), inProject("worker.html")];
	await vite.build({
		root: project,
		configFile: false,
		logLevel: "silent",
		build: { outDir: "vite", rolldownOptions: { input } },
	});
	const url = await served("vite");
	expect([await printedBy(url), await printedBy(`${url}worker.html`)]).toEqual([
		EXPECTED,
		EXPECTED,
	]);
});

test("webpack 5, without a warning", async () => {
	const stats = await promisify(webpack)({
		mode: "production",
		context: project,
		entry: "./main.js",
		output: { path: inProject("webpack") },
		performance: false,
	});
	expect([...stats.compilation.errors, ...stats.compilation.warnings]).toEqual(
		[],
	);
	writeFileSync(
		inProject("webpack/index.html"),
		'<!doctype html><script src="main.js"></script>',
	);
	expect(await printedBy(await served("webpack"))).toBe(EXPECTED);
});

test("esbuild, for the browser and for Node", async () => {
	const options = {
		entryPoints: [inProject("main.js")],
		bundle: true,
		logLevel: "silent",
	};
	expect(
		(await esbuild.build({ ...options, outdir: inProject("esbuild") }))
			.warnings,
	).toEqual([]);
	writeFileSync(inProject("esbuild/index.html"), html("main.js"));
	expect(await printedBy(await served("esbuild"))).toBe(EXPECTED);
	await esbuild.build({
		...options,
		platform: "node",
		outfile: inProject("bundled.cjs"),
	});
	expect(run(process.execPath, ["bundled.cjs"])).toBe(EXPECTED);
});

test("a module script from a second origin, under the documented content-security policy", async () => {
	const cdn = await served("node_modules/linkcast/dist");
	const [, documented] = readFileSync("docs/api.md", "utf8").match(
		/^Content-Security-Policy: (.*)$/m,
	);
	const policy = documented
		.replace("script-src", `script-src ${cdn}`)
		.replace("default-src", `default-src ${cdn}`);
	const sources = {
		embedded: "undefined",
		url: `"${cdn}linkcast.wasm"`,
		compiled: `await WebAssembly.compileStreaming(fetch("${cdn}linkcast.wasm")), await WebAssembly.compileStreaming(fetch("${cdn}suggest.wasm"))`,
	};
	const url = await served(".");
	for (const [name, source] of Object.entries(sources)) {
		writeFileSync(
			inProject(`${name}.js`),
			`import * as l from "${cdn}esm/index.js"; import * as s from "${cdn}esm/suggest.js"; import { predictBothWays } from "./use.js"; console.log(await predictBothWays(l, s, ${source}));`,
		);
		writeFileSync(
			inProject(`${name}.html`),
			html(
				`${name}.js`,
				`<meta http-equiv="Content-Security-Policy" content="${policy}">`,
			),
		);
		expect(await printedBy(`${url}${name}.html`)).toBe(EXPECTED);
	}
});

test("init takes bytes in Node, and a failed init can be tried again", () => {
	const program = `import { init, listMethods } from "linkcast"; import { readFileSync } from "node:fs";
    const code = await init(new Uint8Array(4)).catch((error) => error.code);
    await init(readFileSync(new URL(import.meta.resolve("linkcast/linkcast.wasm"))));
    console.log(code, listMethods()[0].id);`;
	expect(run(process.execPath, ["--input-type=module", "-e", program])).toBe(
		"init-failed auto",
	);
});

test("a strict TypeScript project checks, and the public types have no any", () => {
	for (const module of ["nodenext", "preserve"])
		tool(
			"tsc",
			"--strict",
			"--noEmit",
			"--module",
			module,
			"--target",
			"es2022",
			"typed.ts",
		);
	const folder = inProject("node_modules/linkcast/dist/esm");
	const declarations = readdirSync(folder, { recursive: true }).filter((name) =>
		name.endsWith(".d.ts"),
	);
	const code = declarations
		.map((name) =>
			readFileSync(join(folder, name), "utf8").replace(/\/\*.*?\*\//gs, ""),
		)
		.join("");
	expect(code).toMatch("interface Report");
	expect(code).not.toMatch(/\bany\b/);
});

test("publint and attw pass, and nothing else is installed", () => {
	expect(tool("publint", "--strict", tarball)).toMatch("All good");
	expect(
		tool(
			"attw",
			tarball,
			"--exclude-entrypoints",
			"linkcast.wasm",
			"slim.wasm",
			"suggest.wasm",
		),
	).toMatch("No problems found");
	expect(
		readdirSync(inProject("node_modules")).filter(
			(name) => !name.startsWith("."),
		),
	).toEqual(["linkcast"]);
});

test("the command line runs from the tarball", () => {
	writeFileSync(inProject("links.csv"), "ann,bob\nbob,cy\ncy,dee");
	const printed = run("npx", [
		"--offline",
		"linkcast",
		"predict",
		"links.csv",
		"--top",
		"1",
		"--json",
	]);
	expect(JSON.parse(printed)).toEqual(TOP);
});
