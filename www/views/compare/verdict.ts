/** Says what won, and whether the difference could be luck. */

import type { MethodResult } from "linkcast";
import { fixed } from "../../format.js";

/** Student's t at 95%, two-sided, for 1 to 9 degrees of freedom. */
const CRITICAL = [12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26];

/** The standard error of an AUC when non-links far outnumber links (Hanley and McNeil 1982). */
function standardError(auc: number, positives: number): number {
	const bounded = Math.min(
		Math.max(auc, 1 / (positives + 2)),
		1 - 1 / (positives + 2),
	);
	return Math.sqrt(
		((2 * bounded ** 2) / (1 + bounded) - bounded ** 2) / positives,
	);
}

const isApart = (higher: number, lower: number, positives: number): boolean =>
	higher - lower >
	1.96 *
		Math.hypot(
			standardError(higher, positives),
			standardError(lower, positives),
		);

export const beatsChance = (
	auc: number,
	positives: number,
	chance = 0.5,
): boolean => isApart(auc, Math.max(chance, 0.5), positives);

/** Whether `first`'s lead in AUC is beyond noise: by paired runs if there are several. */
function isClearLead(
	first: MethodResult,
	second: MethodResult,
	positives: number,
): boolean {
	const lead = first.auc - second.auc;
	const gaps =
		first.runs?.map(
			(run, at) => run.auc - (second.runs?.[at]?.auc ?? second.auc),
		) ?? [];
	if (isApart(first.auc, second.auc, positives)) return true;
	if (gaps.length < 2) return false;
	const variance =
		gaps.reduce((sum, gap) => sum + (gap - lead) ** 2, 0) / (gaps.length - 1);
	return (
		variance > 0 &&
		lead >
			(CRITICAL[gaps.length - 2] ?? 2.2) * Math.sqrt(variance / gaps.length)
	);
}

export interface Entrant {
	name: string;
	result: MethodResult;
}

export function verdict(
	entrants: Entrant[],
	chance: MethodResult,
	positives: number,
): string {
	const [first, second] = entrants.toSorted(
		(a, b) => b.result.auc - a.result.auc,
	);
	if (!first)
		return "No method gave a result. See the reasons below, and choose others.";
	const auc = fixed(first.result.auc);
	// The best of several tries is held to the stricter, unpaired test.
	if (!beatsChance(first.result.auc, positives, chance.auc)) {
		return `No method clearly beats chance: the best AUC, ${auc} for ${first.name}, is within noise of guessing.`;
	}
	if (!second)
		return `${first.name} has an AUC of ${auc}, clearly above chance.`;
	const lead = `${first.name} wins with an AUC of ${auc}, against ${fixed(second.result.auc)} for ${second.name}.`;
	const sure = isClearLead(first.result, second.result, positives)
		? "That lead is beyond noise."
		: "That lead is within noise.";
	const sharpest = entrants.reduce(
		(best, next) =>
			(next.result.averagePrecision ?? 0) > (best.result.averagePrecision ?? 0)
				? next
				: best,
		first,
	);
	return `${lead} ${sure}${sharpest === first ? "" : ` At the top of the list, ${sharpest.name} is more precise.`}`;
}
