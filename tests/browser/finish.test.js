import axe from "axe-core";
import { expect, test } from "vitest";
import { settled, useSite } from "../support/page.js";

const open = useSite();
const VIEWS = [
	...["data", "predict&check=true", "explain"].map((view) => `view=${view}`),
	...["predict", "compare", "explain"].map(
		(view) => `view=${view}&question=event&sample=shifts`,
	),
	"sample=films&node=12",
	'sample=school&colour=class&exclude=["p3"]&added=[["p1","p2"]]',
	...["curves", "calibration", "alpha", "lsdn", "auto"].map(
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
		"recommending",
		"next",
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
