// Fingers, the keyboard, forced colours and frames.

import { expect, test } from "vitest";
import { settled, shows, upload, useSite } from "../support/page.js";

const open = useSite();
const PHONE = {
	viewport: { width: 390, height: 700 },
	hasTouch: true,
	isMobile: true,
};

/** Moves a finger from the middle of an element, and gives how far the page scrolled. */
async function swipe(page, element, across, down) {
	await element.evaluate((own) => own.scrollIntoView({ block: "center" }));
	const before = await page.evaluate(() => scrollY);
	const { x, y, width, height } = await element.boundingBox();
	const input = await page.context().newCDPSession(page);
	for (let step = 0; step <= 10; step++) {
		const point = {
			x: x + width / 2 + (across * step) / 10,
			y: y + height / 2 + (down * step) / 10,
		};
		await input.send("Input.dispatchTouchEvent", {
			type: step ? "touchMove" : "touchStart",
			touchPoints: [point],
		});
	}
	await input.send("Input.dispatchTouchEvent", {
		type: "touchEnd",
		touchPoints: [],
	});
	await page.waitForTimeout(500);
	return Math.abs((await page.evaluate(() => scrollY)) - before);
}

test("a finger scrolls over the activity chart, and moves the cut only sideways", async () => {
	const page = await open("#v=1&view=data&sample=groups", PHONE);
	await settled(page);
	const chart = page.getByRole("img", { name: /events from/ });
	expect(await swipe(page, chart, 5, 150)).toBeGreaterThan(50);
	expect(page.url()).not.toMatch(/question|future/);
	await swipe(page, chart, -60, 0);
	await expect.poll(() => page.url()).toMatch("future=");
});

test("a finger scrolls over the map", async () => {
	const page = await open("#v=1&method=ra", PHONE);
	await settled(page);
	await page.locator(".canvas canvas").first().waitFor();
	expect(await swipe(page, page.locator(".canvas"), 0, 150)).toBeGreaterThan(
		50,
	);
});

test("a highlighted node on the map can be clicked in its middle", async () => {
	// The label tells where the node is drawn.
	const before = () => {
		const { fillText } = CanvasRenderingContext2D.prototype;
		CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
			if (text === "hub") globalThis.hubLabel = { x, y };
			fillText.call(this, text, x, y);
		};
	};
	const page = await open("#v=1&method=pa&top=1", { before });
	const leaves = Array.from({ length: 24 }, (_, leaf) => `hub,leaf${leaf}`);
	await upload(page, "star.csv", `from,to\n${leaves.join("\n")}\nleaf0,far`);
	await shows(page, "far – hub");
	await settled(page);
	const label = await (
		await page.waitForFunction(() => globalThis.hubLabel)
	).jsonValue();
	// It starts three pixels beyond the largest radius, and four below the middle.
	await page
		.locator(".canvas")
		.click({ position: { x: label.x - 13, y: label.y - 4 } });
	await expect
		.poll(() => page.getByLabel("For one node").inputValue(), {
			timeout: 10_000,
		})
		.toBe("hub");
});

test("the focus goes to the heading of a new view", async () => {
	const page = await open("#v=1&method=ra");
	await page.locator(".ranked tbody a").first().press("Enter");
	await expect
		.poll(() => page.evaluate(() => document.activeElement.tagName))
		.toBe("H1");
});

test("under forced colours, switches and the chosen question can be seen", async () => {
	const page = await open("#v=1&method=ra", { forcedColors: "active" });
	const style = (locator, name) =>
		locator.evaluate((own, key) => getComputedStyle(own)[key], name);
	expect(await style(page.getByRole("switch"), "appearance")).toBe("auto");
	expect(
		await style(page.locator(".segmented label:has(:checked)"), "outlineStyle"),
	).toBe("solid");
});

test("an embedded lesson keeps its state, and its frame fits it", async () => {
	const page = await open("#v=1&view=lessons&lesson=leakage");
	await page.getByRole("switch", { name: "Known activity" }).check();
	await page.getByText("Embed this lesson").click();
	const html = await page.getByLabel("HTML to embed this lesson").inputValue();
	await page.goto(new URL("icon.svg", page.url()).href);
	await page.route("**/course.html", (route) =>
		route.fulfill({ contentType: "text/html", body: `<!doctype html>${html}` }),
	);
	await page.goto(new URL("course.html", page.url()).href);
	const lesson = page.frameLocator("iframe");
	await lesson.getByText("With the leak").waitFor();
	await lesson.getByText("Show the answer").click();
	const spare = () =>
		lesson
			.locator("body")
			.evaluate((body) =>
				Math.abs(innerHeight - body.getBoundingClientRect().height),
			);
	await expect.poll(spare).toBeLessThan(2);
});
