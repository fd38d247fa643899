// With a bundler, import from "linkcast/suggest".
import { openSuggester } from "./suggest.js";

const response = await fetch("shop.bin");
const suggester = await openSuggester(await response.arrayBuffer());
const basket = new Set();

/** Names go in as text, never as HTML. */
function element(tag, ...children) {
	const made = document.createElement(tag);
	made.append(...children);
	return made;
}

function showSuggestions() {
	const rows = suggester.suggest(basket, { top: 4, reasons: 1 });
	const items = rows.map(({ label, reasons }) =>
		element("li", label, element("small", reasons[0].text)),
	);
	document.querySelector("#suggestions").replaceChildren(...items);
}

// An empty basket gives the popular products, which here stand in for the shop's own catalogue.
for (const { node, label } of suggester.suggest([], { top: 100 })) {
	const box = Object.assign(element("input"), { type: "checkbox" });
	box.addEventListener("change", () => {
		if (box.checked) basket.add(node);
		else basket.delete(node);
		showSuggestions();
	});
	document
		.querySelector("#products")
		.append(element("label", box, ` ${label}`));
}
showSuggestions();
