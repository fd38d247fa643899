import { init, readNetwork } from "linkcast";
import { describe, expect, test } from "vitest";
import { expectClose, expectFailure } from "../support/apis.js";
import { DATA, dataFile } from "../support/networks.js";

await init();

/** File, nodes, links, events and time stamps, counted without Linkcast. */
const COUNTS = [
	["papers/ht2009_contact_list.dat.gz", 113, 2196, 20818, 5246],
	["papers/email-Eu-core-temporal.txt.gz", 986, 16064, 332334, 207880],
	["papers/hollywood.csv", 55, 564, 1343, 9],
	["papers/uk_domestic_routes.csv", 138, 841, 3360, 10],
	["papers/facebook_combined.txt", 4039, 88234, 88234, 0],
	["static/USAir.txt", 332, 2126, 2126, 0],
	["static/Celegans.txt", 297, 2148, 2148, 0],
	["static/NS.txt", 1461, 2742, 2742, 0],
	["static/PB.txt", 1222, 16714, 16714, 0],
	["static/Ecoli.txt", 1805, 14660, 14660, 0],
	["static/Power.txt", 4941, 6594, 6594, 0],
	["temporal/SFHH_tij.dat.gz", 403, 9565, 70261, 3509],
	["temporal/CollegeMsg.txt.gz", 1899, 13838, 59835, 58911],
	["temporal/sx-mathoverflow.txt.gz", 24818, 187986, 390441, 389952],
	["temporal/soc-sign-bitcoinalpha.csv.gz", 3783, 14124, 24186, 1647],
	["temporal/football_results.csv", 337, 7557, 49520, 16491],
	["temporal/ml_enron.csv", 184, 2097, 108825, 19913],
	["temporal/ml_uci.csv", 1899, 13838, 59835, 58911],
	["formats/out.sociopatterns-hypertext", 113, 2196, 20818, 5246],
	["formats/ia-contacts_hypertext2009.edges", 113, 2196, 20818, 5246],
	["formats/ia-contact.edges", 274, 2124, 28244, 15662],
	["formats/netzschleuder_grqc_edges.csv", 5242, 14484, 28968, 0],
	["formats/asoiaf-book1-edges.csv", 187, 684, 684, 0],
	["formats/hospital_lyon_contacts.dat.gz", 75, 1139, 32424, 9453],
	["formats/baboons_proximity_data.txt.gz", 13, 78, 63095, 40846],
	["formats/workplace_InVS_tij.dat.zip", 92, 755, 9827, 7104],
	["formats/ht2009_20sec.gexf.gz", 113, 2163, 9804, 3674],
	["formats/lesmis.gml", 77, 254, 254, 0],
	["formats/lesmis.graphml", 77, 254, 254, 0],
	["formats/lesmis.net", 77, 254, 254, 0],
	["formats/socfb-Caltech36.mtx", 769, 16656, 16656, 0],
	["formats/gephi_timeset_timestamps.csv", 3, 2, 5, 4],
	["formats/gephi_timeset_intervals.csv", 3, 2, 5, 4],
];

describe.skipIf(!DATA)("files as they are published", () => {
	test.each(COUNTS)("%s", (file, nodes, links, events, timestamps) => {
		expect(readNetwork(dataFile(file)).summary()).toMatchObject({
			nodes,
			links,
			events,
			timestamps,
		});
	});

	test("a wide table with unfamiliar names asks for columns", async () => {
		const bytes = dataFile(
			"formats/Table_12_2_Dom_Air_Pax_Route_Analysis_1990.csv",
		);
		await expectFailure(
			() => readNetwork(bytes),
			"ambiguous-input",
			/columns option.*apt1_apt_name/,
		);
		expect(
			readNetwork(bytes, {
				columns: { source: "apt1_apt_name", target: "apt2_apt_name" },
			}).nodes(),
		).toContain("GATWICK");
	});

	test("three formats of one graph have the same links", () => {
		const [gml, ...others] = ["gml", "graphml", "net"].map((ending) =>
			readNetwork(dataFile(`formats/lesmis.${ending}`)).subgraph(),
		);
		expect(others).toEqual([gml, gml]);
	});

	test("three publishers' Hypertext tables give the same metrics", () => {
		const files = [
			"papers/ht2009_contact_list.dat.gz",
			"formats/out.sociopatterns-hypertext",
			"formats/ia-contacts_hypertext2009.edges",
		];
		const [first, ...others] = files.map((file) => {
			const { results } = readNetwork(dataFile(file)).evaluate({
				methods: ["ra", "lstv", "lstdv"],
				split: { kind: "time" },
			});
			return results.flatMap(({ auc, averagePrecision }) => [
				auc,
				averagePrecision,
			]);
		});
		for (const metrics of others) expectClose(metrics, first, 10);
	});
});
