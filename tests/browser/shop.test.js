import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, serve } from "../../scripts/browser.ts";

test("the example shop suggests by the basket, and ships no order", async () => {
	const folder = mkdtempSync(join(tmpdir(), "linkcast-"));
	onTestFinished(() => rmSync(folder, { recursive: true }));
	execFileSync(process.execPath, ["examples/shop/build.js", folder]);
	for (const name of readdirSync(folder))
		expect(readFileSync(join(folder, name), "latin1")).not.toMatch(/order\d/);

	const [browser, site] = await Promise.all([launchChromium(), serve(folder)]);
	onTestFinished(() => Promise.all([browser.close(), site.close()]));
	const page = await browser.newPage();
	await page.goto(site.url);
	const first = () => page.locator("#suggestions li").first().innerText();
	await expect.poll(first).toMatch(/Bought in \d+ of \d+ orders/);
	await page.getByLabel("Clay teapot").check();
	await expect
		.poll(first)
		.toMatch(/^Tea cup\nBought with Clay teapot in \d+ of \d+ orders$/);
});
