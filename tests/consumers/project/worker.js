import * as linkcast from "linkcast";
import { predictBothWays } from "./use.js";

predictBothWays(linkcast).then(postMessage, (error) =>
	postMessage(String(error)),
);
