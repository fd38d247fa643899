/** Trained models, which outlast a cancelled worker and, for a user's own file, a reload. */

import type { Fit, ScoreOptions } from "linkcast";
import type { Dataset } from "./dataset.js";
import type { JobControls } from "./engine.js";
import { isOwn } from "./source.js";
import { keepFit, keptFit } from "./storage.js";

const known = new WeakMap<Dataset, Map<string, Fit>>();

export async function fitOf(
	data: Dataset,
	options: ScoreOptions,
	controls: Partial<JobControls>,
): Promise<Fit> {
	const { source, network } = data;
	const fits = known.get(data) ?? new Map<string, Fit>();
	known.set(data, fits);
	const key = JSON.stringify([source.options, options]);
	let fit = fits.get(key);
	if (!fit && isOwn(source)) fit = await keptFit(source.id, key);
	if (!fit) {
		fit = await network.fit({ ...options, ...controls });
		if (fit.model && isOwn(source)) void keepFit(source.id, key, fit);
	}
	fits.set(key, fit);
	return fit;
}

/** The same options, with the trained model in place of a learned method. */
export function withModel<T extends ScoreOptions>(
	options: T,
	{ model }: Fit,
): T {
	return model ? { ...options, method: undefined, model } : options;
}

/** Controls for one stretch of a job's progress. */
export function stretch(
	{ signal, onProgress }: JobControls,
	from: number,
	to: number,
): JobControls {
	return {
		signal,
		onProgress: ({ done, total }) =>
			onProgress({ done: from + ((to - from) * done) / total, total: 1 }),
	};
}
