/** What a reader changes in a lesson is part of its link. */

import { settings, slide } from "../state/settings.js";

/** A value in the link that `accepts` refuses gives way to `initial`. */
export function played<T extends string | number | boolean>(
	name: string,
	initial: T,
	accepts: (value: T) => boolean = () => true,
): [T, (value: T) => void] {
	const linked = settings.value.play[name] as T;
	const value =
		typeof linked === typeof initial && accepts(linked) ? linked : initial;
	return [
		value,
		(next) => slide({ play: { ...settings.peek().play, [name]: next } }),
	];
}

export const wholeUpTo =
	(most: number) =>
	(value: number): boolean =>
		Number.isInteger(value) && value >= 0 && value <= most;
