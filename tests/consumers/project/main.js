import * as linkcast from "linkcast";
import { predictBothWays } from "./use.js";

predictBothWays(linkcast).then(console.log, (error) =>
	console.log(String(error)),
);
