/** A chart with its title, legend, text alternative and SVG export. Observable Plot loads on first use. */

import type * as PlotModule from "@observablehq/plot";
import type { JSX, RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { SaveButton } from "../parts/export.js";
import { resolve, type Series } from "./colours.js";

export type Plot = typeof PlotModule;

const SIDEWAYS_PIXELS = 12;

interface Props {
	title: string;
	/** What the chart shows, for those who cannot see it. */
	alternative: string;
	legend?: Series[];
	/** The chart is drawn again when one of these changes. */
	inputs: unknown[];
	draw(plot: Plot, width: number): PlotModule.PlotOptions;
	/** Called with the x value under the pointer, while it is dragged. */
	onDrag?(x: number): void;
}

export function useWidth(holder: RefObject<HTMLElement | null>): number {
	const [width, setWidth] = useState(0);
	useEffect(() => {
		const observer = new ResizeObserver(([entry]) =>
			setWidth(Math.floor(entry?.contentRect.width ?? 0)),
		);
		if (holder.current) observer.observe(holder.current);
		return () => observer.disconnect();
	}, [holder]);
	return width;
}

export function Legend({ entries }: { entries: Series[] }): JSX.Element {
	return (
		<ul class="legend">
			{entries.map(({ label, colour, dash }) => (
				<li key={label}>
					<svg width="22" height="8" aria-hidden="true">
						<path
							d="M0 4H22"
							stroke={colour}
							stroke-width="3"
							stroke-dasharray={dash}
						/>
					</svg>
					{label}
				</li>
			))}
		</ul>
	);
}

/** The chart as a file that stands alone: with its title, legend and colours in it. */
function standalone(
	chart: SVGSVGElement,
	title: string,
	legend: Series[],
): string {
	const add = (
		parent: Element,
		name: string,
		attributes: Record<string, string | number>,
		text = "",
	): Element => {
		const element = parent.appendChild(
			document.createElementNS(chart.namespaceURI, name),
		);
		for (const [key, value] of Object.entries(attributes))
			element.setAttribute(
				key,
				String(value).includes("var(") ? resolve(String(value)) : String(value),
			);
		element.textContent = text;
		return element;
	};
	const top = 30 + 18 * legend.length;
	const size = {
		width: chart.width.baseVal.value,
		height: chart.height.baseVal.value + top,
	};
	const root = add(document.createElement("div"), "svg", {
		...size,
		color: "var(--ink)",
		fill: "var(--ink)",
		"font-family": "sans-serif",
		"font-size": 12,
	});
	add(root, "rect", { ...size, fill: "var(--surface)" });
	add(root, "text", { x: 4, y: 16, "font-weight": "bold" }, title);
	for (const [at, { label, colour, dash }] of legend.entries()) {
		add(root, "path", {
			d: `M4 ${32 + 18 * at}h22`,
			stroke: colour,
			"stroke-width": 3,
			"stroke-dasharray": dash ?? "none",
		});
		add(root, "text", { x: 32, y: 36 + 18 * at }, label);
	}
	const copy = add(root, "g", { transform: `translate(0 ${top})` }).appendChild(
		chart.cloneNode(true) as SVGSVGElement,
	);
	for (const element of [copy, ...copy.querySelectorAll("*")]) {
		for (const attribute of element.attributes)
			attribute.value = resolve(attribute.value);
	}
	return new XMLSerializer().serializeToString(root);
}

export function Chart({
	title,
	alternative,
	legend = [],
	inputs,
	draw,
	onDrag,
}: Props): JSX.Element {
	const holder = useRef<HTMLDivElement>(null);
	const drawn = useRef<ReturnType<Plot["plot"]> | undefined>(undefined);
	const width = useWidth(holder);
	useEffect(() => {
		if (!width) return;
		void import("@observablehq/plot").then((plot) => {
			drawn.current = plot.plot({
				width,
				height: 260,
				marginLeft: 48,
				marginBottom: 40,
				marginTop: 28,
				style: { fontSize: "12px", fontFamily: "inherit" },
				...draw(plot, width),
			});
			drawn.current.setAttribute("aria-hidden", "true");
			holder.current?.replaceChildren(drawn.current);
		});
	}, [width, ...inputs]);

	const pressed = useRef({ x: 0, y: 0, isDrag: false });
	const drag = (event: PointerEvent): void => {
		if (!onDrag || !holder.current || event.buttons !== 1) return;
		if (event.type === "pointerdown")
			pressed.current = {
				x: event.clientX,
				y: event.clientY,
				isDrag: event.pointerType !== "touch",
			};
		// A finger may mean to scroll, until it has clearly moved sideways.
		const across = Math.abs(event.clientX - pressed.current.x);
		const down = Math.abs(event.clientY - pressed.current.y);
		pressed.current.isDrag ||= across > Math.max(SIDEWAYS_PIXELS, 2 * down);
		if (!pressed.current.isDrag) return;
		holder.current.setPointerCapture(event.pointerId);
		onDrag(
			Number(
				drawn.current
					?.scale("x")
					?.invert?.(
						event.clientX - holder.current.getBoundingClientRect().left,
					),
			),
		);
	};
	const file = `${title.toLowerCase().replace(/[^a-z]+/g, "-")}.svg`;
	return (
		<figure class="chart">
			<figcaption>
				<span>{title}</span>
				<SaveButton
					file={file}
					of={title}
					content={() =>
						standalone(drawn.current as SVGSVGElement, title, legend)
					}
				/>
			</figcaption>
			<div
				ref={holder}
				class={onDrag ? "plot draggable" : "plot"}
				role="img"
				aria-label={alternative}
				onPointerDown={drag}
				onPointerMove={drag}
			/>
			{legend.length > 0 && <Legend entries={legend} />}
		</figure>
	);
}
