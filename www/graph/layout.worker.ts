/** Lays a graph out by ForceAtlas2, off the page's thread, posting positions as they settle. */

import Graph from "graphology";
import forceAtlas2 from "graphology-layout-forceatlas2";

export interface LayoutRequest {
	nodes: number;
	ends: [number, number][];
}

self.onmessage = ({ data: { nodes, ends } }: MessageEvent<LayoutRequest>) => {
	const graph = new Graph({ type: "undirected" });
	// A sunflower spiral gives an even start that is the same every time.
	for (let node = 0; node < nodes; node++) {
		graph.addNode(node, {
			x: Math.sqrt(node + 1) * Math.cos(node * 2.4) * 10,
			y: Math.sqrt(node + 1) * Math.sin(node * 2.4) * 10,
		});
	}
	for (const [source, target] of ends) graph.mergeEdge(source, target);
	const settings = {
		...forceAtlas2.inferSettings(graph),
		barnesHutOptimize: nodes > 800,
		barnesHutTheta: 1.2,
		slowDown: 2,
		gravity: 0.2,
	};
	for (const iterations of nodes > 800 ? [40, 80, 130] : [400]) {
		forceAtlas2.assign(graph, { iterations, settings });
		self.postMessage(graph.mapNodes((_, { x, y }) => [x, y]));
	}
};
