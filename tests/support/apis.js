import * as linkcast from "linkcast";
import { afterAll, describe, expect } from "vitest";

await linkcast.init();

/** Runs one suite against the direct API and against a pool. Tests await every call. */
export function describeBoth(name, suite) {
	describe(`${name} (direct)`, () => suite(linkcast));
	describe(`${name} (pooled)`, () => {
		const pool = linkcast.createPool({ workers: 2 });
		afterAll(() => pool.dispose());
		suite(pool);
	});
}

/** "a b / b c" as lines. */
export const lines = (text) => text.replaceAll(" / ", "\n");

export async function expectFailure(action, code, message = /./) {
	const error = await (async () => action())().then(
		() => undefined,
		(thrown) => thrown,
	);
	expect(error).toBeInstanceOf(linkcast.LinkcastError);
	expect(error.message).toMatch(message);
	expect(error.code).toBe(code);
	return error;
}

export function expectClose(values, expected, digits = 6) {
	expect([...values]).toEqual(
		expected.map((value) => expect.closeTo(value, digits - 0.5)),
	);
}
