import {
	createPool,
	fromLinks,
	init,
	LinkcastError,
	type Prediction,
	type Report,
} from "linkcast";

import { openSuggester } from "linkcast/suggest";

export async function suggested(file: Uint8Array): Promise<string | undefined> {
	return (await openSuggester(file)).suggest(["tea"], { reasons: 1 })[0]
		?.reasons?.[0]?.text;
}

export async function use(): Promise<[Prediction[], Report, Float64Array]> {
	await init();
	using network = fromLinks([
		["ann", "bob", 1],
		{ source: "bob", target: "cy", time: 2 },
	]);
	const top = network.predict({
		method: { id: "lstv", index: "cn", alpha: 0.8, layer: "day" },
		top: 5,
	});
	// @ts-expect-error: ra has no alpha
	network.predict({ method: { id: "ra", alpha: 0.8 } });
	// @ts-expect-error: lstv has no such index
	network.predict({ method: { id: "lstv", index: "katz" } });
	// @ts-expect-error: there is no such method
	network.evaluate({ methods: ["nope"] });
	// @ts-expect-error: only a pool takes a signal
	network.predict({ signal: new AbortController().signal });
	const pooled = await createPool().readNetwork(new Uint8Array(), {
		columns: { source: 0, target: "to" },
	});
	const report = await pooled.evaluate({
		split: { kind: "time", at: new Date() },
		seed: "random",
		signal: AbortSignal.timeout(5),
	});
	return [top, report, network.score([[1, "cy"]])];
}

export const isUnknownNode = (error: unknown): boolean =>
	error instanceof LinkcastError && error.code === "unknown-node";
