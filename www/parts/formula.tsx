import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Scroller } from "./job.js";

/** Typesets TeX as MathML. Only the catalogue's formulas and numbers go in, never a user's text. */
export function Formula({
	tex,
	label = "Formula",
}: {
	tex: string;
	label?: string;
}): JSX.Element {
	const holder = useRef<HTMLDivElement>(null);
	useEffect(() => {
		void Promise.all([
			import("temml"),
			import("temml/dist/Temml-Local.css"),
		]).then(([temml]) => {
			if (holder.current)
				temml.default.render(`\\displaystyle ${tex}`, holder.current, {
					wrap: "tex",
				});
		});
	}, [tex]);
	return (
		<Scroller label={label}>
			<div class="formula" ref={holder} />
		</Scroller>
	);
}

/** The catalogue's prose, in which backticks mark code. */
export function Prose({ text }: { text: string }): JSX.Element {
	return (
		<>
			{text
				.split("`")
				.map((part, at) => (at % 2 ? <code key={part}>{part}</code> : part))}
		</>
	);
}
