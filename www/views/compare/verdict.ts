/** Puts into words what won, and whether the difference could be luck. */

import type { Report } from "linkcast";
import { fixed } from "../../format.js";
import { pool } from "../../state/engine.js";
import { nameOf } from "../../state/protocol.js";

/** The report's last result is that of guessing. */
export async function verdict({
	results: all,
	positives,
	overlap,
	chance,
}: Report): Promise<string> {
	const results = all.slice(0, -1);
	const comparison = await pool.compare({
		results,
		positives,
		overlap,
		chance: chance ?? Math.max(0.5, all.at(-1)?.auc ?? 0.5),
	});
	const entrants = results.map((result, at) => ({
		name: nameOf(result.method),
		auc: fixed(result.auc),
		precision: fixed(result.averagePrecision),
		beatsChance: comparison.beatsChance[at],
	}));
	const [first, second] = comparison.order.map((at) => entrants[at]);
	if (!first)
		return "No method gave a result. See the reasons below, and choose others.";
	if (!first.beatsChance) {
		return `No method clearly beats chance: the best AUC, ${first.auc} for ${first.name}, is within noise of guessing.`;
	}
	if (!second)
		return `${first.name} has an AUC of ${first.auc}, clearly above chance.`;
	const against = `an AUC of ${first.auc}, against ${second.auc} for ${second.name}`;
	const sentences = [];
	if (first.auc === second.auc)
		sentences.push(
			`${first.name} and ${second.name} tie, with an AUC of ${first.auc}.`,
		);
	else if (comparison.clearLead)
		sentences.push(
			`${first.name} wins with ${against}. That lead is beyond noise.`,
		);
	else
		sentences.push(
			`It is too close to call: ${first.name} has ${against}, a gap that is within noise.`,
		);
	const sharpest = entrants[comparison.sharpest ?? 0];
	if (sharpest && sharpest.precision !== first.precision)
		sentences.push(`At the top of the list, ${sharpest.name} is more precise.`);
	return sentences.join(" ");
}
