const linkcast = require("linkcast");

import("./use.js")
	.then(({ predictBothWays }) => predictBothWays(linkcast))
	.then(console.log);
