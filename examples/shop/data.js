/** Generated products and orders. In a real shop they come from its database. */

const DEPARTMENTS = [
	["Clay teapot", "Tea cup", "Green tea", "Tea strainer", "Honey"],
	["Coffee grinder", "Coffee beans", "Filter papers", "Milk jug", "Mug"],
	["Flower pot", "Tomato seeds", "Watering can", "Garden gloves", "Trowel"],
	["Sketchbook", "Pencils", "Eraser", "Watercolours", "Brush set"],
];
const ORDERS = 2000;
/** An order has this chance of holding the first product of its department, and less for the later ones. */
const FIRST_CHANCE = 0.7;
const STRAY_CHANCE = 0.02;

export const PRODUCTS = DEPARTMENTS.flat().map((title, place) => ({
	id: `sku${100 + place}`,
	title,
}));

export function makeOrders() {
	let state = 1;
	const random = () => {
		state = (state * 48271) % 2147483647;
		return state / 2147483647;
	};
	const lines = [];
	for (let order = 0; order < ORDERS; order++) {
		const department =
			DEPARTMENTS[Math.floor(random() * DEPARTMENTS.length)] ?? [];
		for (const { id, title } of PRODUCTS) {
			const place = department.indexOf(title);
			const chance =
				place < 0 ? STRAY_CHANCE : FIRST_CHANCE / Math.sqrt(place + 1);
			if (random() < chance)
				lines.push({ order: `order${order}`, product: id });
		}
	}
	return lines;
}
