import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { init } from "linkcast";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium, serve } from "../../scripts/browser.ts";

await init();

/**
 * Serves the built site from a sub-path, and gives a function that opens a link to it. A test fails
 * if its page throws, opens a dialog, or asks another origin for anything.
 */
export function useSite() {
	let browser;
	let site;
	const faults = [];
	beforeAll(async () => {
		[browser, site] = await Promise.all([
			launchChromium(),
			serve("site", "/some/course/"),
		]);
	});
	afterEach(async () => {
		await Promise.all(browser.contexts().map((context) => context.close()));
		expect(faults.splice(0)).toEqual([]);
	});
	afterAll(() => Promise.all([browser?.close(), site?.close()]));

	return async (link = "", { before, ...options } = {}) => {
		const page = await browser.newPage({
			viewport: { width: 1280, height: 900 },
			// It would answer the requests that tests reroute.
			serviceWorkers: "block",
			...options,
		});
		page.setDefaultTimeout(60_000);
		page.on("pageerror", (error) => faults.push(error.message));
		page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
		page.on(
			"request",
			(request) =>
				request.url().includes(new URL(site.url).origin) ||
				faults.push(request.url()),
		);
		if (before) await page.addInitScript(before);
		await page.goto(site.url + link);
		return page;
	};
}

/** Waits until no job is running, twice over, as one may start another. */
export async function settled(page) {
	await page.locator("h1").waitFor();
	for (const _ of [1, 2]) {
		await page.waitForTimeout(200);
		await page.waitForFunction(
			() => !document.querySelector('[aria-busy="true"], .working, .waiting'),
		);
	}
}

export const upload = (page, name, content, picker = "Open a file") =>
	page.getByLabel(picker).setInputFiles({
		name,
		mimeType: "text/plain",
		buffer: Buffer.from(content),
	});

export const step = (page, name) =>
	page
		.getByRole("navigation", { name: "Steps" })
		.getByRole("link", { name })
		.click();

export const shows = (page, text) =>
	expect.poll(() => page.locator("main").innerText()).toMatch(text);

export const pairs = (page) => page.locator(".ranked tbody a").allInnerTexts();

export const named = (predictions) =>
	predictions.map(({ source, target }) => `${source} – ${target}`);

export async function saved(page, button, encoding = "utf8") {
	const [download] = await Promise.all([
		page.waitForEvent("download"),
		page.getByRole("button", { name: button }).click(),
	]);
	return readFileSync(await download.path(), encoding);
}

/** What the code for the view prints, when it is run beside a file that holds `text`. */
export async function copiedOutput(page, name, text) {
	await page.getByRole("button", { name: "Copy as code" }).click();
	const code = await page.getByLabel("Code", { exact: true }).inputValue();
	await page.getByRole("button", { name: "Close" }).click();
	const script = code.replace(JSON.stringify(name), '"/dev/stdin"');
	const command = 'printf %s "$1" | "$2" --input-type=module -e "$3"';
	return execFileSync(
		"sh",
		["-c", command, "sh", text, process.execPath, script],
		{ encoding: "utf8" },
	);
}

export const printed = (value) =>
	`${inspect(value, { depth: null, maxArrayLength: null })}\n`;

/** Opens a text as mine.csv, and waits until it is in use. */
export async function withOwnFile(page, text) {
	await upload(page, "mine.csv", text);
	await page.getByRole("heading", { name: "mine.csv", level: 1 }).waitFor();
	return page;
}
