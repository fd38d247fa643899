import { render } from "preact";
import { App } from "./app.js";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/figures.css";

const root = document.getElementById("app");
root?.replaceChildren();
render(<App />, root ?? document.body);
