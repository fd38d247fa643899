/** The workers that share one call. The core's `Crew` explains how. */

import type { Seat } from "./messages.js";

/** What a run gives if it stopped for the other members' shares. */
export const WAITING = Symbol("waiting");

/** What makes a job one run of a shared call. */
export interface Role {
	crew: Crew;
	part: number | undefined;
	/** Help gives way to any other call. */
	isHelp: boolean;
	onSharing?: (parts: number) => void;
}

/** The shares so far, and which workers have which. */
export class Crew {
	static #made = 0;
	readonly id = Crew.#made++;
	readonly size: number;
	readonly #shares: { bytes: Uint8Array; holders: WeakSet<object> }[] = [];

	constructor(size: number) {
		this.size = size;
	}

	add(bytes: Uint8Array, maker: object): void {
		this.#shares.push({ bytes, holders: new WeakSet([maker]) });
	}

	seat(worker: object, part: number | undefined): Seat {
		const lacking = this.#shares.filter(({ holders }) => !holders.has(worker));
		for (const { holders } of lacking) holders.add(worker);
		const shares = lacking.map(({ bytes }) => bytes);
		return { crew: this.id, size: this.size, part, shares };
	}
}
