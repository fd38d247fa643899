import type { Subgraph } from "linkcast";
import { useEffect, useState } from "preact/hooks";
import type { LayoutRequest } from "./layout.worker.js";

export type Point = [x: number, y: number];

/** A line drawn over the network, between two positions in its list of nodes. */
export interface Mark {
	ends: [number, number];
	colour: string;
	width: number;
	dash?: string | undefined;
}

const layouts = new WeakMap<Subgraph, Point[]>();

/** The nodes' positions, once the first are ready. */
export function useLayout(graph: Subgraph): Point[] | undefined {
	const [, setVersion] = useState(0);
	useEffect(() => {
		if (layouts.has(graph)) return;
		const worker = new Worker(new URL("./layout.worker.ts", import.meta.url), {
			type: "module",
		});
		worker.onmessage = (event: MessageEvent<Point[]>) => {
			layouts.set(graph, event.data);
			setVersion((version) => version + 1);
		};
		worker.postMessage({
			nodes: graph.nodes.length,
			ends: graph.ends,
		} satisfies LayoutRequest);
		return () => worker.terminate();
	}, [graph]);
	return layouts.get(graph);
}

/** A radius whose area grows with degree. */
export function radii(
	degrees: number[],
	smallest: number,
	largest: number,
): number[] {
	const most = degrees.reduce((a, b) => Math.max(a, b), 1);
	return degrees.map(
		(degree) => smallest + (largest - smallest) * Math.sqrt(degree / most),
	);
}

/** At most `most` of some items, evenly spaced. */
export const spread = <T>(items: T[], most: number): T[] =>
	items.filter((_, at) => at % Math.ceil(items.length / most) === 0);
