// What a release stored must open in every later one. These files are never made again.

import { readFileSync } from "node:fs";
import { readNetwork } from "linkcast";
import { openSuggester } from "linkcast/suggest";
import { expect, test } from "vitest";
import { expectClose } from "../support/apis.js";

const stored = (name) => readFileSync(`tests/stored/v1/${name}`);
const expected = JSON.parse(stored("expected.json"));

test.each(Object.entries(expected.summaries))(
	"the network %s of version 1 opens whole",
	(name, summary) => {
		expect(readNetwork(stored(name)).summary()).toMatchObject(summary);
	},
);

test.each(expected.models)(
	"the model $model of version 1 gives the same scores",
	({ model, network, pairs, scores }) => {
		const opened = readNetwork(stored(network));
		expectClose(
			opened.score(pairs, { model: JSON.parse(stored(model)) }),
			scores,
		);
	},
);

test("the model of the next event of version 1 gives the same scores", () => {
	const { model, network, events, scores } = expected.next;
	const options = { model: JSON.parse(stored(model)) };
	expectClose(readNetwork(stored(network)).scoreNext(events, options), scores);
});

const storedIn2 = (name) => readFileSync(`tests/stored/v2/${name}`);

test.each(JSON.parse(storedIn2("expected.json")))(
	"the network and the model $name of version 2 give the same answers",
	({ name, summary, options, pairs, scores, suggestions }) => {
		const network = readNetwork(storedIn2(`${name}.bin`));
		expect(network.summary()).toMatchObject(summary);
		expectClose(
			network.score(pairs, {
				...options,
				model: JSON.parse(storedIn2(`${name}.json`)),
			}),
			scores,
		);
		expect(network.suggest([], { top: 2 })).toMatchObject(suggestions);
	},
);

test("the suggester of version 1 gives the same suggestions", async () => {
	const { basket, suggestions } = JSON.parse(stored("suggester.json"));
	expect(
		(await openSuggester(stored("suggester.bin"))).suggest(basket, {
			reasons: 2,
		}),
	).toEqual(suggestions);
});
