import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as full from "linkcast";
import * as slim from "linkcast/slim";
import { beforeAll, expect, test } from "vitest";
import { communities } from "../support/networks.js";

const links = communities({ nodes: 120, events: 900, group: 20 });

beforeAll(() =>
	Promise.all([full.init(), slim.init(readFileSync("dist/slim.wasm"))]),
);

test("it has the same names, and a smaller binary", () => {
	expect(Object.keys(slim).sort()).toEqual(Object.keys(full).sort());
	expect(readFileSync("dist/slim.wasm").length).toBeLessThan(
		0.85 * readFileSync("dist/linkcast.wasm").length,
	);
});

test("links and records give what the full build gives", () => {
	const [own, other] = [slim, full].map((build) => {
		const network = build.fromLinks(links);
		network.addNodes(
			network.nodes().map((id, i) => ({ id, team: `t${i % 6}` })),
		);
		return network.predict({ top: 10, reasons: 2 });
	});
	expect(own).toEqual(other);
});

test("it opens what the full build saved, gzipped or not, on a pool too", async () => {
	const network = full.fromLinks(links);
	const { model } = network.fit();
	const expected = network.predict({ model, top: 10 });
	expect(slim.readNetwork(network.save()).predict({ model, top: 10 })).toEqual(
		expected,
	);
	const pool = slim.createPool({ workers: 1 });
	const pooled = await pool.readNetwork(gzipSync(network.save()));
	expect(await pooled.predict({ model, top: 10 })).toEqual(expected);
	pool.dispose();
});

test("a file is refused with what to do instead", () => {
	const advice = /linkcast\/slim reads no files.*fromLinks/;
	expect(() => slim.readNetwork("a,b\nb,c")).toThrow(advice);
	expect(() => slim.readNetwork(new TextEncoder().encode("a,b"))).toThrow(
		advice,
	);
	expect(() => slim.fromLinks(links).addNodes("id,age\nn1,3")).toThrow(advice);
});
