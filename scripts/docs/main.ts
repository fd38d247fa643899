/** `npm run docs` rewrites the catalogue in docs/methods.md. */

import { init, listMethods } from "linkcast";
import { writeSection } from "./markdown.js";
import { methodsSection } from "./methods.js";

await init();
writeSection(
	"docs/methods.md",
	"catalogue",
	methodsSection([...listMethods(), ...listMethods({ question: "next" })]),
);
