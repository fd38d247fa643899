/** Seeded networks whose truth is known. The links of shared samples depend on every line here. */

export type TimedLink = [source: string, target: string, time: number];

function randomness(seed: number): (limit: number) => number {
	let state = (Math.abs(Math.floor(seed)) % 2147483646) + 1;
	const below = (limit: number): number => {
		state = (state * 48271) % 2147483647;
		return Math.floor((state / 2147483647) * limit);
	};
	for (let step = 0; step < 3; step++) below(1);
	return below;
}

function links(
	events: number,
	make: (event: number) => [number, number, number],
): TimedLink[] {
	const all = Array.from({ length: events }, (_, event) => make(event));
	return all
		.filter(([x, y]) => x !== y)
		.map(([x, y, time]) => [`n${x}`, `n${y}`, time]);
}

export interface Shifts {
	nodes: number;
	events: number;
	/** The percentage of meetings that are within the shift on duty. */
	strength: number;
	/** Whether meetings are spread over each hour's minutes, and people change shift half way. */
	untidy?: boolean;
}

/** Eight shifts take turns by the hour, and people mostly meet others on theirs. */
export function shifts(
	{ nodes, events, strength, untidy }: Shifts,
	seed: number,
): TimedLink[] {
	const below = randomness(seed);
	const size = Math.floor(nodes / 8);
	return links(events, (event) => {
		const hour = Math.floor((event / events) * 48);
		const onDuty = (): number =>
			untidy && hour >= 20
				? (hour % 8) * size + below(size)
				: (hour % 8) + 8 * below(size);
		const pick = below(100) < strength ? onDuty : () => below(nodes);
		return [pick(), pick(), untidy ? hour * 60 + below(60) : hour];
	});
}

/** Groups of twenty, whose members meet at times that mean nothing. */
export function groups(
	{ nodes, events, strength }: Shifts,
	seed: number,
): TimedLink[] {
	const below = randomness(seed);
	return links(events, (event) => {
		const source = below(nodes);
		return [
			source,
			below(100) < strength
				? Math.min(source - (source % 20) + below(20), nodes - 1)
				: below(nodes),
			event,
		];
	});
}

/** Pairs drawn uniformly, each at a time of its own. */
export const noise = (
	nodes: number,
	events: number,
	seed: number,
): TimedLink[] => groups({ nodes, events, strength: 0 }, seed);
