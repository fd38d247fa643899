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

const GENRES = ["Space", "Western", "Comedy", "Mystery", "Musical", "Nature"];
const FILMS_PER_GENRE = 25;
const FILMS_PER_USER = 14;

/** Each user has a favourite genre, and chooses from it `strength` times in a hundred. Low numbers are better known. */
export function viewings(
	{ users, strength }: { users: number; strength: number },
	seed: number,
): [user: string, film: string][] {
	const below = randomness(seed);
	const chosen: [string, string][] = [];
	for (let user = 1; user <= users; user++) {
		const films = new Set<string>();
		while (films.size < FILMS_PER_USER) {
			const genre =
				below(100) < strength ? user % GENRES.length : below(GENRES.length);
			films.add(`${GENRES[genre]} ${1 + below(1 + below(FILMS_PER_GENRE))}`);
		}
		for (const film of films) chosen.push([String(user), film]);
	}
	return chosen;
}

const CLASSES = ["Ash", "Birch", "Cedar", "Elm", "Oak", "Pine"];
const CLUBS = ["chess", "choir", "drama", "football", "robots"];
const FRIENDSHIPS_PER_PUPIL = 2.5;

/** Pupils mostly befriend those of their class or, less often, their club. */
export function school(
	{ pupils, strength }: { pupils: number; strength: number },
	seed: number,
): { links: string[][]; nodes: string[][] } {
	const below = randomness(seed);
	const nodes = Array.from({ length: pupils }, (_, pupil) => [
		`p${pupil + 1}`,
		CLASSES[below(CLASSES.length)] ?? "",
		CLUBS[below(CLUBS.length)] ?? "",
	]);
	const pairs = new Map<string, string[]>();
	for (let drawn = 0; drawn < FRIENDSHIPS_PER_PUPIL * pupils; drawn++) {
		const first = nodes[below(pupils)] ?? [];
		const column = below(4) === 0 ? 2 : 1;
		const others =
			below(100) < strength
				? nodes.filter((node) => node[column] === first[column])
				: nodes;
		const pair = [
			first[0] ?? "",
			others[below(others.length)]?.[0] ?? "",
		].sort();
		if (pair[0] !== pair[1]) pairs.set(pair.join(), pair);
	}
	return { links: [...pairs.values()], nodes };
}

const WRITERS = 40;
const TEAM = 8;
const RECENT_MESSAGES = 6;

/** A message answers a recent one `strength` times in a hundred. Else it goes to the team, its head above all. */
export function messages(
	{ events, strength }: { events: number; strength: number },
	seed: number,
): TimedLink[] {
	const below = randomness(seed);
	const sent: [number, number][] = [];
	return links(events, (event) => {
		const [asker, asked] = sent.at(-1 - below(RECENT_MESSAGES)) ?? [0, 1];
		const writer = below(WRITERS);
		const colleague = writer - (writer % TEAM) + below(1 + below(TEAM));
		const pair: [number, number] =
			below(100) < strength ? [asked, asker] : [writer, colleague];
		sent.push(pair);
		return [...pair, event];
	});
}
