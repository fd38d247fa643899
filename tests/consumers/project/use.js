/** What every consumer does: one prediction directly, one on a pool, and one suggestion. */
export async function predictBothWays(
	{ init, readNetwork, createPool },
	{ openSuggester },
	wasm,
	suggestWasm,
) {
	const text = "ann bob\nbob cy";
	await init(wasm);
	const direct = readNetwork(text).predict({ method: "ra" });
	const pool = createPool();
	const pooled = await (await pool.readNetwork(text)).predict({ method: "ra" });
	pool.dispose();
	const file = readNetwork("order,item\n1,tea\n1,pot").toSuggester({
		minSupport: 1,
	});
	const [{ node }] = (await openSuggester(file, { wasm: suggestWasm })).suggest(
		["tea"],
	);
	return JSON.stringify({ direct, pooled, suggested: node });
}
