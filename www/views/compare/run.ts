/** Evaluates each method by itself, quick ones first, so that rows fill in and one failure spoils nothing. */

import {
	type EvaluateOptions,
	LinkcastError,
	type Method,
	type Report,
} from "linkcast";
import type { Dataset } from "../../state/dataset.js";
import { type JobControls, pool } from "../../state/engine.js";
import { stretch } from "../../state/fits.js";
import { infoOf } from "../../state/protocol.js";
import { type Row, resultOf } from "./columns.js";
import { verdict } from "./verdict.js";

/** Reports by network and options, so that adding a method does not run the others again. */
const reportsOf = new WeakMap<Dataset, Map<string, Report>>();
/** A learned method takes about this many times as long as an index. */
const LEARNED_EFFORT = 20;
/** Errors that say nothing about the method. */
const INTERRUPTIONS = ["cancelled", "disposed", "worker-failed"];

export interface Compared {
	rows: Row[];
	/** Once every row is filled in. */
	verdict?: string | undefined;
}

async function rowOf(
	data: Dataset,
	method: Method,
	options: EvaluateOptions,
	controls: JobControls,
): Promise<Row> {
	const known = reportsOf.get(data) ?? new Map<string, Report>();
	reportsOf.set(data, known);
	const key = JSON.stringify([method, options]);
	try {
		const report =
			known.get(key) ??
			(await data.network.evaluate({
				...options,
				methods: [method],
				curves: true,
				...controls,
			}));
		known.set(key, report);
		return { method, report };
	} catch (error) {
		if (!(error instanceof LinkcastError) || INTERRUPTIONS.includes(error.code))
			throw error;
		return { method, error: error.message };
	}
}

/** Adds the interval of a row's AUC against the best of the others. */
async function withGap(
	row: Row,
	{ results, positives, overlap }: Report,
): Promise<Row> {
	const own = resultOf(row);
	const [rival] = results
		.filter((result) => result !== own)
		.sort((a, b) => b.auc - a.auc);
	if (!own?.runs || !rival) return row;
	const { order, lead } = await pool.compare({
		results: [own, rival],
		positives,
		overlap,
	});
	if (!lead || order[0] === 0) return { ...row, gap: lead };
	return {
		...row,
		gap: { difference: -lead.difference, low: -lead.high, high: -lead.low },
	};
}

/** The last of `methods` is chance. */
export async function compare(
	data: Dataset,
	methods: Method[],
	options: EvaluateOptions,
	controls: JobControls,
	show: (partial: Compared) => void,
): Promise<Compared> {
	let rows: Row[] = methods.map((method) => ({ method }));
	const effort = (method: Method): number =>
		infoOf(method)?.learned ? LEARNED_EFFORT : 1;
	const total = methods.reduce((sum, method) => sum + effort(method), 0);
	let done = 0;
	for (const method of methods.toSorted((a, b) => effort(a) - effort(b))) {
		show({ rows });
		const share = effort(method) / total;
		const row = await rowOf(
			data,
			method,
			options,
			stretch(controls, done, done + share),
		);
		rows = rows.with(methods.indexOf(method), row);
		done += share;
	}
	// If even chance cannot be evaluated, the fault is the split's.
	const fault = rows.at(-1)?.error;
	const report = joined(rows);
	if (fault || !report) throw new Error(fault);
	return {
		rows: await Promise.all(rows.map((row) => withGap(row, report))),
		verdict: await verdict(report),
	};
}

/** The finished rows as one report. */
export function joined(rows: Row[] | undefined): Report | undefined {
	const reports = rows?.flatMap((row) => row.report ?? []) ?? [];
	const [first] = reports;
	if (!first) return undefined;
	const results = reports.flatMap((report) => report.results);
	const notes = new Map(
		reports.flatMap((report) => report.notes).map((note) => [note.code, note]),
	);
	return {
		...first,
		options: {
			...first.options,
			methods: results.map((result) => result.method),
		},
		notes: [...notes.values()],
		sampled: reports.some((report) => report.sampled),
		results,
	};
}
