import { spawn } from "node:child_process";
import { once } from "node:events";
import {
	cpSync,
	mkdtempSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import axe from "axe-core";
import { expect, onTestFinished, test } from "vitest";
import { findProgram, serve } from "../../scripts/browser.ts";
import { settled, useSite } from "../support/page.js";

const open = useSite();
const VIEWS = [
	...["data", "predict&check=true", "explain"].map((view) => `view=${view}`),
	...["curves", "alpha", "lsdn", "auto"].map(
		(panel) => `view=compare&repeats=1&panel=${panel}`,
	),
	...[
		"",
		"neighbours",
		"synchrony",
		"time",
		"judging",
		"leakage",
		"learning",
	].map((lesson) => `view=lessons&lesson=${lesson}`),
];

test.each([
	[1280, "light"],
	[390, "dark"],
])(
	"at %i pixels in %s, every view fits and axe finds nothing serious",
	async (width, colorScheme) => {
		const page = await open("", {
			viewport: { width, height: 800 },
			colorScheme,
			before: axe.source,
		});
		for (const view of VIEWS) {
			await page.evaluate((hash) => location.assign(hash), `#v=1&${view}`);
			await settled(page);
			const { violations } = await page.evaluate("axe.run()");
			const serious = violations.filter(
				({ impact }) => impact === "serious" || impact === "critical",
			);
			expect(
				serious.map(({ id, nodes }) => `${view}: ${id} ${nodes[0].html}`),
			).toEqual([]);
			expect([
				view,
				await page.evaluate(() => document.documentElement.scrollWidth),
				await page.getByRole("alert").count(),
			]).toEqual([view, width, 0]);
		}
	},
);

const firefox = findProgram("FIREFOX", [
	"firefox-esr",
	"firefox",
	"/Applications/Firefox.app/Contents/MacOS/firefox",
]);

// Playwright drives only its own build of Firefox, so a copy of the site reports what it shows.
test.skipIf(!firefox && !process.env.CI)(
	"Firefox shows the predictions that Chromium does",
	async () => {
		const folder = mkdtempSync(join(tmpdir(), "linkcast-"));
		const listener = createServer((_, response) => response.end()).listen(
			0,
			"127.0.0.1",
		);
		await once(listener, "listening");
		const reporter = `<script>setInterval(() => {
    const list = document.querySelector(".ranked tbody");
    if (list && document.querySelector("canvas, .drawing circle")) new Image().src = "http://127.0.0.1:${listener.address().port}/" + encodeURIComponent(list.textContent);
  }, 200)</script>`;
		cpSync("site", join(folder, "site"), { recursive: true });
		writeFileSync(
			join(folder, "site/index.html"),
			readFileSync("site/index.html", "utf8") + reporter,
		);
		// Firefox's own background requests go to a closed local port.
		const preferences = {
			"network.proxy.type": 1,
			"network.proxy.http": "127.0.0.1",
			"network.proxy.http_port": 9,
			"network.proxy.ssl": "127.0.0.1",
			"network.proxy.ssl_port": 9,
			"network.proxy.failover_direct": false,
		};
		writeFileSync(
			join(folder, "user.js"),
			Object.entries(preferences)
				.map((entry) => `user_pref(${JSON.stringify(entry).slice(1, -1)});`)
				.join("\n"),
		);
		const site = await serve(join(folder, "site"));
		const browser = spawn(
			firefox,
			["--headless", "--no-remote", "--profile", folder, site.url],
			{
				stdio: "ignore",
			},
		);
		const exited = once(browser, "exit");
		onTestFinished(async () => {
			browser.kill();
			listener.close();
			await Promise.all([exited, site.close()]);
			rmSync(folder, { recursive: true, maxRetries: 10 });
		});
		const [request] = await once(listener, "request");
		const page = await open();
		expect(decodeURIComponent(request.url.slice(1))).toBe(
			await page.locator(".ranked tbody").textContent(),
		);
	},
);
