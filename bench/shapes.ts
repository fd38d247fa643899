/** Generated edge lists for the growth benchmark, as `source target time` text. */

/** Seeded numbers between 0 and 1. */
export function uniform(seed: number): () => number {
	let state = seed;
	return () => {
		state = (state * 48271) % 2147483647;
		return state / 2147483647;
	};
}

function text(rows: number, row: (index: number) => string): Uint8Array {
	const chunk = (start: number): Buffer =>
		Buffer.from(
			Array.from(
				{ length: Math.min(1e5, rows - start) },
				(_, at) => `${row(start + at)}\n`,
			).join(""),
		);
	return Buffer.concat(
		Array.from({ length: Math.ceil(rows / 1e5) }, (_, index) =>
			chunk(index * 1e5),
		),
	);
}

/** Ten events a node. Node i's expected degree falls as 1 / √i, a power law with exponent 3. */
export function heavyTailed(
	nodes: number,
	time: (event: number) => number = (event) => event,
): Uint8Array {
	const next = uniform(1);
	const node = (): number => Math.floor(nodes * next() ** 2);
	return text(10 * nodes, (event) => `${node()} ${node()} ${time(event)}`);
}

export const star = (leaves: number): Uint8Array =>
	text(leaves, (leaf) => `hub ${leaf} ${leaf}`);

/** Ten triples a node in 200 types, with heavy-tailed degrees. Each type links two of ten kinds of node, and a third of the triples close a path of two others. */
export function typedLinks(
	count: number,
): Record<"source" | "type" | "target", string[]> {
	const [types, kinds] = [200, 10];
	const next = uniform(1);
	const node = (kind: number): string =>
		`n${kinds * Math.floor((count / 10 / kinds) * next() ** 2) + (kind % kinds)}`;
	const links = {
		source: [] as string[],
		type: [] as string[],
		target: [] as string[],
	};
	const add = (source: string, type: number, target: string): void => {
		links.source.push(source);
		links.type.push(`r${type}`);
		links.target.push(target);
	};
	while (links.source.length < count) {
		const rule = Math.floor((types / 3) * next() ** 2);
		const [x, y, z] = [node(rule), node(3 * rule + 1), node(7 * rule + 2)];
		add(x, 3 * rule, y);
		add(y, 3 * rule + 1, z);
		add(x, (3 * rule + 2) % types, z);
	}
	return links;
}

/** A million lines over 50,000 products of heavy-tailed popularity. `isHub` marks the lines of one further product. */
export function orderLines(
	orderOf: (line: number) => number,
	isHub: (line: number) => boolean = () => false,
): Uint8Array {
	const next = uniform(1);
	const product = (line: number): string =>
		isHub(line) ? "bag" : `p${Math.floor(50_000 * next() ** 3)}`;
	return Buffer.concat([
		Buffer.from("order,product\n"),
		text(1e6, (line) => `o${orderOf(line)},${product(line)}`),
	]);
}
