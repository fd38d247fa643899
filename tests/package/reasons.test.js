import { fromLinks, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import { lines } from "../support/apis.js";
import { communities } from "../support/networks.js";

const texts = (explanation) => explanation.reasons.map((reason) => reason.text);

test("an index gives its one reason, with names as they are", () => {
	const network = readNetwork(
		lines("x,Ann / y,Ann / x,<b> / y,<b> / x,Cy / y,Cy / Cy,z"),
	);
	expect(network.explain("x", "y", { method: "ra" }).reasons).toEqual([
		{
			text: "Shares 3 contacts, including <b> and Ann",
			share: 1,
			nodes: ["<b>", "Ann"],
			kind: "shared-contacts",
			numbers: { count: 3 },
		},
	]);
	expect(network.predict({ method: "ra", top: 1 })[0]).not.toHaveProperty(
		"reasons",
	);
});

test("a recommendation names what was chosen together", () => {
	const network = readNetwork(
		lines(
			"user,film / a,Dune / a,Solaris / b,Dune / b,Solaris / b,Alien / c,Dune / c,Solaris / c,Alien",
		),
	);
	const [best] = network.predict({ node: "a", reasons: 2 });
	expect(texts(best)).toEqual([
		"People who chose Dune and Solaris also chose this",
	]);
});

test("a distant pair is shown its paths", () => {
	const why = readNetwork(lines("a b / b c / c d / d e / a f / f c")).explain(
		"a",
		"e",
		{ method: "katz" },
	);
	expect(why.paths).toEqual([
		["a", "b", "c", "d", "e"],
		["a", "f", "c", "d", "e"],
	]);
	expect(texts(why)).toEqual(["Connected in 4 steps, through b, c and d"]);
});

test("every reason of a forecast is true of the data", () => {
	const links = communities({ nodes: 150, events: 1200 }).map(
		([x, y, step]) => [x, y, 1.7e9 + 60 * (step >> 1)],
	);
	const own = (node) => links.filter((link) => link.includes(node));
	const contacts = (node) =>
		new Set(own(node).flatMap(([x, y]) => (x === node ? y : x)));
	const times = (node) => new Set(own(node).map((link) => link[2]));
	const common = (a, b) => [...a].filter((item) => b.has(item));
	const network = fromLinks(links);
	const kinds = new Set();
	for (const { source, target, reasons } of network.predictEach({
		top: 2,
		reasons: 9,
	})) {
		expect(reasons.reduce((sum, reason) => sum + reason.share, 0)).toBeLessThan(
			1 + 1e-9,
		);
		for (const { kind, nodes, numbers, text } of reasons) {
			kinds.add(kind);
			for (const node of nodes) expect(text).toContain(node);
			const shared = common(contacts(source), contacts(target));
			if (kind === "shared-contacts")
				expect([shared.length, shared]).toEqual([
					numbers.count,
					expect.arrayContaining(nodes),
				]);
			if (kind === "popularity")
				expect(numbers.targetLinks).toBe(contacts(target).size);
			if (kind === "same-moments")
				expect(numbers.count).toBe(common(times(source), times(target)).length);
			if (kind === "paths")
				expect([
					contacts(source).has(nodes[0]),
					contacts(nodes[0]).has(nodes[1]),
					contacts(nodes[1]).has(target),
				]).toEqual([true, true, true]);
			if (kind === "recently-active") {
				const latest = (nodes.length ? nodes : [source, target]).map((node) =>
					Math.max(...times(node)),
				);
				expect(links.at(-1)[2] - Math.min(...latest)).toBe(numbers.seconds);
			}
		}
	}
	expect([...kinds]).toEqual(
		expect.arrayContaining(["shared-contacts", "paths"]),
	);
	const [{ source, target }] = network.predict();
	expect(network.explain(source, target).commonNeighbours).toHaveLength(
		common(contacts(source), contacts(target)).length,
	);
});
