/**
 * Everything that a worker needs to make its own copy of a network: what was read, each change
 * since, and the models that any worker has trained.
 */

import type { Call, Update } from "./messages.js";

/** Changes are folded into a saved network once their text passes this size and this share of it. */
const SHORT_JOURNAL = 2 ** 18;
const JOURNAL_SHARE = 0.25;
const MOST_MODELS = 32;

/** How far one worker's copy has come. */
export interface Copy {
	version: number;
	models: number;
}

function sizeOf({ inputs }: Call): number {
	return inputs.reduce<number>(
		(sum, input) =>
			sum + (typeof input === "number" ? 0 : (input?.length ?? 0)),
		0,
	);
}

export class NetworkRecord {
	readonly id: number;
	forgotten = false;
	#source: Call;
	/** What follows reading a source that was saved from a changed network. */
	#resumption: Call[] = [];
	/** How many changes the source already holds. */
	#base = 0;
	#journal: Call[] = [];
	#journalSize = 0;
	/** By key, oldest first, each with its place among all that were ever trained. */
	readonly #models = new Map<string, { serial: number; text: string }>();
	#trained = 0;

	constructor(id: number, source: Call) {
		this.id = id;
		this.#source = source;
	}

	get current(): Copy {
		return {
			version: this.#base + this.#journal.length,
			models: this.#trained,
		};
	}

	get wantsFolding(): boolean {
		return (
			this.#journalSize >
			Math.max(SHORT_JOURNAL, JOURNAL_SHARE * sizeOf(this.#source))
		);
	}

	noteChange(change: Call): void {
		this.#journal.push(change);
		this.#journalSize += sizeOf(change);
	}

	/** `trainer` is the copy that has it already. */
	noteModel(key: string, text: string, trainer: Copy | undefined): void {
		if (trainer?.models === this.#trained) trainer.models++;
		this.#models.delete(key);
		this.#models.set(key, { serial: this.#trained++, text });
		for (const oldest of this.#models.keys()) {
			if (this.#models.size > MOST_MODELS) this.#models.delete(oldest);
		}
	}

	/** Starts again from the network as it is now. `age` is the core's own record of how far it has changed. */
	fold(saved: Uint8Array, age: string): void {
		this.#base = this.current.version;
		this.#source = { operation: "read", inputs: [saved, "{}"] };
		this.#resumption = [{ operation: "resume", inputs: [age] }];
		this.#journal = [];
		this.#journalSize = 0;
	}

	/** Lets go of all that it holds. */
	forget(): void {
		this.forgotten = true;
		this.#models.clear();
		this.fold(new Uint8Array(), "");
	}

	/** What brings a worker's copy, if it has one, up to date. */
	updateFor(copy: Copy | undefined): Update {
		const usable = copy && copy.version >= this.#base ? copy : undefined;
		const changes = usable
			? this.#journal.slice(usable.version - this.#base)
			: [...this.#resumption, ...this.#journal];
		const models = [...this.#models.values()].filter(
			({ serial }) => serial >= (usable?.models ?? 0),
		);
		return {
			source: usable ? undefined : this.#source,
			calls: [
				...changes,
				...models.map(({ text }) => ({ operation: "adopt", inputs: [text] })),
			],
		};
	}
}
