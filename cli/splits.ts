/** The split of `linkcast evaluate`, and its further files of links. */

import type {
	EvaluateOptions,
	GivenLink,
	Pool,
	PooledNetwork,
	ReadOptions,
	Split,
} from "linkcast";
import type { Flags } from "./flags.js";
import { bytesOf, readLinks, readOptions } from "./reading.js";

const SPLIT_FLAGS = ["split", "fraction", "repeats", "cuts", "at"];

/** A second file of links, read as the same kind of network. */
async function readAlike(
	pool: Pool,
	flags: Flags,
	path: string,
	network: PooledNetwork,
): Promise<PooledNetwork> {
	const { bipartite, directed, types } = await network.summary();
	if (!types)
		return readLinks(pool, flags, path, {
			bipartite,
			directed,
			types: false,
			attributes: [],
		});

	// With two sides a node can be linked to itself, which filtered metrics count as a miss.
	const options: ReadOptions = {
		bipartite: true,
		directed: false,
		goal: false,
		attributes: [],
	};
	// A short file of triples may be too short to tell its own columns.
	const first = await pool.inspect(
		await bytesOf(flags.operands[0] ?? "-"),
		readOptions(flags),
	);
	if (first.columns && !first.header) options.columns = first.columns;
	return readLinks(pool, flags, path, options);
}

async function linksOf(file: PooledNetwork): Promise<GivenLink[]> {
	if (!(await file.summary()).types) return (await file.subgraph()).links;
	return (await file.events()).map(({ source, type, target }) => ({
		source,
		type,
		target,
	}));
}

/** Test events that all come later are a forecast, and any others are missing links. */
async function splitOfTest(
	test: PooledNetwork,
	network: PooledNetwork,
	flags: Flags,
): Promise<Split> {
	flags.refuse(SPLIT_FLAGS, "cannot be used with --test, which is the split");
	const [past, future] = [
		(await network.summary()).time,
		(await test.summary()).time,
	];
	if (past && future && future.first > past.last) {
		flags.refuse(["isolated"], "is not for a test in time");
		await network.add(await test.events(), {
			timeUnit: future.dates ? "second" : undefined,
		});
		return { kind: "time", at: past.last };
	}
	return {
		kind: "given",
		links: await linksOf(test),
		isolated: flags.text("isolated"),
	};
}

export async function splitOf(
	pool: Pool,
	flags: Flags,
	network: PooledNetwork,
): Promise<Split | undefined> {
	const test = flags.text("test");
	if (test !== undefined)
		return splitOfTest(
			await readAlike(pool, flags, test, network),
			network,
			flags,
		);
	if (![...SPLIT_FLAGS, "isolated"].some((name) => flags.has(name)))
		return undefined;
	const isRandom = flags.has("repeats") || flags.has("isolated");
	const isTime =
		flags.has("cuts") ||
		flags.has("at") ||
		(!isRandom && (await network.summary()).timestamps > 1);
	// The core refuses a setting that the kind does not take.
	return {
		kind: flags.text("split") ?? (isTime ? "time" : "random"),
		fraction: flags.number("fraction"),
		repeats: flags.number("repeats"),
		cuts: flags.number("cuts"),
		at: flags.text("at"),
		isolated: flags.text("isolated"),
	} as Split;
}

export async function negativesOf(
	pool: Pool,
	flags: Flags,
	network: PooledNetwork,
): Promise<EvaluateOptions["negatives"]> {
	const given = flags.numberOrText("negatives");
	if (typeof given !== "string" || given === "all" || given === "hard")
		return given;
	return {
		pairs: (await (await readAlike(pool, flags, given, network)).subgraph())
			.links,
	};
}

export async function filteredOf(
	pool: Pool,
	flags: Flags,
	network: PooledNetwork,
): Promise<EvaluateOptions["filtered"]> {
	const path = flags.text("valid");
	if (path === undefined) return flags.switch("filtered");
	flags.refuse(["no-filtered"], "cannot be used with --valid");
	return { known: await linksOf(await readAlike(pool, flags, path, network)) };
}
