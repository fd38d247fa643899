import * as linkcast from "linkcast";
import * as suggest from "linkcast/suggest";
import { predictBothWays } from "./use.js";

predictBothWays(linkcast, suggest).then(postMessage, (error) =>
	postMessage(String(error)),
);
