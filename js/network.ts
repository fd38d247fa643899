/// <reference lib="esnext.disposable" preserve="true" />

import { checkOptions, toJson, toName } from "./encode.js";
import type * as Core from "./generated/types.js";
import { linksToJson } from "./links.js";
import { nodesRequest } from "./nodes.js";
import { listRequest, type NetworkRequest, request } from "./requests.js";
import type {
	Controls,
	Links,
	Mode,
	Name,
	Names,
	NodeTable,
	Pair,
	Returned,
	TimedPair,
} from "./types.js";

/** Rows, with any notes on the list as a whole, such as why it is empty. */
export type List<Row> = Row[] & { readonly notes?: readonly Core.Note[] };

/** A method of your own, for `scores`. It works on the direct API only. */
export interface OwnMethod {
	/** What to call it in the report. */
	name: string;
	/**
	 * Gets each run's observed network, which is disposed of after the run. Returns a function from
	 * a batch of pairs to their scores; higher means more likely.
	 */
	method(
		observed: NetworkMethods<"direct">,
	): (pairs: [string, string][]) => ArrayLike<number>;
}

/** @internal */
export interface NetworkCall extends NetworkRequest {
	/** For `evaluate`: the caller's own methods, in the order of their entries in `scores`. */
	ownMethods?: OwnMethod[];
}

/** Options of `evaluate`. */
export interface EvaluateOptions extends Omit<Core.EvaluateOptions, "scores"> {
	/** Your own methods, or scores that you made for this split. Their results follow those of `methods`. */
	scores?: readonly (Core.OwnScores | OwnMethod)[];
}

/** Options of `sweepAlpha`: those of `evaluate`, with `methods` defaulting to `["lstv"]`. */
export interface SweepOptions extends EvaluateOptions {
	/** Default: 0, 0.1, … 1. */
	alphas?: readonly number[];
}

/** Options of `featureTable`. */
export interface FeatureTableOptions extends Core.ScoreOptions {
	/** The rows of these pairs, as the method would score them. Default: its training rows. */
	pairs?: readonly Pair[];
}

function evaluation(
	options: EvaluateOptions | undefined,
	alphas?: readonly number[],
): NetworkCall {
	const { scores, ...rest } = checkOptions(options);
	const isMethod = (own: Core.OwnScores | OwnMethod): own is OwnMethod =>
		typeof (own as OwnMethod)?.method === "function";
	const listed = Array.isArray(scores) ? scores : undefined;
	const named = listed?.map((own) =>
		isMethod(own) ? { ...own, method: undefined } : own,
	);
	return {
		...request(
			"evaluate",
			{ ...rest, scores: named ?? scores },
			alphas && toJson(alphas, "The alphas"),
		),
		ownMethods: listed?.filter(isMethod),
	};
}

/** The methods of a network. They return results directly, or promises if it lives on a pool. */
export abstract class NetworkMethods<M extends Mode> {
	/** @internal The request is made inside, so that on a pool a bad argument rejects and does not throw. */
	protected abstract run<T>(make: () => NetworkCall): Returned<M, T>;

	/**
	 * Counts, and notes on everything that was assumed or dropped in reading.
	 * @example network.summary().nodes
	 */
	summary(): Returned<M, Core.Summary> {
		return this.run(() => ({ operation: "summary", inputs: [] }));
	}

	/**
	 * Which methods cannot be used on this network and why, and which simple ones to compare with.
	 * @example network.suitability()
	 */
	suitability(): Returned<M, Core.Suitability> {
		return this.run(() => ({ operation: "suitability", inputs: [] }));
	}

	/**
	 * Node names in code point order; in a bipartite network, the source side first.
	 * @example network.nodes()
	 */
	nodes(): Returned<M, string[]> {
		return this.run(() => ({ operation: "nodes", inputs: [] }));
	}

	/**
	 * Every event as `{ source, target, time?, weight?, type? }`, link after link.
	 * @example toCsv(network.events())
	 */
	events(): Returned<M, Core.LinkEvent[]> {
		return this.run(() => ({ operation: "events", inputs: [] }));
	}

	/**
	 * Degree, density and clustering, and on request diameter and path length.
	 * @example network.statistics({ paths: true })
	 */
	statistics(
		options?: Core.StatisticsOptions & Controls<M>,
	): Returned<M, Core.Statistics> {
		return this.run(() => request("statistics", options));
	}

	/**
	 * Events over time, in all and for the best-linked nodes.
	 * @example network.activity({ bins: 50 })
	 */
	activity(
		options?: Core.ActivityOptions & Controls<M>,
	): Returned<M, Core.ActivityProfile> {
		return this.run(() => request("activity", options));
	}

	/**
	 * The most likely links, best first.
	 * @example network.predict({ node: "ann", top: 5, reasons: 2 })
	 */
	predict(
		options?: Omit<Core.PredictOptions, "nodes"> & Controls<M>,
	): Returned<M, List<Core.Prediction>> {
		return this.run(() => listRequest("predict", options));
	}

	/**
	 * Every node's most likely links, node by node.
	 * @example network.predictEach({ nodes: ["ann", "bob"], top: 3 })
	 */
	predictEach(
		options?: Omit<Core.PredictOptions, "node"> & Controls<M>,
	): Returned<M, List<Core.Prediction>> {
		return this.run(() => listRequest("predictEach", options));
	}

	/**
	 * The scores of some pairs, linked or not, in the order given.
	 * @example network.score([["ann", "cy"]], { method: "ra" })
	 */
	score(
		pairs: readonly Pair[],
		options?: Core.ScoreOptions & Controls<M>,
	): Returned<M, Float64Array> {
		return this.run(() =>
			request("score", options, toJson(pairs, "The pairs")),
		);
	}

	/**
	 * A pair's score and the terms that make it.
	 * @example network.explain("ann", "cy").reasons
	 */
	explain(
		source: Name,
		target: Name,
		options?: Core.ScoreOptions & Controls<M>,
	): Returned<M, Core.Explanation> {
		return this.run(() =>
			request("explain", options, toName(source), toName(target)),
		);
	}

	/**
	 * Whom a node is most likely to turn to if it acts now, best first.
	 * @example network.predictNext({ node: "ann", top: 5, reasons: 1 })
	 */
	predictNext(
		options: Core.PredictNextOptions & Controls<M>,
	): Returned<M, List<Core.Prediction>> {
		return this.run(() => listRequest("predictNext", options));
	}

	/**
	 * The score of each event from those strictly before it, in the order given.
	 * @example network.scoreNext([["ann", "bob", 1735689600]], { model })
	 */
	scoreNext(
		events: readonly TimedPair[],
		options?: Core.ScoreNextOptions & Controls<M>,
	): Returned<M, Float64Array> {
		return this.run(() =>
			request("scoreNext", options, toJson(events, "The events")),
		);
	}

	/**
	 * Trains on the earlier events, then walks through the rest and ranks each true destination.
	 * @example network.evaluateNext({ methods: ["next", "recency"] })
	 */
	evaluateNext(
		options?: Core.EvaluateNextOptions & Controls<M>,
	): Returned<M, Core.NextReport> {
		return this.run(() => request("evaluateNext", options));
	}

	/**
	 * The nodes on the same side that are most like this one, best first.
	 * @example network.similar("ann", { top: 5 })
	 */
	similar(
		node: Name,
		options?: Core.SimilarOptions & Controls<M>,
	): Returned<M, List<Core.Similar>> {
		return this.run(() => listRequest("similar", options, toName(node)));
	}

	/**
	 * The items that are likeliest to join a basket, for someone who is not in the network.
	 * @example shop.suggest(["teapot", "cup"], { top: 5, reasons: 1 })
	 */
	suggest(
		items: Names,
		options?: Core.SuggestOptions & Controls<M>,
	): Returned<M, List<Core.Suggestion>> {
		return this.run(() =>
			listRequest("suggest", options, toJson(items, "The items")),
		);
	}

	/**
	 * A small file for `linkcast/suggest`, which holds items and nothing about any source.
	 * @example writeFileSync("shop.bin", shop.toSuggester())
	 */
	toSuggester(
		options?: Core.SuggesterOptions & Controls<M>,
	): Returned<M, Uint8Array & { readonly notes?: readonly Core.Note[] }> {
		return this.run(() => listRequest("toSuggester", options));
	}

	/**
	 * Hides part of each later basket, and reports how much of it `suggest` and its rivals find.
	 * @example shop.evaluateSuggest({ given: 3 })
	 */
	evaluateSuggest(
		options?: Core.EvaluateSuggestOptions & Controls<M>,
	): Returned<M, Core.BasketReport> {
		return this.run(() => request("evaluateSuggest", options));
	}

	/**
	 * Adds links in any form that `fromLinks` takes, wholly or not at all.
	 * @example network.add([["ann", "dee", 1735689600]])
	 */
	add(
		links: Links,
		options?: Omit<
			Core.ReadOptions,
			"directed" | "bipartite" | "types" | "goal" | "liked" | "returns"
		> &
			Controls<M>,
	): Returned<M, Core.Summary> {
		return this.run(() => ({
			...request("add", options, linksToJson(links)),
			changes: true,
		}));
	}

	/**
	 * Adds or updates nodes and their attributes, wholly or not at all.
	 * @example network.addNodes([{ id: "ann", age: 31, tags: ["chess", "jazz"] }])
	 */
	addNodes(
		table: NodeTable,
		options?: Core.NodeOptions & Controls<M>,
	): Returned<M, Core.Summary> {
		return this.run(() => nodesRequest(table, options));
	}

	/**
	 * Removes links and nodes, wholly or not at all.
	 * @example network.remove({ links: [["ann", "bob"]], nodes: ["eve"] })
	 */
	remove(removal: Core.Removal & Controls<M>): Returned<M, Core.Summary> {
		return this.run(() => ({ ...request("remove", removal), changes: true }));
	}

	/**
	 * The network as bytes that `readNetwork` opens.
	 * @example readNetwork(network.save())
	 */
	save(): Returned<M, Uint8Array> {
		return this.run(() => ({ operation: "save", inputs: [] }));
	}

	/**
	 * The links that a method finds least plausible, each scored with itself hidden; lowest first.
	 * @example network.spurious({ method: "ra", top: 10 })
	 */
	spurious(
		options?: Core.SpuriousOptions & Controls<M>,
	): Returned<M, Core.Prediction[]> {
		return this.run(() => request("spurious", options));
	}

	/**
	 * The split that `evaluate` makes from the same options, for scoring with a method of your own.
	 * With types and no goal, the hidden links are records: call it as `split<HiddenLink>()`.
	 * @example const { observed, hidden, seed } = network.split()
	 */
	split<Link extends Core.HiddenLink = [string, string]>(
		options?: Core.SplitOptions & Controls<M>,
	): Returned<M, Core.SplitData<Link>> {
		return this.run(() => request("split", options));
	}

	/**
	 * Trains a method and reports what it learned or chose. Other calls train on demand.
	 * @example const { model } = network.fit()
	 */
	fit(options?: Core.ScoreOptions & Controls<M>): Returned<M, Core.Fit> {
		return this.run(() => request("fit", options));
	}

	/**
	 * A learned method's features as data, for use with another learner.
	 * @example network.featureTable({ method: "forest" })
	 */
	featureTable(
		options?: FeatureTableOptions & Controls<M>,
	): Returned<M, Core.FeatureTable> {
		return this.run(() => {
			const { pairs, ...rest } = checkOptions<FeatureTableOptions>(options);
			return request(
				"featureTable",
				rest,
				pairs === undefined ? undefined : toJson(pairs, "The pairs"),
			);
		});
	}

	/**
	 * The nodes within `hops` of either end of a pair, and the links among them.
	 * @example network.enclosingSubgraph("ann", "cy", { hops: 2 })
	 */
	enclosingSubgraph(
		source: Name,
		target: Name,
		options?: Core.EnclosingOptions & Controls<M>,
	): Returned<M, Core.Subgraph> {
		return this.run(() =>
			request("enclosingSubgraph", options, toName(source), toName(target)),
		);
	}

	/**
	 * The whole network, or the part around some pairs, as nodes and links.
	 * @example network.subgraph({ around: [["ann", "cy"]], limit: 200 })
	 */
	subgraph(
		options?: Core.SubgraphOptions & Controls<M>,
	): Returned<M, Core.Subgraph> {
		return this.run(() => request("subgraph", options));
	}

	/**
	 * The network as GEXF, with any `predictions` as edges marked `predicted`.
	 * @example network.toGexf({ predictions: network.predict() })
	 */
	toGexf(options?: Core.GexfOptions & Controls<M>): Returned<M, string> {
		return this.run(() => request("toGexf", options));
	}

	/**
	 * Hides some links and reports how well each method finds them.
	 * @example network.evaluate({ methods: ["auto", "ra"] })
	 */
	evaluate(options?: EvaluateOptions & Controls<M>): Returned<M, Core.Report> {
		return this.run(() => evaluation(options));
	}

	/**
	 * Evaluates each blend at each α on the same split, scoring its two halves once.
	 * @example network.sweepAlpha({ alphas: [0, 0.5, 1] })
	 */
	sweepAlpha(options?: SweepOptions & Controls<M>): Returned<M, Core.Report> {
		return this.run(() => {
			const { alphas, ...rest } = checkOptions<SweepOptions>(options);
			return evaluation(
				rest,
				alphas ?? Array.from({ length: 11 }, (_, step) => step / 10),
			);
		});
	}

	/** Frees the network's memory. Results already returned stay valid. Safe to call twice. */
	abstract dispose(): void;

	declare [Symbol.dispose]: () => void;
}

/** Adds `Symbol.dispose` where the runtime has it. */
export function makeDisposable(prototype: { dispose(): void }): void {
	function dispose(this: { dispose(): void }): void {
		this.dispose();
	}
	Object.defineProperty(
		prototype,
		Symbol.dispose ?? Symbol.for("Symbol.dispose"),
		{ value: dispose },
	);
}

makeDisposable(NetworkMethods.prototype);
