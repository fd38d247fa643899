/** Prints what `auto` takes on the most events that can be read, as JSON. Its memory must be its own. */

import { init, memoryUsage, readNetwork } from "linkcast";
import { timed } from "./live.js";
import { heavyTailed } from "./shapes.js";

export interface Largest {
	read: number;
	predict: number;
	megabytes: number;
}

await init();
const bytes = heavyTailed(2e6);
const [network, read] = timed(() => readNetwork(bytes));
const [, predict] = timed(() => network.predict());
const largest: Largest = { read, predict, megabytes: memoryUsage() / 2 ** 20 };
console.log(JSON.stringify(largest));
