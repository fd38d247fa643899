import { random } from "./networks.js";

export const triple = (source, type, target) => ({ source, type, target });
export const tripleKey = ({ source, type, target }) =>
	`${source} ${type} ${target}`;

/** Drugs, genes and diseases. A drug treats most diseases that involve a gene which it targets. */
export function medicine({ drugs = 120, seed = 1 } = {}) {
	const next = random(seed);
	const pick = (kind, count) => `${kind}${Math.floor(next() * count)}`;
	const links = new Map();
	const add = (...parts) => links.set(parts.join(" "), triple(...parts));
	const diseasesOf = new Map();
	for (let at = 0; at < drugs; at++) {
		const diseases = [pick("disease", drugs), pick("disease", drugs)];
		diseasesOf.set(`gene${at}`, diseases);
		for (const disease of diseases) add(`gene${at}`, "involvedIn", disease);
	}
	for (let at = 0; at < drugs; at++) {
		for (const gene of [pick("gene", drugs), pick("gene", drugs)]) {
			add(`drug${at}`, "targets", gene);
			for (const disease of diseasesOf.get(gene))
				if (next() < 0.8) add(`drug${at}`, "treats", disease);
		}
	}
	return [...links.values()];
}

export function randomTriples({
	nodes = 150,
	types = 4,
	links = 2500,
	seed = 1,
} = {}) {
	const next = random(seed);
	const pick = (kind, count) => `${kind}${Math.floor(next() * count)}`;
	const all = Array.from({ length: links }, () =>
		triple(pick("n", nodes), pick("r", types), pick("n", nodes)),
	);
	return all.filter(({ source, target }) => source !== target);
}

/** People rate films of all genres alike, and like only those of their own. */
export function ratings({
	people = 150,
	films = 80,
	each = 20,
	seed = 1,
} = {}) {
	const next = random(seed);
	const rows = new Map();
	for (let person = 0; person < people; person++) {
		for (let count = 0; count < each; count++) {
			const film = Math.floor(next() * films);
			const rating =
				film % 2 === person % 2
					? 4 + Math.round(next())
					: 1 + Math.floor(3 * next());
			rows.set(`${person} ${film}`, {
				user: `u${person}`,
				film: `f${film}`,
				rating,
			});
		}
	}
	return [...rows.values()];
}

const DAY = 86_400;
const NEW_YEAR = Date.UTC(2024, 0, 1) / 1000;

/** Shoppers view items of their own department. Some go into the cart, and most of those are bought later. */
export function clicks({ people = 200, items = 150, seed = 1 } = {}) {
	const next = random(seed);
	const rows = [];
	for (let person = 0; person < people; person++) {
		for (let visit = 0; visit < 12; visit++) {
			const item = 5 * Math.floor((next() * items) / 5) + (person % 5);
			const act = (event, day) =>
				rows.push({
					user: `u${person}`,
					item: `i${item}`,
					event,
					time: Math.round(NEW_YEAR + day * DAY),
				});
			const day = 60 * next();
			act("view", day);
			if (next() < 0.6) continue;
			act("cart", day + 0.01);
			const bought = day + 2 + 8 * next();
			if (next() < 0.8 && bought < 60) act("purchase", bought);
		}
	}
	return rows;
}
