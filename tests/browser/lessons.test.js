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

test("neighbours: the indices disagree, and a hub counts for less", async () => {
	const page = await lesson("neighbours");
	await shows(page, /\d different favourites/);
	const score = () => figure(page, /Resource allocation.*?D–G (0\.\d{3}|1)/);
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
