/** A whole network on WebGL. sigma and graphology load on first use. */

import type { Subgraph } from "linkcast";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type Sigma from "sigma";
import { resolve } from "../charts/colours.js";
import { dark } from "../state/settings.js";
import { type Mark, type Point, radii, spread } from "./layout.js";

export const hasWebGl: () => boolean = (() => {
	let known: boolean | undefined;
	return () =>
		(known ??= document.createElement("canvas").getContext("webgl2") !== null);
})();

/** More known links than this are a blur, and slow to draw without a graphics card. */
export const MOST_DRAWN = 12_000;

interface Props {
	graph: Subgraph;
	points: Point[];
	marks: Mark[];
	/** By node. Otherwise the ends of the marks stand out. */
	colours: string[] | undefined;
	alternative: string;
	onPick(node: number): void;
}

export function Canvas({
	graph,
	points,
	marks,
	colours,
	alternative,
	onPick,
}: Props): JSX.Element {
	const holder = useRef<HTMLDivElement>(null);
	const [sigma, setSigma] = useState<Sigma | undefined>(undefined);
	const picked = useRef(onPick);
	picked.current = onPick;
	const isDark = dark.value;

	useEffect(() => {
		let renderer: Sigma | undefined;
		let gone = false;
		void Promise.all([
			import("sigma"),
			import("sigma/rendering"),
			import("graphology"),
		]).then(
			([
				{ default: Renderer },
				{ EdgeLineProgram, EdgeRectangleProgram, NodePointProgram },
				{ default: Graph },
			]) => {
				const drawn = new Graph({ multi: true });
				const large = graph.nodes.length > 800;
				const [line, sizes] = [
					resolve("var(--faint-link)"),
					radii(graph.degrees, large ? 0.8 : 2, large ? 6 : 10),
				];
				for (const [node, label] of graph.nodes.entries())
					drawn.addNode(node, {
						label,
						name: label,
						size: sizes[node],
						x: 0,
						y: 0,
					});
				for (const [source, target] of spread(graph.ends, MOST_DRAWN))
					drawn.addEdge(source, target, { size: 1, color: line });
				if (gone || !holder.current) return;
				const [ink, surface] = [
					resolve("var(--ink)"),
					resolve("var(--surface)"),
				];
				// From afar only the ends of predictions are named; closer up, every node that has room.
				let close = false;
				renderer = new Renderer(drawn, holder.current, {
					nodeReducer: (_, node) =>
						close
							? { ...node, forceLabel: node.lit }
							: node.lit
								? node
								: { ...node, label: null },
					// Programs draw in this order, so marks lie on top.
					edgeProgramClasses: {
						line:
							graph.ends.length > 3000 ? EdgeLineProgram : EdgeRectangleProgram,
						mark: EdgeRectangleProgram,
					},
					nodeProgramClasses: large ? { circle: NodePointProgram } : {},
					hideEdgesOnMove: large,
					allowInvalidContainer: true,
					minEdgeThickness: 1,
					labelFont: getComputedStyle(document.body).fontFamily,
					stagePadding: 16,
					labelRenderedSizeThreshold: 0,
					labelGridCellSize: 70,
					defaultDrawNodeLabel: (
						context,
						{ x, y, size, label },
						{ labelFont },
					) => {
						if (!label) return;
						Object.assign(context, {
							font: `600 12px ${labelFont}`,
							lineWidth: 3,
							lineJoin: "round",
							strokeStyle: surface,
							fillStyle: ink,
						});
						context.strokeText(label, x + size + 3, y + 4);
						context.fillText(label, x + size + 3, y + 4);
					},
					defaultDrawNodeHover: (
						context,
						{ x, y, size, name = "" },
						{ labelFont },
					) => {
						context.font = `600 13px ${labelFont}`;
						context.fillStyle = ink;
						context.fillRect(
							x + size + 2,
							y - 11,
							context.measureText(name).width + 10,
							22,
						);
						context.fillStyle = surface;
						context.fillText(name, x + size + 7, y + 5);
					},
				});
				renderer.getCamera().on("updated", ({ ratio }) => {
					if (close === ratio < 0.6) return;
					close = !close;
					renderer?.setSetting("labelRenderedSizeThreshold", close ? 6 : 0);
				});
				// The invisible end of a mark lies on top of the node that it stands for.
				renderer.on("clickNode", ({ node }) =>
					picked.current(
						drawn.getNodeAttribute(node, "standsFor") ?? Number(node),
					),
				);
				for (const layer of Object.values(renderer.getCanvases()))
					layer.style.touchAction = "pan-x pan-y";
				setSigma(renderer);
			},
		);
		return () => {
			gone = true;
			renderer?.kill();
			setSigma(undefined);
		};
	}, [graph, isDark]);

	useEffect(() => {
		const drawn = sigma?.getGraph();
		if (!drawn) return;
		const involved = new Set(marks.flatMap((mark) => mark.ends));
		const [bright, plain] = [
			resolve("var(--structure)"),
			resolve("var(--node)"),
		];
		drawn.updateEachNodeAttributes((key, attributes) => {
			if (key.startsWith("mark")) return attributes;
			const [x, y] = points[Number(key)] ?? [0, 0];
			const lit = involved.has(Number(key));
			const own = colours?.[Number(key)];
			const usual = lit ? bright : plain;
			return { ...attributes, x, y, lit, color: own ? resolve(own) : usual };
		});
		// Marks are edges between invisible nodes that move, as sigma indexes the whole graph again for each edge that is dropped.
		for (let at = 0; at < marks.length || drawn.hasEdge(`mark ${at}`); at++) {
			const mark = marks[at];
			const style = mark
				? { hidden: false, size: mark.width, color: resolve(mark.colour) }
				: { hidden: true };
			const ends = [`mark ${at} from`, `mark ${at} to`] as const;
			for (const [end, key] of ends.entries()) {
				const standsFor = mark?.ends[end] ?? 0;
				const [x, y] = points[standsFor] ?? [0, 0];
				drawn.mergeNode(key, { x, y, standsFor, size: 0, color: "#00000000" });
			}
			drawn.mergeEdgeWithKey(`mark ${at}`, ...ends, { ...style, type: "mark" });
		}
	}, [sigma, points, marks, colours]);

	// One finger scrolls the page, so sigma must not hear of it. A tap still arrives as a click.
	const keepFromSigma = (event: TouchEvent): void => {
		if (event.touches.length < 2) event.stopPropagation();
	};

	const zoom =
		(how: "animatedZoom" | "animatedUnzoom" | "animatedReset") => (): void =>
			void sigma?.getCamera()[how]();
	return (
		<div class="canvas">
			<div
				ref={holder}
				role="img"
				aria-label={alternative}
				onTouchStartCapture={keepFromSigma}
			/>
			<div class="zoom">
				<button
					type="button"
					aria-label="Zoom in"
					onClick={zoom("animatedZoom")}
				>
					+
				</button>
				<button
					type="button"
					aria-label="Zoom out"
					onClick={zoom("animatedUnzoom")}
				>
					−
				</button>
				<button type="button" onClick={zoom("animatedReset")}>
					Fit
				</button>
			</div>
		</div>
	);
}
