/** What every consumer does: one prediction directly, and one on a pool. */
export async function predictBothWays({ init, readNetwork, createPool }, wasm) {
	const text = "ann bob\nbob cy";
	await init(wasm);
	const direct = readNetwork(text).predict({ method: "ra" });
	const pool = createPool();
	const pooled = await (await pool.readNetwork(text)).predict({ method: "ra" });
	pool.dispose();
	return JSON.stringify({ direct, pooled });
}
