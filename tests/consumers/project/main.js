import * as linkcast from "linkcast";
import * as suggest from "linkcast/suggest";
import { predictBothWays } from "./use.js";

predictBothWays(linkcast, suggest).then(console.log, (error) =>
	console.log(String(error)),
);
