import { readFileSync } from "node:fs";
import { fromLinks, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import { communities } from "../support/networks.js";
import {
	named,
	pairs,
	saved,
	settled,
	shows,
	step,
	upload,
	useSite,
	withOwnFile,
} from "../support/page.js";

const open = useSite();
const LINKS = communities({ nodes: 100, events: 700, group: 20 });
const TEXT = `from,to,time\n${LINKS.join("\n")}`;

test("an ambiguous file is a question, with a preview of each answer", async () => {
	const page = await open("#v=1&method=cn");
	await upload(page, "dates.csv", "x;y;when\na;b;01/02/2024\nb;c;03/04/2024");
	await shows(
		page,
		/from 2024-02-01 to 2024-04-03.*from 2024-01-02 to 2024-03-04/s,
	);
	expect(await page.getByRole("alert").count()).toBe(0);
	expect(await page.locator("main").innerText()).not.toMatch("dateOrder");
	await page.getByRole("button", { name: /month comes first/ }).click();
	await expect.poll(() => pairs(page)).toEqual(["a – c"]);
	await step(page, "Data");
	await shows(page, /Last\s+2024-03-04/);
});

test("arrow keys in one column's menu leave the others alone", async () => {
	const page = await withOwnFile(
		await open("#v=1&method=cn"),
		"from,to,time\na,b,1\nb,c,2",
	);
	await step(page, "Data");
	for (const key of ["ArrowUp", "ArrowUp", "ArrowUp"])
		await page.getByLabel("Role of time").press(key);
	const roles = await page
		.locator(".preview select")
		.evaluateAll((menus) => menus.map((menu) => menu.value));
	expect(roles).toEqual(["source", "target", ""]);
	await page.getByRole("button", { name: "Use these roles" }).click();
	await shows(page, "3 nodes, 2 links.");
});

test("a table of nodes, dropped on its patch, colours the map and is in the saved network", async () => {
	const page = await withOwnFile(await open("#v=1&method=ra"), TEXT);
	const rows = Array.from(
		{ length: 100 },
		(_, at) => `n${at},<b>team ${Math.floor(at / 20)}`,
	);
	const dataTransfer = await page.evaluateHandle(
		(text) => {
			const transfer = new DataTransfer();
			transfer.items.add(new File([text], "people.csv"));
			return transfer;
		},
		`id,team\n${rows.join("\n")}`,
	);
	await page.dispatchEvent("body", "dragover", { dataTransfer });
	await page.dispatchEvent(".takes-nodes", "drop", { dataTransfer });
	await shows(page, "team: a category for 100 nodes");
	await expect
		.poll(() => page.locator(".kept a").allInnerTexts())
		.toEqual(["mine.csv with people.csv"]);
	const reopened = readNetwork(
		await saved(page, "Save the network as Saved network", null),
	);
	expect(reopened.summary().attributes).toEqual([
		{ name: "team", kind: "category", nodes: 100 },
	]);
	const { nodes, values } = reopened.subgraph({ attribute: "team" });
	expect(values[nodes.indexOf("n45")]).toBe("<b>team 2");
	await page.getByRole("link", { name: "Colour the map by team" }).click();
	await shows(page, "<b>team 4");
	expect(page.url()).not.toMatch("team");
});

test("two sides are called by their names", async () => {
	const page = await open("#v=1&sample=films&method=l3&node=12");
	await shows(
		page,
		/160 users, \d+ films.*Films for user 12.*People who chose/s,
	);
	await page.getByLabel("Recommend").selectOption("users for a film");
	await page.getByLabel("For one film").fill("space 3");
	await page.keyboard.press("Enter");
	await shows(page, "Users for film Space 3");
});

test("the time cut is told as the package makes it", async () => {
	const coarse = LINKS.map(([a, b, time]) => [a, b, Math.floor(time / 100)]);
	const page = await open("#v=1&method=ra");
	await upload(page, "coarse.csv", `from,to,time\n${coarse.join("\n")}`);
	await page.getByRole("heading", { name: "coarse.csv", level: 1 }).waitFor();
	await step(page, "Data");
	const { cut, observed } = fromLinks(coarse).split({
		split: { kind: "time", fraction: 0.2 },
	});
	const hidden = fromLinks(coarse).summary().events - observed.length;
	await shows(page, `tested on the ${hidden} events after ${cut},`);
});

test("node search offers near matches", async () => {
	const page = await open("#v=1&method=ra");
	await upload(page, "names.csv", "from,to\nZoë Smith,Bob\nBob,Cy\nCy,Di");
	await page.getByRole("heading", { name: "names.csv", level: 1 }).waitFor();
	await page.getByLabel("For one node").fill("zoe smyth");
	await page.keyboard.press("Enter");
	await page.getByRole("button", { name: "Zoë Smith", exact: true }).click();
	await settled(page);
	expect(await pairs(page)).toEqual(
		named([
			{ source: "Zoë Smith", target: "Cy" },
			{ source: "Zoë Smith", target: "Di" },
		]),
	);
});

test("a workbook opens as the package reads it", async () => {
	const bytes = readFileSync("tests/inputs/contacts.xlsx");
	const page = await open("#v=1&method=pa");
	await upload(page, "contacts.xlsx", bytes);
	await page
		.getByRole("heading", { name: "contacts.xlsx", level: 1 })
		.waitFor();
	const expected = named(readNetwork(bytes).predict({ method: "pa", top: 20 }));
	expect(expected.length).toBeGreaterThan(0);
	await expect.poll(() => pairs(page)).toEqual(expected);
});

test("a Parquet file opens, and a file with a bad row offers to skip it", async () => {
	const page = await open("#v=1&method=cn");
	await upload(
		page,
		"purchases.parquet",
		readFileSync("tests/inputs/purchases.parquet"),
	);
	await shows(page, "3 users, 4 items, 6 links.");
	await upload(page, "bad.csv", "from,to,time\na,b,1\nb,c,2\nc,d,soon\nc,e,4");
	await page.getByRole("button", { name: /Leave out the rows/ }).click();
	await expect.poll(() => pairs(page)).toContain("a – c");
});
