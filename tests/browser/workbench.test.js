import { readFileSync } from "node:fs";
import { readNetwork } from "linkcast";
import { expect, test } from "vitest";
import { communities } from "../support/networks.js";
import {
	copiedOutput,
	named,
	pairs,
	printed,
	saved,
	settled,
	shows,
	step,
	upload,
	useSite,
	withOwnFile,
} from "../support/page.js";

const open = useSite();
const TEXT = `from,to,time\n${communities({ nodes: 100, events: 700 }).join("\n")}`;
const network = readNetwork(TEXT);

const withFile = async (link) => withOwnFile(await open(link), TEXT);

test("it opens on a sample's predictions, and a dropped file replaces them with no click", async () => {
	const page = await open();
	await expect.poll(() => pairs(page)).toHaveLength(20);
	await page.locator(".canvas canvas").first().waitFor();
	await page.evaluate((text) => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([text], "dropped.csv"));
		document.body.dispatchEvent(
			new DragEvent("drop", { dataTransfer, bubbles: true }),
		);
	}, TEXT);
	await expect
		.poll(() => pairs(page))
		.toEqual(
			named(
				network.predict({ method: { id: "auto", forecast: false }, top: 20 }),
			),
		);
});

test("Compare shows the package's numbers, sorts them, and exports them and their code", async () => {
	const page = await withFile('#v=1&method=ra&methods=["ra","pa"]');
	await step(page, "Compare");
	const report = network.evaluate({
		methods: ["ra", "pa", "random"],
		split: { kind: "random", repeats: 3 },
	});
	await shows(
		page,
		`Resource allocation wins with an AUC of ${report.results[0].auc.toFixed(3)}`,
	);
	await shows(page, `± ${report.results[1].sd.auc.toFixed(3)}`);
	await page.getByRole("button", { name: "AUC" }).click();
	await expect
		.poll(async () =>
			(await page.locator(".results tbody th").allInnerTexts()).at(-1),
		)
		.toMatch("Resource allocation");
	const [header, first] = (
		await saved(page, "Save the comparison as CSV")
	).split(/\r?\n/);
	expect(header).toMatch(
		/^\ufeffMethod,AUC,"AUC, SD",Average precision,.*"AUC gap, high"$/,
	);
	expect(first).toContain(`Resource allocation,${report.results[0].auc},`);
	expect(await saved(page, "Save ROC curve as SVG")).toMatch(
		/^<svg xmlns(?!.*var\().*Resource allocation/s,
	);

	expect(await copiedOutput(page, "mine.csv", TEXT)).toBe(printed(report));
});

test("Compare's forms, question, leak switch and panels", async () => {
	const page = await withFile('#v=1&method=ra&methods=["ra"]');
	await step(page, "Compare");
	await page.getByLabel("Which links come next?").check();
	await page.getByLabel("Add a method").selectOption("lstv");
	await page.getByRole("button", { name: "Add", exact: true }).click();
	await page.locator("summary", { hasText: "LSTV" }).click();
	await page.getByLabel("layer", { exact: true }).fill("50");
	await page.keyboard.press("Enter");
	const auc = (alpha, more) =>
		network
			.evaluate({
				methods: [{ id: "lstv", layer: 50, alpha }],
				split: { kind: "time" },
				...more,
			})
			.results[0].auc.toFixed(3);
	await shows(page, new RegExp(`LSTV \\(layer 50\\)\\s+${auc(0.5)}`));
	await page.getByLabel("α sweep").check();
	await page.getByLabel("α, synchrony's share").fill("0.83");
	await shows(page, `At α = 0.83 the AUC is ${auc(0.83)}`);
	await page.getByRole("switch", { name: /Known activity/ }).check();
	await shows(page, "That is a leak");
	await shows(page, `the AUC is ${auc(0.83, { knownActivity: true })}`);
	await page.getByLabel("LSDN's stages").check();
	await shows(
		page,
		/LSDN kept.*Correlations.*Class balance.*At the true class ratio/s,
	);
	await page.getByLabel("What auto learned").check();
	await shows(page, /Of what sets links apart: structure \d+%, timing/);
});

test("on noise, no method is said to win", async () => {
	await shows(
		await open('#v=1&view=compare&sample=noise&methods=["ra","pa","lstv"]'),
		"No method clearly beats chance",
	);
	await shows(
		await open('#v=1&view=compare&sample=noise&methods=["ra"]&panel=auto'),
		"no better than chance",
	);
});

test("Predict searches by node and checks against hidden links; Explain shows why", async () => {
	const page = await withFile("#v=1&method=ra");
	await page.getByRole("switch", { name: /Check/ }).check();
	const hidden = new Set(
		network
			.split({ split: { kind: "random" } })
			.hidden.map((pair) => pair.join(" – ")),
	);
	const found = named(
		network.predict({ method: "ra", split: { kind: "random" }, top: 20 }),
	).filter((pair) => hidden.has(pair));
	await shows(
		page,
		`${found.length} of these 20 are among the ${hidden.size} hidden links`,
	);
	await page.getByLabel("For one node").fill("n7");
	await page.keyboard.press("Enter");
	const top = network.predict({ method: "ra", node: "n7", top: 20 });
	await expect.poll(() => pairs(page)).toEqual(named(top));
	expect(
		await saved(page, "Save the network with its predictions as GEXF"),
	).toBe(network.toGexf({ predictions: top }));

	await page.locator(".ranked tbody a").first().press("Enter");
	const why = network.explain("n7", top[0].target, { method: "ra" });
	await shows(page, `a score of ${why.score.toPrecision(3)}`);
	await shows(page, `${why.commonNeighbours.length} common neighbours`);
	await page.getByRole("img", { name: /both active in/ }).waitFor();
	await page.getByText("The formula and its terms").click();
	const denominators = page
		.getByRole("region", { name: "The formula with this pair's numbers" })
		.locator("mfrac > :last-child");
	await expect
		.poll(() => denominators.first().textContent())
		.toBe(
			String(Math.min(...why.commonNeighbours.map(({ degree }) => degree))),
		);

	expect(page.url()).not.toMatch(/n7|mine/);
	await page.goBack();
	await expect.poll(() => pairs(page)).toEqual(named(top));
	await shows(await open(new URL(page.url()).hash), "never goes into a link");
});

test("a bad file leaves the work in place, and can be corrected", async () => {
	const page = await withFile("#v=1&method=cn");
	await upload(
		page,
		"dates.csv",
		Buffer.from("x;y;when\nZoë;b;01/02/2024\nb;c;03/04/2024", "latin1"),
	);
	await shows(
		page,
		/dates.csv could not be read.*under “Encoding”.*mine.csv is still in use/s,
	);
	await page.getByLabel("Encoding").selectOption("windows-1252");
	await shows(page, "How should dates.csv be read?");
	await page.getByLabel("Date order").selectOption("day first");
	await shows(page, "2024-04-03");
	await page.getByLabel("Role of when").selectOption("");
	await page.getByRole("button", { name: "Use these roles" }).click();
	await shows(page, "3 nodes, 2 links.");
	await page.getByRole("switch", { name: "Directed" }).check();
	await shows(page, "2 directed links");
});

test("names stay out of the link when a sample fails to replace a user's file", async () => {
	const page = await withFile("#v=1&method=ra");
	await page.route("**/samples/routes.csv", (route) =>
		route.fulfill({ status: 500 }),
	);
	await step(page, "Data");
	await page.getByRole("button", { name: /US routes/ }).click();
	await shows(page, /did not download.*mine.csv is still in use/s);
	await step(page, "Predict");
	await page.locator(".ranked tbody a").first().click();
	await shows(page, "a score of");
	expect(page.url()).toMatch(
		/#v=1&view=explain&sample=own&method=ra&explainer=ra$/,
	);
	await page.unrouteAll();
	await page.getByRole("button", { name: "Try again" }).click();
	await expect
		.poll(() => page.locator("h1").innerText())
		.toBe("US routes, 2008");
});

test("Back returns to earlier files and options, and a method that no longer suits gives way", async () => {
	const page = await withFile("#v=1&method=lstv");
	await upload(page, "static.csv", "a,b\nb,c");
	await expect.poll(() => pairs(page)).toEqual(["a – c"]);
	await step(page, "Data");
	await page.getByRole("switch", { name: "Directed" }).check();
	await shows(page, "2 directed links");
	await page.goBack();
	await shows(page, "3 nodes, 2 links");
	await page.goBack();
	await page.goBack();
	await expect
		.poll(() => pairs(page))
		.toEqual(named(network.predict({ method: "lstv", top: 20 })));
});

test("typing survives a running job", async () => {
	const page = await open(
		'#v=1&view=compare&repeats=100&methods=["auto","lstv"]',
	);
	await page.locator("summary", { hasText: "LSTV" }).click();
	await page
		.getByLabel("layer", { exact: true })
		.pressSequentially("12345", { delay: 400 });
	expect(await page.getByLabel("layer", { exact: true }).inputValue()).toBe(
		"12345",
	);
});

test("pasting, fetching, generators and the draggable cut", async () => {
	const page = await open("#v=1&view=data&sample=groups&method=pa");
	await page.getByLabel("Nodes", { exact: true }).fill("80");
	await shows(page, "80 nodes");
	const chart = page.getByRole("img", { name: /events from/ });
	await settled(page);
	await chart.scrollIntoViewIfNeeded();
	const { x, y, width } = await chart.boundingBox();
	await page.mouse.move(x + width * 0.8, y + 80);
	await page.mouse.down();
	await page.mouse.move(x + width * 0.53, y + 80, { steps: 4 });
	await page.mouse.up();
	await expect.poll(() => page.url()).toMatch(/question=next.*future=0\.[45]/);

	await page.getByText("Paste links").click();
	await page.getByLabel("One link a line").fill("ann, bob\nbob, cy");
	await page.getByRole("button", { name: "Use these links" }).click();
	await expect.poll(() => pairs(page)).toEqual(["ann – cy"]);
	await step(page, "Data");
	await page.getByText("Fetch from an address").click();
	await page
		.getByLabel("The file's address")
		.fill(new URL("samples/routes.csv", page.url()).href);
	await page.getByRole("button", { name: "Fetch" }).click();
	await shows(
		page,
		`${readNetwork(readFileSync("site/samples/routes.csv")).summary().nodes} nodes`,
	);
});

test("a long job shows progress and can be cancelled, and the network stays", async () => {
	const page = await open('#v=1&view=compare&repeats=100&methods=["auto"]');
	await page
		.getByRole("progressbar", { name: "Testing the methods" })
		.waitFor();
	await shows(page, /Chance\s+0\.\d+/);
	await page.getByRole("button", { name: "Cancel" }).waitFor();
	const [bar, table] = await Promise.all(
		[".working", ".results"].map((part) => page.locator(part).boundingBox()),
	);
	expect(bar.y + bar.height).toBeLessThanOrEqual(table.y);
	await page.getByRole("button", { name: "Cancel" }).click();
	await page.getByRole("button", { name: "Run again" }).waitFor();
	await shows(page, /Chance\s+0\.\d+.*Auto\s+Cancelled/s);
	await step(page, "Explain");
	await shows(page, "a chance of");
});

test("labels stay text on the page and in its exports", async () => {
	const page = await open("#v=1&method=cn");
	await upload(
		page,
		"odd.csv",
		"source,target,time\n<img src=x onerror=alert(1)>,hub,1\n=1+1,hub,2",
	);
	await expect
		.poll(() => pairs(page))
		.toEqual(["<img src=x onerror=alert(1)> – =1+1"]);
	expect(await saved(page, "Save the predictions as CSV")).toContain(",'=1+1,");
	await page.locator(".ranked tbody a").click();
	await page.locator(".plot svg").waitFor();
	expect(await saved(page, "Save When each was active as SVG")).toContain(
		"&lt;img src=x",
	);
	expect(await page.locator("main img").count()).toBe(0);
});

test("without WebGL the neighbourhood is drawn", async () => {
	const page = await open("#v=1&method=ra", {
		before: "HTMLCanvasElement.prototype.getContext = () => null",
	});
	await shows(page, "no WebGL");
	await expect.poll(() => page.locator(".drawing circle").count()).toBe(60);
});

test("a version 1 link keeps its result, and a damaged one says so", async () => {
	const link =
		"#v=1&sample=shifts&generator=%7B%22nodes%22%3A80%7D&seed=7&method=%7B%22id%22%3A%22lstv%22%2C%22alpha%22%3A0.8%7D&top=3";
	const page = await open(link);
	await expect
		.poll(() => pairs(page))
		.toEqual(["n20 – n4", "n29 – n45", "n44 – n60"]);
	await shows(
		await open("#v=1&view=nowhere&methods=[&method=ra"),
		"defaults are used for: view, methods",
	);
	await shows(await open("#v=99"), "newer Linkcast");
});
