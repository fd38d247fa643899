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
	useSite,
	withOwnFile,
} from "../support/page.js";

const open = useSite();
const TEXT = `from,to,time\n${communities({ nodes: 100, events: 1500 }).join("\n")}`;
const network = readNetwork(TEXT);
const AUTO = { id: "auto", forecast: false };

async function withFile(link, view, text = TEXT) {
	const page = await withOwnFile(await open(link), text);
	await step(page, view);
	return page;
}

async function enter(page, label, name) {
	await page.getByLabel(label, { exact: true }).fill(name);
	await page.keyboard.press("Enter");
}

test("predictions come with reasons, chances and the hits to expect, and the model can be taken away", async () => {
	const page = await withFile("#v=1", "Predict");
	const top = network.predict({ method: AUTO, top: 20, reasons: 2 });
	const expected = top.reduce((sum, pair) => sum + pair.score, 0);
	await shows(
		page,
		`Expect about ${Number(expected.toPrecision(2))} of these 20`,
	);
	await shows(page, network.fit({ method: AUTO }).assumption);
	await shows(page, top[0].reasons[0].text);
	const model = JSON.parse(await saved(page, "Save what was learned as Model"));
	expect(named(network.predict({ model, top: 20 }))).toEqual(named(top));
});

test("filters and supposed links give what the package gives, and stay out of the link", async () => {
	const page = await withFile("#v=1&method=ra", "Predict");
	const [{ source, target }] = network.predict({ method: "ra", top: 1 });
	await page.getByText("Filters").click();
	await enter(page, "Leave out", source);
	const options = { method: "ra", top: 20, exclude: [source] };
	await expect.poll(() => pairs(page)).toEqual(named(network.predict(options)));
	await page.getByRole("button", { name: `Remove ${source}` }).click();

	await page
		.getByRole("button", {
			name: `What if ${source} and ${target} were linked?`,
		})
		.click();
	const supposed = readNetwork(TEXT);
	supposed.add([[source, target, network.summary().time.last]]);
	const after = supposed.predict({ method: "ra", top: 20, reasons: 2 });
	await expect.poll(() => pairs(page)).toEqual(named(after));
	await shows(page, /(up|down) from/);
	expect(await copiedOutput(page, "mine.csv", TEXT)).toBe(printed(after));
	expect(page.url()).not.toMatch(source);
});

test("the next event is replayed from a model that has not seen it", async () => {
	const page = await withFile("#v=1&question=event", "Predict");
	const { cut, results } = network.evaluateNext({
		methods: ["next", "recency"],
		fraction: 0.2,
		models: true,
	});
	const later = network
		.events()
		.filter(({ time }) => time > cut)
		.sort((a, b) => a.time - b.time);
	await page.getByRole("button", { name: "Forward" }).click();
	const { source, target, time } = later[1];
	await shows(page, `At ${time}, ${source} went on to ${target}.`);
	const list = network.predictNext({
		node: source,
		time,
		model: results[0].fit.model,
		top: 5,
	});
	expect(
		await page
			.getByRole("table", { name: "Next expected" })
			.locator("bdi")
			.allInnerTexts(),
	).toEqual(list.map((row) => row.target));
	await page
		.getByLabel("Event", { exact: true })
		.fill(String(later.length - 1));
	await shows(
		page,
		new RegExp(`Recency's MRR so far\\s+${results[1].mrr.toFixed(3)}`),
	);
	await step(page, "Compare");
	await shows(
		page,
		new RegExp(
			`Next\\s+${results[0].mrr.toFixed(3)}.*${results[0].new.mrr.toFixed(3)}`,
		),
	);
	await step(page, "Explain");
	await shows(page, /acts now, \w+ has a chance of/);
});

test("Compare's protocols show the package's figures", async () => {
	const page = await withFile(
		'#v=1&question=next&candidates=all&methods=["auto","ra"]&panel=calibration',
		"Compare",
	);
	await page.getByLabel("Rolling cuts").selectOption("2");
	await page.getByRole("switch", { name: /Per node/ }).check();
	const options = {
		methods: ["auto", "ra", "random"],
		split: { kind: "time", fraction: 0.2, cuts: 2 },
		candidates: "all",
		perNode: { k: 10 },
	};
	const ra = network.evaluate(options).results[1];
	const { low, high } = ra.versusBest.auc;
	const figures = [
		ra.perNode.recall,
		ra.new.auc,
		ra.repeated.auc,
		low,
		high,
	].map((value) => Math.abs(value).toFixed(3));
	await shows(
		page,
		new RegExp(`Resource allocation\\s.*${figures.join(".*")}`),
	);
	await shows(page, "its highest band");
	await page.getByRole("switch", { name: /Hard negatives/ }).check();
	await shows(
		page,
		network
			.evaluate({ ...options, methods: ["ra"], negatives: "hard" })
			.results[0].mrr.toFixed(3),
	);
});

test("tables and the report can be taken away, and names in the report stay text", async () => {
	const odd = TEXT.replace(/n(\d+)/g, "<img src=x onerror=alert($1)>");
	const page = await withFile(
		'#v=1&method=ra&methods=["ra","pa"]',
		"Compare",
		odd,
	);
	await settled(page);
	expect(await saved(page, "Save the comparison as Markdown")).toMatch(
		/^\| Method.*AUC.*\*\*0\.\d{3}\*\* ±/s,
	);
	expect(await saved(page, "Save the comparison as LaTeX")).toContain(
		"\\begin{tabular}",
	);
	await page.setContent(
		await saved(page, "Save the comparison and predictions as Report"),
	);
	await shows(
		page,
		/Resource allocation wins.*<img src=x onerror.*fingerprint/s,
	);
	expect(await page.locator("img, script, link, button").count()).toBe(0);
});

test("a tie is no win, a refused method stays out of the code, and a bad seed is named", async () => {
	const methods = ["ra", { id: "lstv", alpha: 0 }, { id: "katz", beta: 0.9 }];
	const page = await withFile(
		`#v=1&method=ra&methods=${JSON.stringify(methods)}`,
		"Compare",
	);
	await shows(page, /tie, with an AUC of.*no limit with beta/s);
	expect(await copiedOutput(page, "mine.csv", TEXT)).not.toMatch(
		/katz|\[Object\]|more items/,
	);
	await enter(page, "Seed", "-1");
	await shows(page, "The results still use 42");
});

test("the α panel follows the blend that is compared", async () => {
	const method = { id: "lstdv", index: "cn", alpha: 0.3 };
	const page = await withFile(
		`#v=1&method=ra&panel=alpha&methods=${JSON.stringify([method])}`,
		"Compare",
	);
	const { auc } = network.evaluate({
		methods: [method],
		split: { kind: "random" },
	}).results[0];
	await shows(page, `At α = 0.30 the AUC is ${auc.toFixed(3)}`);
});

test.each([
	[{ id: "cn", weighted: true }, /\(fxz\+fyz\).*weight/],
	[{ id: "lstd", index: "aa" }, /ln.?\(1\+sz\)/],
])(
	"Explain gives the weighted formula of %o, and the sum fits a phone",
	async (method, formula) => {
		const page = await open(
			`#v=1&view=explain&explainer=${JSON.stringify(method)}`,
			{ viewport: { width: 390, height: 800 } },
		);
		await page.getByText("The formula and its terms").click();
		const region = (name) => page.getByRole("region", { name, exact: true });
		await expect
			.poll(async () =>
				(await region("The formula").textContent()).replace(/\s/g, ""),
			)
			.toMatch(formula);
		const sum = region("The formula with this pair's numbers");
		await sum.locator("math").waitFor();
		expect(await sum.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(
			0,
		);
	},
);

test("a list that belongs to earlier settings is dimmed", async () => {
	const page = await open("#v=1&method=ra");
	await settled(page);
	expect(await page.locator(".stale .ranked").count()).toBe(0);
	await page.getByLabel("Method", { exact: true }).selectOption("simrank");
	await page.locator(".stale .ranked").waitFor();
	await settled(page);
	expect(await page.locator(".stale .ranked").count()).toBe(0);
});
