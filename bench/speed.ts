/** `npm run bench -- DATA_FOLDER [--only peers,release,own,pool,live,growth,types,embeddings,baskets,sweep,size]` rewrites the tables of docs/speed.md. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { init, type Method, readNetwork } from "linkcast";
import { dataFile, dataPath, wanted } from "../scripts/data.js";
import {
	type Cell,
	mean,
	publish,
	table,
	time,
} from "../scripts/docs/markdown.js";
import { quit } from "../scripts/shell.js";
import { basketCosts } from "./baskets.js";
import { inChromium, runPeers } from "./hosts.js";
import {
	FILES,
	ownJobs,
	PEERS_SPLIT,
	poolJobs,
	racedJobs,
	type Scale,
	type Timing,
} from "./jobs.js";
import type { Largest } from "./largest.js";
import { churn, type Live, liveJobs } from "./live.js";
import { type Duel, duels } from "./release.js";
import { heavyTailed, star } from "./shapes.js";
import { sweep } from "./sweep.js";
import { embeddingsLine, typedCosts } from "./typed.js";

const PAGE = "docs/speed.md";
type Timings = Record<string, Timing>;

const load = async (file: string): Promise<Uint8Array> => dataFile(file);
const files = (): Record<string, Uint8Array> =>
	Object.fromEntries(
		Object.values(FILES).map((file) => [file, dataFile(file)]),
	);

/** Stops unless two answers differ by at most `tolerance` on average. */
function checkAgreement(
	what: string,
	ours: number[] = [],
	theirs: number[] = [],
	tolerance = 1e-5,
): void {
	const difference = mean(
		ours.map((value, at) => Math.abs(value - (theirs[at] ?? Number.NaN))),
	);
	if (!(difference <= tolerance))
		quit(
			`${what} does not agree with Linkcast: the answers differ by ${difference}.`,
		);
}

const RACES: Record<string, [job: string, tolerance?: number]> = {
	topFacebook: ["Top 100 by `aa`, ego-Facebook"],
	topMathOverflow: ["Top 100 by `aa`, MathOverflow"],
	paperMethods: ["25 methods with exact metrics, EU email"],
	// Each side draws its own balanced rows, so the models are alike and not the same.
	forest: ["Training `forest`", 0.02],
	boost: ["Training `boost`", 0.02],
	recommend: ["Train `auto` and take every user's top 20, LastFM"],
	read: ["Reading EU email"],
};

async function race(): Promise<void> {
	const facebook = readNetwork(dataFile(FILES.facebook));
	const { rows, labels, pairs } = facebook.featureTable({ method: "forest" });
	const checked = pairs.filter((_, row) => row % 100 === 0);
	const peers = await runPeers({
		...Object.fromEntries(
			Object.entries(FILES).map(([name, file]) => [name, dataPath(file)]),
		),
		hidden: readNetwork(dataFile(FILES.email)).split({
			split: PEERS_SPLIT,
			observed: false,
		}).hidden,
		checked: facebook.featureTable({ method: "forest", pairs: checked }).rows,
		rows,
		labels,
	});
	const node = await racedJobs(load, checked);
	const browser = await inChromium<Timings>(
		`jobs.racedJobs(load, ${JSON.stringify(checked)})`,
		files(),
	);
	const lines = Object.entries(RACES).flatMap(([key, [job, tolerance]]) => {
		checkAgreement(
			`${job} in Chromium`,
			node[key]?.answer,
			browser[key]?.answer,
			0,
		);
		const fastestFirst = Object.entries(peers.results[key] ?? {}).sort(
			(a, b) => a[1].ms - b[1].ms,
		);
		return fastestFirst.map(([peer, { ms, answer }], place): Cell[] => {
			checkAgreement(`${job} by ${peer}`, node[key]?.answer, answer, tolerance);
			const ratios = [node, browser]
				.map((host) => `${(ms / (host[key]?.ms ?? Number.NaN)).toFixed(1)}×`)
				.join(" / ");
			return [
				...(place === 0
					? [job, time(node[key]?.ms), time(browser[key]?.ms)]
					: ["", "", ""]),
				peer,
				time(ms),
				ratios,
			];
		});
	});
	const machine = `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}, ${peers.versions.join(", ")}.`;
	publish(
		PAGE,
		"peers",
		`${table(["Job", "Node", "Chromium", "Peer", "Its time", "Speed-up, Node / Chromium"], lines)}\n\n${machine}`,
	);
}

const OWN: Record<string, string> = {
	alpha: "A new α on EU email, exact metrics",
	nodeRa: "One node's top 10 by `ra`, MathOverflow",
	nodeLstv: "One node's top 10 by `lstv`, MathOverflow",
	lsdn: "Train and evaluate `lsdn`, ego-Facebook",
	rivals: "The same with its six rivals",
	autoUsair: "Train `auto` and take the top 100, USAir",
	autoEmail: "The same, EU email",
	autoFacebook: "The same, ego-Facebook",
	autoMathOverflow: "The same, MathOverflow",
};
const SHARED: typeof OWN = {
	repeats: "25 methods × 10 repeats, EU email",
	evaluate: "Train and evaluate `auto` once, ego-Facebook",
	predictEach: "Train `auto` and take every node's top 10, ego-Facebook",
	evaluateNext: "Train and evaluate `next` on 20,000 events, EU email",
};
const CANCELLING: typeof OWN = {
	cancel: "From `abort()` to the rejection",
	recover: "From `abort()` to the next result on that network",
};

function publishTimes(
	section: string,
	jobs: typeof OWN,
	hosts: Timings[],
): void {
	const rows = Object.entries(jobs).map(([key, job]) => [
		job,
		...hosts.map((host) => time(host[key]?.ms)),
	]);
	publish(PAGE, section, table(["Job", "Node", "Chromium"], rows));
}

const versus = (quick: number, slow: number): string =>
	`${time(quick)} against ${time(slow)}: ${(slow / quick).toFixed(1)}×`;

async function workers(): Promise<void> {
	const hosts = [
		await poolJobs(load),
		await inChromium<Timings>("jobs.poolJobs(load)", files()),
	];
	const gain = (host: Timings, key: string): string => {
		const [one, two] = [host[`${key}1`], host[`${key}2`]];
		checkAgreement("A second worker", one?.answer, two?.answer, 0);
		return versus(two?.ms ?? Number.NaN, one?.ms ?? Number.NaN);
	};
	const rows = Object.entries(SHARED).map(([key, job]) => [
		job,
		...hosts.map((host) => gain(host, key)),
	]);
	publish(
		PAGE,
		"pool",
		table(["Two workers against one", "Node", "Chromium"], rows),
	);
	publishTimes("cancel", CANCELLING, hosts);
}

async function release(folder: string): Promise<void> {
	const { auto, others } = await duels(folder);
	const row = ({ job, ms, otherMs }: Duel): Cell[] => [
		job,
		versus(ms, otherMs),
	];
	const logs = auto.map(({ ms, otherMs }) => Math.log(otherMs / ms));
	const overall = ["**Geometric mean**", `${Math.exp(mean(logs)).toFixed(1)}×`];
	const tables = [
		table(
			["Train `auto` and take the top 100", "Against 0.1.0"],
			[...auto.map(row), overall],
		),
		table(["Other jobs", "Against 0.1.0"], others.map(row)),
	];
	publish(PAGE, "release", tables.join("\n\n"));
}

function largestRow(): Cell[] {
	const program = [...process.execArgv, "bench/largest.ts"];
	const { read, predict, megabytes }: Largest = JSON.parse(
		execFileSync(process.execPath, program, { encoding: "utf8" }),
	);
	const name = "20 million events, 2 million nodes, in Node";
	return [
		name,
		"`auto`",
		time(read),
		time(predict),
		"",
		"",
		`${Math.round(megabytes)} MB`,
	];
}

async function growth(): Promise<void> {
	const shapes: [string, () => Uint8Array, Method][] = [
		["100,000 events, 10,000 nodes", () => heavyTailed(1e4), "ra"],
		["1 million events, 100,000 nodes", () => heavyTailed(1e5), "ra"],
		["10 million events, 1 million nodes", () => heavyTailed(1e6), "ra"],
		["10 million events, 1 million nodes", () => heavyTailed(1e6), "pa"],
		["A star with 100,000 leaves", () => star(1e5), "ra"],
		[
			"1 million events at one time stamp",
			() => heavyTailed(1e5, () => 0),
			"lstv",
		],
		["1 million events, each at its own", () => heavyTailed(1e5), "lstv"],
	];
	const rows: Cell[][] = [];
	for (const [name, make, method] of shapes) {
		const scale = await inChromium<Scale>(
			`jobs.scaleJob(await load("shape"), ${JSON.stringify(method)})`,
			{
				shape: make(),
			},
		);
		rows.push([
			name,
			`\`${method}\``,
			time(scale.read),
			time(scale.predict),
			time(scale.evaluate),
			scale.sampled ? "sampled" : "exact",
			`${Math.round(scale.megabytes)} MB`,
		]);
	}
	publish(
		PAGE,
		"growth",
		table(
			[
				"Network",
				"Method",
				"Read",
				"Top 100",
				"Evaluate",
				"Metrics",
				"Wasm memory",
			],
			[...rows, largestRow()],
		),
	);
}

function live(): void {
	const [early = 0, late = 0] = churn(dataFile(FILES.mathoverflow));
	const networks = [
		liveJobs(dataFile(FILES.mathoverflow)),
		liveJobs(heavyTailed(3.9e5)),
	];
	const race = (job: string, quick: keyof Live, slow: keyof Live): Cell[] => [
		job,
		...networks.map((own) => versus(own[quick], own[slow])),
	];
	const rows = [
		race(
			"Reopen a saved network and model, against reading and training",
			"reopen",
			"readAndTrain",
		),
		race(
			"Add an event, by `ra`, against reading again",
			"addForIndex",
			"rebuildForIndex",
		),
		race(
			"Add an event, with a model, against reading again",
			"addForModel",
			"rebuildForModel",
		),
		[
			"The model, gzipped",
			...networks.map((own) => `${Math.round(own.modelKilobytes)} KB`),
		],
		[
			"Memory after 100,000 and a million rounds of add and remove",
			`${Math.round(early)} and ${Math.round(late)} MB`,
			"",
		],
	];
	publish(
		PAGE,
		"live",
		table(
			["Until one node's top 10", "MathOverflow", "3.9 million events"],
			rows,
		),
	);
}

async function everyCall(): Promise<void> {
	const networks = [
		await sweep(heavyTailed(300)),
		await sweep(heavyTailed(3000)),
	];
	const rows = [...(networks[0]?.keys() ?? [])].map((name): Cell[] => [
		name.replace(/^\w+/, "`$&`"),
		...networks.flatMap((times) => {
			const { direct, pool, command } = times.get(name) ?? {};
			return [direct, pool, command].map((ms) =>
				ms === undefined ? "" : time(ms),
			);
		}),
	]);
	const header = [
		"Call",
		"3,000 events",
		"Pool",
		"Command",
		"30,000 events",
		"Pool",
		"Command",
	];
	publish(PAGE, "sweep", table(header, rows));
}

function sizes(): void {
	const kilobytes = (bytes: Uint8Array): string =>
		`${Math.round(gzipSync(bytes, { level: 9 }).length / 1000)} KB`;
	const entries = [
		["linkcast", "index", "linkcast"],
		["linkcast/slim", "slim", "slim"],
		["linkcast/suggest", "suggest", "suggest"],
	];
	const rows = entries.map(([name, script, binary]): Cell[] => {
		const bundle = buildSync({
			entryPoints: [`dist/esm/${script}.js`],
			bundle: true,
			format: "esm",
			minify: true,
			write: false,
		});
		return [
			`\`${name}\``,
			kilobytes(bundle.outputFiles[0]?.contents ?? new Uint8Array()),
			kilobytes(readFileSync(`dist/${binary}.wasm`)),
		];
	});
	publish(
		PAGE,
		"size",
		table(
			["Gzipped", "All that a bundled page downloads", "The binary alone"],
			rows,
		),
	);
}

await init();
if (wanted("peers")) await race();
if (wanted("own"))
	publishTimes("own", OWN, [
		await ownJobs(load),
		await inChromium("jobs.ownJobs(load)", files()),
	]);
if (wanted("release") && process.env.LINKCAST_RELEASE)
	await release(process.env.LINKCAST_RELEASE);
if (wanted("pool")) await workers();
if (wanted("live")) live();
if (wanted("growth")) await growth();
if (wanted("sweep")) await everyCall();
if (wanted("size")) sizes();
if (wanted("types")) publish(PAGE, "types", typedCosts());
if (wanted("embeddings")) publish(PAGE, "embeddings", embeddingsLine());
if (wanted("baskets")) publish(PAGE, "baskets", await basketCosts());
