import { expect, test } from "vitest";
import { settled, shows, useSite } from "../support/page.js";

const open = useSite();
const lesson = async (id, more = "") => {
	const page = await open(`#v=1&view=lessons&lesson=${id}${more}`);
	await settled(page);
	return page;
};
/** The number in the pattern's group, once the page has settled. */
async function figure(page, pattern) {
	await settled(page);
	return Number((await page.locator("main").textContent()).match(pattern)[1]);
}

test("neighbours: ties are shown, and a hub counts for less", async () => {
	const page = await lesson("neighbours");
	await shows(page, /tied.*Right now/s);
	const score = async () => {
		await settled(page);
		return Number(
			await page
				.getByRole("row", { name: /Resource allocation/ })
				.locator("td")
				.last()
				.innerText(),
		);
	};
	const before = await score();
	for (const name of "EB")
		await page.getByRole("button", { name, exact: true }).press("Enter");
	expect(await score()).toBeLessThan(before);
});

test("synchrony: Fig. 1, edited", async () => {
	const page = await lesson("synchrony");
	await shows(page, /1–4\s+2\s+0.816/);
	for (const meeting of ["1 meets 3", "3 meets 4"])
		for (const time of [1, 2])
			await page.getByLabel(`${meeting} at time ${time}`).click();
	await shows(page, /2–3\s+2\s+1\s/);
});

test("synchrony: the chart's times are the table's, when nothing happens at the first", async () => {
	const play = JSON.stringify({ events: "122 242 132 342 153", pair: "14" });
	const page = await lesson("synchrony", `&play=${play}`);
	const ticks = page.locator('.plot [aria-label="x-axis tick label"] text');
	await expect
		.poll(async () => (await ticks.allTextContents()).filter(Boolean))
		.toEqual(["1", "2", "3"]);
	const middle = async (locator) => {
		const { x, width } = await locator.boundingBox();
		return x + width / 2;
	};
	const shared = page.locator('.plot [stroke="var(--timing)"] line');
	expect(
		Math.abs(
			(await middle(shared)) -
				(await middle(ticks.getByText("2", { exact: true }))),
		),
	).toBeLessThan(3);
});

test("recommending: paths beat popularity only where there is taste", async () => {
	const page = await lesson("recommending");
	await shows(page, /recall of [\d.]+, ahead of popularity/);
	await page.getByLabel("Choices in the favourite genre").fill("0");
	await shows(
		page,
		/Paths have a recall of [\d.]+, (behind|level with) popularity/,
	);
});

test("who is next: the state is in the link", async () => {
	const page = await lesson("next");
	await shows(page, "Over all the tested messages");
	await page.getByLabel("Nobody answers").check();
	await settled(page);
	await shows(page, "ahead of recency");
	await page.getByRole("button", { name: "Forward" }).click();
	await expect
		.poll(() => decodeURIComponent(page.url()))
		.toMatch('"office":"silent","step":1');
	await settled(page);
	const told = await page.locator(".verdict").innerText();
	await shows(await open(new URL(page.url()).hash), told);
});

test("time: width and decay matter as the text says", async () => {
	const page = await lesson("time");
	const at = async (width) => {
		await page.getByLabel("Layer width").fill(width);
		return figure(page, /blend has an AUC of (\d\.\d+)/);
	};
	await page.getByLabel("α", { exact: true }).fill("1");
	const [narrow, wide, hourly] = [await at("0"), await at("8"), await at("4")];
	expect(hourly).toBeGreaterThan(Math.max(narrow, wide));
	await page.getByRole("switch", { name: "Decay" }).check();
	expect(await at("4")).toBeGreaterThan(hourly);
});

test("judging: size raises AUC and not precision", async () => {
	const page = await lesson("judging");
	const at = async (size) => {
		await page.getByLabel(/Nodes/).fill(size);
		return [
			await figure(page, /AUC(\d\.\d+)/),
			await figure(page, /guesses right([\d.]+)%/),
		];
	};
	const [small, large] = [await at("0"), await at("5")];
	expect([large[0] > small[0], large[1] <= small[1]]).toEqual([true, true]);
});

test("leakage: noise becomes predictable", async () => {
	const page = await lesson("leakage");
	await shows(page, "In a fair test, synchrony has an AUC of 0.500");
	await page.getByRole("switch", { name: "Known activity" }).check();
	await shows(page, "With the leak, synchrony has an AUC of 1.000");
});

test("learning: each stage, and recall without balancing", async () => {
	const page = await lesson("learning");
	for (const [stage, text] of [
		["Select", "best set here"],
		["Balance", "non-links for each"],
		["Train", "loss ends at"],
		["Judge", "never seen"],
	]) {
		await page.getByRole("radio", { name: stage }).check();
		await shows(page, text);
	}
	const balanced = await figure(page, /recall ([\d.]+)%/);
	await page.getByRole("switch", { name: "Balancing" }).uncheck();
	expect(await figure(page, /recall ([\d.]+)%/)).toBeLessThan(balanced / 3);
});

test("a bare lesson has no navigation", async () => {
	const [full, bare] = [
		await lesson("leakage"),
		await lesson("leakage", "&bare=true"),
	];
	expect([
		await full.getByRole("navigation").count(),
		await bare.getByRole("navigation").count(),
	]).toEqual([2, 0]);
});
