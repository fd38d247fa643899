/** Builds the example shop into a folder: `node examples/shop/build.js [FOLDER]`. Serve that folder with any static server. */

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromLinks, init } from "linkcast";
import { makeOrders, PRODUCTS } from "./data.js";

const folder = process.argv[2] ?? "site/shop";

await init();
const shop = fromLinks(makeOrders(), {
	columns: { source: "order", target: "product" },
	bipartite: true,
});
shop.addNodes(PRODUCTS, { label: "title" });

// The orders stay here. Only the table of products goes to the visitors.
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "shop.bin"), shop.toSuggester());
copyFileSync(
	new URL(import.meta.resolve("linkcast/suggest")),
	join(folder, "suggest.js"),
);
for (const name of ["index.html", "page.js"])
	copyFileSync(new URL(name, import.meta.url), join(folder, name));
console.log(`The shop is in ${folder}.`);
