import { gzipSync } from "node:zlib";
import { fromLinks, init, memoryUsage, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import { expectFailure } from "../support/apis.js";
import { noise } from "../support/networks.js";

await init();

test("nodes that a file only declares are not made before it is found empty", async () => {
	await expectFailure(() => readNetwork("*Vertices 4999999\n"), "empty-input");
	const matrix =
		"%%MatrixMarket matrix coordinate pattern general\n4999999 4999999 0\n";
	await expectFailure(() => readNetwork(matrix), "empty-input");
	expect(memoryUsage()).toBeLessThan(30e6);
});

test("a packed file of blank lines is called empty", async () => {
	await expectFailure(
		() => readNetwork(gzipSync(Buffer.alloc(20e6, "\n"))),
		"empty-input",
	);
});

test("results kept for later calls make way before memory runs out", () => {
	// Each of these keeps a matrix of 2,000 × 2,000 numbers: over 2 GB together.
	const links = noise({ nodes: 2000, links: 4000 });
	const networks = [fromLinks(links), fromLinks(links)];
	for (let call = 1; call <= 75; call++) {
		networks[call % 2].score([links[0]], {
			method: { id: "simrank", decay: 0.01 + call / 1e6 },
		});
	}
	expect(memoryUsage()).toBeLessThan(1.8e9);
	for (const network of networks) network.dispose();
});
