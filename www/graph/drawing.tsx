import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useWidth } from "../charts/chart.js";
import type { Mark, Point } from "./layout.js";

export interface Dot {
	/** Across and down, each from 0 to 1. */
	at: Point;
	radius: number;
	colour: string;
	label?: string | undefined;
}

const MARGIN = 34;

/** A small network as SVG. Later lines are drawn over earlier ones. */
export function Drawing({
	dots,
	lines,
	height,
	alternative,
	onPick,
}: {
	onPick?(dot: number): void;
	dots: Dot[];
	lines: Mark[];
	height: number;
	alternative: string;
}): JSX.Element {
	const holder = useRef<HTMLDivElement>(null);
	const width = useWidth(holder);
	const places = dots.map(
		({ at: [x, y] }): Point => [
			MARGIN + x * (width - 2 * MARGIN),
			MARGIN + y * (height - 2 * MARGIN),
		],
	);
	const anchor = (x: number): "start" | "middle" | "end" =>
		x < 60 ? "start" : x > width - 60 ? "end" : "middle";
	return (
		<div ref={holder} class="drawing" style={{ height: `${height}px` }}>
			{width > 0 && (
				<svg width={width} height={height} role="img" aria-label={alternative}>
					{lines.map(({ ends, colour, width: thickness, dash }) => (
						<path
							key={`${ends} ${colour}`}
							d={`M${places[ends[0]]}L${places[ends[1]]}`}
							stroke={colour}
							stroke-width={thickness}
							stroke-dasharray={dash}
						/>
					))}
					{places.map(([x, y], at) => (
						// biome-ignore lint/a11y/noStaticElementInteractions: the search box does the same for the keyboard
						<circle
							class={onPick && "pickable"}
							onClick={onPick && (() => onPick(at))}
							key={`${x} ${y}`}
							cx={x}
							cy={y}
							r={dots[at]?.radius}
							fill={dots[at]?.colour}
						/>
					))}
					{places.map(([x, y], at) => {
						const { label = "", radius = 0 } = dots[at] ?? {};
						return (
							<text
								key={`${x} ${y}`}
								x={x + { start: -12, middle: 0, end: 12 }[anchor(x)]}
								y={y - radius - 5}
								text-anchor={anchor(x)}
							>
								{label.length > 18 ? `${label.slice(0, 17)}…` : label}
							</text>
						);
					})}
				</svg>
			)}
		</div>
	);
}
