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
