/** The workers that share one call. The core's `Crew` explains how. */

import type { Seat } from "./messages.js";

/** What a run gives if it stopped for the other members' parcels. */
export const WAITING = Symbol("waiting");

/** What makes a job one run of a shared call. */
export interface Role {
	crew: Crew;
	part: number;
	/** Help gives way to any other call. */
	isHelp: boolean;
	onSharing?: (parts: number) => void;
}

/** The parcels so far, and which workers have which. */
export class Crew {
	static #made = 0;
	readonly id = Crew.#made++;
	readonly size: number;
	/** Whether the call has its answer, though a helper may still be on its way to the same. */
	isOver = false;
	readonly #parcels: { bytes: Uint8Array; holders: WeakSet<object> }[] = [];

	constructor(size: number) {
		this.size = size;
	}

	add(bytes: Uint8Array, maker: object): void {
		this.#parcels.push({ bytes, holders: new WeakSet([maker]) });
	}

	seat(worker: object, part: number): Seat {
		const lacking = this.#parcels.filter(({ holders }) => !holders.has(worker));
		for (const { holders } of lacking) holders.add(worker);
		const parcels = lacking.map(({ bytes }) => bytes);
		return { crew: this.id, size: this.size, part, parcels };
	}
}
