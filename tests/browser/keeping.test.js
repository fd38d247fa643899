// What a user has done outlasts a reload, a slip and the connection.

import { readNetwork } from "linkcast";
import { expect, test } from "vitest";
import { communities } from "../support/networks.js";
import {
	named,
	pairs,
	settled,
	shows,
	step,
	upload,
	useSite,
} from "../support/page.js";

const open = useSite();
const TEXT = `from,to\n${communities({ nodes: 100, events: 700 })
	.map(([a, b]) => [a, b])
	.join("\n")}`;
const heading = (page) => expect.poll(() => page.locator("h1").innerText());

test("the file, its options, its model and the theme outlast a reload, until it is forgotten", async () => {
	const page = await open("#v=1&view=data");
	await upload(page, "mine.csv", TEXT);
	await shows(page, "Kept in this browser");
	await step(page, "Data");
	await page.getByRole("switch", { name: "Directed" }).check();
	await shows(page, "directed links");
	await step(page, "Predict");
	await page.getByRole("button", { name: "Dark theme" }).click();
	const expected = named(
		readNetwork(TEXT, { directed: true }).predict({ top: 20 }),
	).map((pair) => pair.replace("–", "→"));
	await expect.poll(() => pairs(page)).toEqual(expected);

	await page.reload();
	await expect.poll(() => pairs(page)).toEqual(expected);
	expect(await page.locator("html.dark").count()).toBe(1);
	await page.getByRole("link", { name: "Linkcast" }).click();
	await heading(page).toBe("mine.csv");

	await page.goto(page.url().split("#")[0]);
	await shows(page, /mine.csv.*directed links/s);
	await step(page, "Data");
	await shows(page, /mine.csv \d+ KB, \d trained model/);
	await page.getByRole("button", { name: "Forget mine.csv" }).click();
	await expect
		.poll(() => page.locator("main").innerText())
		.not.toMatch("Kept in this browser");
	await page.getByRole("switch", { name: "Skip bad rows" }).check();
	await settled(page);
	await page.reload();
	await shows(page, "not kept in this browser");
	await heading(page).toBe("US flights, 2001");
});

test("what version 1 stored opens with its options, and a newer record is left alone", async () => {
	const page = await open("#v=1&view=lessons");
	await settled(page);
	await page.evaluate(async () => {
		const request = indexedDB.open("linkcast");
		await new Promise((resolve) =>
			request.addEventListener("success", resolve),
		);
		const writing = request.result.transaction("files", "readwrite");
		const files = writing.objectStore("files");
		const bytes = (text) => new TextEncoder().encode(text);
		const about = {
			version: 1,
			id: "old",
			name: "old.csv",
			size: 7,
			options: { directed: true },
			nodesName: "people.csv",
			opened: 1,
			models: [],
		};
		files.put(about, "about:old");
		files.put(
			{
				bytes: bytes("a,b\nb,c"),
				nodes: {
					name: "people.csv",
					bytes: bytes("id,team\na,x\nb,x\nc,y"),
					options: {},
				},
			},
			"content:old",
		);
		files.put({ version: 2, id: "new", name: "new.csv" }, "about:new");
		await new Promise((resolve) =>
			writing.addEventListener("complete", resolve),
		);
	});
	await page.goto(page.url().replace("lessons", "data"));
	await page.reload();
	await page.getByRole("link", { name: "old.csv with people.csv" }).click();
	await shows(page, /3 nodes, 2 directed links.*Colour by/s);
	await step(page, "Data");
	expect(await page.locator(".kept li").count()).toBe(1);
});

test.each([
	[
		"refused",
		"indexedDB.open = () => { throw new DOMException('', 'SecurityError') }",
		"does not let the page keep",
	],
	[
		"full",
		"IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }",
		"storage is full",
	],
])(
	"where storage is %s, the page says so and carries on",
	async (_, before, told) => {
		const page = await open("#v=1&method=cn", { before });
		await upload(page, "mine.csv", "a,b\nb,c");
		await expect.poll(() => pairs(page)).toEqual(["a – c"]);
		await shows(page, told);
		expect(await page.locator("main").innerText()).not.toMatch(
			"Kept in this browser",
		);
	},
);

test("after one visit it works offline, in views that were never opened", async () => {
	const page = await open("#v=1&view=lessons", { serviceWorkers: "allow" });
	await page.waitForFunction(() => navigator.serviceWorker.controller);
	await page.context().setOffline(true);
	await page.goto(
		page
			.url()
			.replace("view=lessons", "view=compare&sample=routes&methods=[%22ra%22]"),
	);
	await page.reload();
	await shows(page, "clearly above chance");
	await page.locator(".plot svg").first().waitFor();
});

test("Dismiss keeps a file that needs correcting, and a good file clears the error", async () => {
	const page = await open("#v=1&view=data&method=cn", {
		viewport: { width: 800, height: 500 },
	});
	await settled(page);
	await page.evaluate(() => scrollTo(0, 2000));
	await upload(
		page,
		"bad.csv",
		"from,to,weight\na,b,1\nb,c,2\nc,d,3\nd,e,oops\ne,f,2\nf,g,1",
	);
	await shows(page, "“Skip bad rows”");
	await expect
		.poll(async () => (await page.getByRole("alert").boundingBox()).y)
		.toBeGreaterThanOrEqual(0);
	await page.getByRole("button", { name: "Dismiss" }).click();
	await page.getByRole("switch", { name: "Skip bad rows" }).check();
	await heading(page).toBe("bad.csv");
	await upload(page, "empty.csv", "");
	await page.getByRole("alert").waitFor();
	await upload(page, "good.csv", "a,b\nb,c");
	await heading(page).toBe("good.csv");
	expect(await page.getByRole("alert").count()).toBe(0);
});
