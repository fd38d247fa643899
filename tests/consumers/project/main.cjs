const linkcast = require("linkcast");
const suggest = require("linkcast/suggest");

import("./use.js")
	.then(({ predictBothWays }) => predictBothWays(linkcast, suggest))
	.then(console.log);
