// Short views of a network, for comparing.

export const codes = (network) =>
	network.summary().notes.map((note) => note.code);
export const linksOf = (network) =>
	network
		.subgraph()
		.links.map((link) => link.join("~"))
		.join(" ");
