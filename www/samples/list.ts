/** The samples on offer, and where the papers' own data sets are published. */

import {
	groups,
	noise,
	school,
	shifts,
	type TimedLink,
	viewings,
} from "./generators.js";

export interface SliderSpec {
	label: string;
	min: number;
	max: number;
	step: number;
	initial: number;
}

/** A file of links, and perhaps a table of nodes. */
interface Files {
	bytes: Uint8Array;
	nodes?: Uint8Array;
}

export interface Sample {
	id: string;
	name: string;
	about: string;
	credit?: string;
	sliders?: Record<string, SliderSpec>;
	load(values: Record<string, number>, seed: number): Promise<Files>;
}

const CREDIT =
	"US Bureau of Transportation Statistics, by way of vega-datasets";

async function download(file: string): Promise<Files> {
	const response = await fetch(`samples/${file}`).catch(() => undefined);
	if (!response?.ok)
		throw new Error(
			`The sample did not download (${response?.status ?? "no connection"}).`,
		);
	return { bytes: new Uint8Array(await response.arrayBuffer()) };
}

const csv = (header: string, rows: unknown[][]): Uint8Array =>
	new TextEncoder().encode(`${header}\n${rows.join("\n")}\n`);

const timed = (links: TimedLink[]): Files => ({
	bytes: csv("source,target,time", links),
});

export const sliderValue = (
	spec: SliderSpec,
	value: number | undefined,
): number => Math.min(Math.max(value ?? spec.initial, spec.min), spec.max);

const nodes: SliderSpec = {
	label: "Nodes",
	min: 40,
	max: 600,
	step: 40,
	initial: 240,
};
const events: SliderSpec = {
	label: "Events",
	min: 200,
	max: 6000,
	step: 100,
	initial: 1200,
};
const strength = (label: string): SliderSpec => ({
	label,
	min: 0,
	max: 100,
	step: 5,
	initial: 85,
});

function generated<K extends string>(
	sliders: Record<K, SliderSpec>,
	make: (values: Record<K, number>, seed: number) => Files,
): Pick<Sample, "sliders" | "load"> {
	const load: Sample["load"] = async (values, seed) => {
		const entries = Object.entries<SliderSpec>(sliders).map(([name, spec]) => [
			name,
			sliderValue(spec, values[name]),
		]);
		return make(Object.fromEntries(entries), seed);
	};
	return { sliders, load };
}

export const SAMPLES: Sample[] = [
	{
		id: "flights",
		name: "US flights, 2001",
		about: "A sample of flights, with their times.",
		credit: CREDIT,
		load: () => download("flights.csv"),
	},
	{
		id: "routes",
		name: "US routes, 2008",
		about: "Airport pairs and their flight counts.",
		credit: CREDIT,
		load: () => download("routes.csv"),
	},
	{
		id: "shifts",
		name: "Planted synchrony",
		about: "People meet those on their own shift.",
		...generated(
			{ nodes, events, strength: strength("Meetings within a shift, %") },
			(values, seed) => timed(shifts(values, seed)),
		),
	},
	{
		id: "groups",
		name: "Planted groups",
		about: "Structure matters and timing does not.",
		...generated(
			{ nodes, events, strength: strength("Meetings within a group, %") },
			(values, seed) => timed(groups(values, seed)),
		),
	},
	{
		id: "films",
		name: "Made-up film club",
		about: "Two sides: users and the films they chose.",
		...generated(
			{
				users: { ...nodes, label: "Users", initial: 160 },
				strength: strength("Choices in the favourite genre, %"),
			},
			(values, seed) => ({ bytes: csv("user,film", viewings(values, seed)) }),
		),
	},
	{
		id: "school",
		name: "Made-up school",
		about: "Friendships, with each pupil's class and club.",
		...generated(
			{
				pupils: { ...nodes, label: "Pupils" },
				strength: strength("Friends in class or club, %"),
			},
			(values, seed) => {
				const made = school(values, seed);
				return {
					bytes: csv("source,target", made.links),
					nodes: csv("id,class,club", made.nodes),
				};
			},
		),
	},
	{
		id: "noise",
		name: "Pure noise",
		about: "Nothing to find, so no method should.",
		...generated({ nodes, events }, (values, seed) =>
			timed(noise(values.nodes, values.events, seed)),
		),
	},
];

export const findSample = (id: string): Sample | undefined =>
	SAMPLES.find((sample) => sample.id === id);

export const PUBLISHED: { name: string; address: string; advice: string }[] = [
	{
		name: "Hypertext 2009",
		address:
			"http://www.sociopatterns.org/datasets/hypertext-2009-dynamic-contact-network/",
		advice:
			"SocioPatterns. Drop the contact list or the GEXF file as it comes.",
	},
	{
		name: "EU email",
		address: "https://snap.stanford.edu/data/email-Eu-core-temporal.html",
		advice: "SNAP. Drop email-Eu-core-temporal.txt.gz as it comes.",
	},
	{
		name: "ego-Facebook",
		address: "https://snap.stanford.edu/data/egonets-Facebook.html",
		advice: "SNAP. Drop facebook_combined.txt.gz as it comes.",
	},
	{
		name: "UK domestic routes",
		address:
			"https://www.caa.co.uk/data-and-analysis/uk-aviation-market/airports/uk-airport-data/",
		advice:
			"Civil Aviation Authority, Table 12.2. Drop a year's CSV and choose its two airport columns.",
	},
	{
		name: "Hollywood",
		address: "https://aaronclauset.github.io/datacode.htm",
		advice:
			"Aaron Clauset. One matrix a decade: list their entries as source, target and year first.",
	},
];
