/** Works out the list that Predict shows. */

import type { Fit, HiddenLink, Prediction, PredictOptions } from "linkcast";
import type { Dataset } from "../../state/dataset.js";
import { type JobControls, pool } from "../../state/engine.js";
import { fitOf, stretch, withModel } from "../../state/fits.js";

export type NamePair = [string, string];

export interface Ranked extends Prediction {
	/** In a check: whether it is a hidden link. */
	found?: boolean;
	/** With supposed links: its score without them. */
	before?: number | undefined;
}

export interface Ranking {
	pairs: Ranked[];
	/** In a check, the hidden links that are not among the pairs. */
	missed?: NamePair[];
	/** Outside a check. */
	fit?: Fit;
}

export const REASONS = 2;
/** Of a job's progress. */
const TRAINING_SHARE = 0.6;

/** Supposed links happen at the network's last moment. */
export function asEvents(
	{ summary: { time } }: Dataset,
	added: NamePair[],
): (string | number)[][] {
	return added.map((pair) => (time ? [...pair, time.last] : pair));
}

const pairOf = (link: HiddenLink): NamePair =>
	Array.isArray(link) ? link : [link.source, link.target];

/** Predicts from what a split leaves, and marks the hidden links. */
export async function check(
	{ network }: Dataset,
	options: PredictOptions,
	controls: JobControls,
): Promise<Ranking> {
	const { split, seed, candidates } = options;
	const pairs = await network.predict({ ...options, ...controls });
	const { hidden, repeated } = await network.split({
		split,
		seed,
		observed: false,
		...controls,
	});
	const wanted = new Map(
		[...hidden, ...(candidates === "all" ? repeated : [])]
			.map(pairOf)
			.map((pair) => [JSON.stringify(pair), pair]),
	);
	const checked = pairs.map((pair) => ({
		...pair,
		found: wanted.delete(JSON.stringify([pair.source, pair.target])),
	}));
	return { pairs: checked, missed: [...wanted.values()] };
}

/** Links in `added` go into a copy of the network. The model stays, so only they move the scores. */
export async function rank(
	data: Dataset,
	options: PredictOptions,
	added: NamePair[],
	controls: JobControls,
): Promise<Ranking> {
	const { method, candidates, seed } = options;
	const fit = await fitOf(
		data,
		{ method, candidates, seed },
		stretch(controls, 0, TRAINING_SHARE),
	);
	const asked = {
		...withModel(options, fit),
		...stretch(controls, TRAINING_SHARE, 1),
	};
	if (added.length === 0)
		return { pairs: await data.network.predict(asked), fit };

	using supposed = await pool.readNetwork(await data.network.save());
	await supposed.add(asEvents(data, added));
	const pairs = await supposed.predict(asked);
	const ends = pairs.map(({ source, target }): NamePair => [source, target]);
	const before = await data.network.score(
		ends,
		withModel({ method, candidates, seed }, fit),
	);
	return {
		pairs: pairs.map((pair, at) => ({ ...pair, before: before[at] })),
		fit,
	};
}
