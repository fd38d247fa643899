// Playwright drives only its own build of Firefox, so Puppeteer drives the installed one.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readNetwork } from "linkcast";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { findProgram, serve } from "../../scripts/browser.ts";
import { communities } from "../support/networks.js";
import { named } from "../support/page.js";

const executablePath = findProgram("FIREFOX", [
	"firefox-esr",
	"firefox",
	"/Applications/Firefox.app/Contents/MacOS/firefox",
]);
const TEXT = `from,to,time\n${communities({ nodes: 100, events: 1200 }).join("\n")}`;

/** Firefox's own background requests go to a closed local port. */
const NO_NETWORK = {
	"network.proxy.type": 1,
	"network.proxy.http": "127.0.0.1",
	"network.proxy.http_port": 9,
	"network.proxy.ssl": "127.0.0.1",
	"network.proxy.ssl_port": 9,
	"network.proxy.failover_direct": false,
};

async function drag(page, selector, from, to) {
	const element = await page.waitForSelector(selector);
	await element.evaluate((own) => own.scrollIntoView({ block: "center" }));
	const { x, y, width, height } = await element.boundingBox();
	await page.mouse.move(x + from * width, y + height / 2);
	await page.mouse.down();
	await page.mouse.move(x + to * width, y + height / 2, { steps: 5 });
	await page.mouse.up();
}

test.skipIf(!executablePath && !process.env.CI)(
	"in Firefox: open, predict, reload, drag the cut, compare and replay",
	async () => {
		const folder = mkdtempSync(join(tmpdir(), "linkcast-"));
		const site = await serve("site");
		const browser = await launch({
			browser: "firefox",
			executablePath,
			extraPrefsFirefox: NO_NETWORK,
			defaultViewport: { width: 1280, height: 900 },
		});
		onTestFinished(async () => {
			await Promise.all([browser.close(), site.close()]);
			rmSync(folder, { recursive: true });
		});
		const page = await browser.newPage();
		const faults = [];
		page.on("pageerror", (error) => faults.push(error.message));
		const shows = (text) =>
			expect
				.poll(() => page.evaluate(() => document.body.textContent))
				.toMatch(text);
		const pairs = () =>
			page.$$eval(".ranked tbody a", (links) =>
				links.map((link) => link.textContent),
			);
		const step = (view) => page.locator(`.steps a::-p-text(${view})`).click();
		const network = readNetwork(TEXT);

		await page.goto(`${site.url}#v=1&view=data&methods=["ra"]`);
		writeFileSync(join(folder, "mine.csv"), TEXT);
		await (await page.waitForSelector(".invitation input")).uploadFile(
			join(folder, "mine.csv"),
		);
		const expected = named(
			network.predict({ method: { id: "auto", forecast: false }, top: 20 }),
		);
		await expect.poll(pairs).toEqual(expected);
		await shows("Kept in this browser");
		await page.reload();
		await expect.poll(pairs).toEqual(expected);

		await step("Data");
		await shows("A forecast is tested");
		await drag(page, ".draggable svg", 0.8, 0.55);
		await expect
			.poll(() => page.evaluate(() => location.hash))
			.toMatch(/question=next.*future=0\.[45]/);
		await step("Compare");
		await shows("clearly above chance");
		await drag(page, ".slider input", 0.6, 0.25);
		await expect
			.poll(() => page.evaluate(() => location.hash))
			.not.toMatch(/future=0\.[45]/);

		await step("Predict");
		await page.locator("::-p-aria(Who is next?)").click();
		await shows("went on to");
		await drag(page, ".slider input", 0.05, 0.6);
		await expect
			.poll(() => page.evaluate(() => location.hash))
			.toMatch(/step=\d\d/);
		expect(faults).toEqual([]);
	},
);
