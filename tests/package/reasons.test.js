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
			text: "Shares 3 neighbours, including <b> and Ann",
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

test("case 32: a path goes along the arrows, or says that it does not", () => {
	const network = readNetwork(lines("a b / c b / c d"), { directed: true });
	const why = network.explain("a", "d", { method: "ease" });
	expect([texts(why), why.paths]).toEqual([
		[
			"Connected by 1 three-step path, through b and c, if the direction of links is ignored",
		],
		[],
	]);
});

test("a note is about the pair that was asked for", () => {
	const network = fromLinks({
		nodes: [{ id: "y" }, { id: "z" }],
		links: [
			["a", "b"],
			["b", "c"],
		],
	});
	const unknown = ({ notes }) =>
		notes
			.filter(({ code }) => code === "unknown-nodes")
			.map(({ message }) => message);
	expect(unknown(network.explain("a", "c"))).toEqual([]);
	expect(unknown(network.predict({ node: "a" }))).toEqual([]);
	expect(unknown(network.predict({ node: "z" }))).toEqual([
		expect.stringContaining('of "z":'),
	]);
});

/** What the rows say, worked out the slow way. Names of the two sides must differ. */
function factsOf(links, { directed }) {
	const ends = (at, node) =>
		new Set(
			links.filter((link) => link[at] === node).map((link) => link[1 - at]),
		);
	const either = (node) => new Set([...ends(0, node), ...ends(1, node)]);
	return {
		either,
		from: directed ? (node) => ends(0, node) : either,
		into: directed ? (node) => ends(1, node) : either,
		times: (node) =>
			new Set(
				links.filter((link) => link.includes(node)).map((link) => link[2]),
			),
		events: (x, y) =>
			links.filter(
				([a, b]) => (a === x && b === y) || (!directed && a === y && b === x),
			).length,
		span: [links[0][2], links.at(-1)[2]],
		nodes: [...new Set(links.flatMap((link) => link.slice(0, 2)))],
	};
}

const common = (a, b) => [...a].filter((item) => b.has(item));
const SECONDS = { minute: 60, hour: 3600, day: 86_400, week: 604_800 };

function expectPath(facts, { source, target }, { nodes, numbers, text }) {
	expect(text.includes("direction of links is ignored")).toBe(
		numbers.ignoresDirection === 1,
	);
	const step = numbers.ignoresDirection ? facts.either : facts.from;
	const path = [source, ...nodes, target];
	expect(path).toHaveLength(numbers.steps + 1);
	for (let at = 1; at < path.length; at++)
		expect(step(path[at - 1])).toContain(path[at]);
	return step;
}

/** For each kind of reason, what must hold. */
const CHECKS = {
	"shared-contacts": ({ either }, { source, target }, { nodes, numbers }) => {
		const shared = common(either(source), either(target));
		expect([shared.length, shared]).toEqual([
			numbers.count,
			expect.arrayContaining(nodes),
		]);
	},
	"reached-through": (
		{ from, into },
		{ source, target },
		{ nodes, numbers },
	) => {
		const shared = common(from(source), into(target));
		expect([shared.length, shared]).toEqual([
			numbers.count,
			expect.arrayContaining(nodes),
		]);
	},
	"also-chosen": ({ from, into }, { source, target }, { nodes, numbers }) => {
		const others = [...into(target)].filter(
			(other) =>
				other !== source && nodes.every((item) => from(other).has(item)),
		);
		expect([others.length, [...from(source)]]).toEqual([
			numbers.count,
			expect.arrayContaining(nodes),
		]);
	},
	paths: (facts, pair, reason) => {
		const step = expectPath(facts, pair, reason);
		const firsts = [...step(pair.source)].filter(
			(node) => node !== pair.target,
		);
		const seconds = firsts.flatMap((first) => [...step(first)]);
		const arriving = seconds.filter(
			(node) => node !== pair.source && step(node).has(pair.target),
		);
		expect(arriving).toHaveLength(reason.numbers.count);
	},
	"shortest-path": expectPath,
	popularity: ({ from, into }, { source, target }, { numbers }) =>
		expect(numbers).toEqual({
			sourceLinks: from(source).size,
			targetLinks: into(target).size,
		}),
	"link-back": ({ from }, { source, target }) =>
		expect(from(target)).toContain(source),
	history: ({ events }, { source, target }, { numbers }) =>
		expect(events(source, target)).toBe(numbers.count),
	"same-moments": ({ times }, { source, target }, { numbers }) =>
		expect(common(times(source), times(target))).toHaveLength(numbers.count),
	"same-periods": (
		{ times, span: [first, last] },
		{ source, target },
		{ numbers },
	) => {
		const period = (time) =>
			Math.min(99, Math.floor(((time - first) / (last - first)) * 100));
		const [own, other] = [source, target].map(
			(node) => new Set([...times(node)].map(period)),
		);
		expect(common(own, other)).toHaveLength(numbers.count);
		expect(numbers.count).toBeGreaterThan((own.size * other.size) / 100);
	},
	"recently-active": (
		{ times, span, nodes: all },
		{ source, target },
		{ nodes, numbers, text },
	) => {
		const idle = (node) => span[1] - Math.max(...times(node));
		const period = SECONDS[text.split(" ").at(-1)];
		expect(
			Math.max(...(nodes.length ? nodes : [source, target]).map(idle)),
		).toBe(numbers.seconds);
		expect(numbers.seconds).toBeLessThanOrEqual(period);
		// What holds for most nodes says nothing.
		expect(
			all.filter((node) => idle(node) <= period).length,
		).toBeLessThanOrEqual(all.length / 2);
	},
	none: (_facts, _pair, { share }) => expect(share).toBe(0),
};

test.each([
	[{}, ["shared-contacts", "paths", "history"]],
	[
		{ directed: true },
		[
			"reached-through",
			"shared-contacts",
			"paths",
			"shortest-path",
			"link-back",
		],
	],
	[{ bipartite: true }, ["also-chosen", "popularity"]],
])("every reason is true of the data, read as %o", (kind, wanted) => {
	const links = communities({ nodes: 150, events: 900 }).flatMap(
		([x, y, step]) => {
			const time = 1.7e9 + 60 * (step >> 1);
			if (kind.bipartite) return [[x, `item ${y}`, time]];
			return step % 2
				? [[x, y, time]]
				: [
						[x, y, time],
						[y, x, time],
					];
		},
	);
	const facts = factsOf(links, kind);
	const network = fromLinks(links, kind);
	const nodes = network.nodes().slice(0, 40);
	const kinds = new Set();
	for (const options of [
		{},
		{ candidates: "all" },
		{ method: "katz", top: 60, nodes: nodes.slice(0, 8) },
		{ method: "pa" },
		{ method: "synchrony" },
	]) {
		for (const pair of network.predictEach({
			nodes,
			top: 3,
			reasons: 9,
			...options,
		})) {
			expect(
				pair.reasons.reduce((sum, reason) => sum + reason.share, 0),
			).toBeLessThan(1 + 1e-9);
			for (const reason of pair.reasons) {
				kinds.add(reason.kind);
				for (const node of reason.nodes) expect(reason.text).toContain(node);
				CHECKS[reason.kind](facts, pair, reason);
			}
		}
	}
	expect([...kinds]).toEqual(expect.arrayContaining(wanted));
	const [{ source, target }] = network.predict();
	expect(network.explain(source, target).commonNeighbours).toHaveLength(
		common(facts.from(source), facts.into(target)).length,
	);
});
