import { render } from "preact";
import { App } from "./app.js";
import { settings } from "./state/settings.js";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/figures.css";
import "./styles/forced.css";

const root = document.getElementById("app");
root?.replaceChildren();
render(<App />, root ?? document.body);

// A browser that refuses the service worker still works online.
if (import.meta.env.PROD && !settings.peek().bare)
	navigator.serviceWorker?.register("./offline.js").catch(() => {});
