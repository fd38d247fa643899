/** The commands. Each turns its flags into a call of the package, and the result into rows. */

import { suggest, suggester } from "./baskets.js";
import { evaluate } from "./evaluate.js";
import { type Command, type Flag, Misuse } from "./flags.js";
import { LIST_FLAGS, listRows } from "./lists.js";
import { catalogue, METHOD_FLAGS, scoring, valuesOf } from "./methods.js";
import {
	deliver,
	destination,
	isForPeople,
	render,
	safeJson,
} from "./output.js";
import {
	aboutFile,
	bytesOf,
	complete,
	openNetwork,
	READING_FLAGS,
	readOptions,
} from "./reading.js";
import { progress, sayNotes } from "./terminal.js";

const CANDIDATES: Flag = {
	name: "candidates",
	value: "unlinked|two-hop|all",
	help: "Which pairs to rank",
};

const SIDE: Flag = {
	name: "side",
	value: "source|target",
	help: "With two sides or types of link, the end that asks",
};

const inspect: Command = {
	name: "inspect",
	summary: "Say how a file is read, and what it holds",
	operands: ["FILE"],
	flags: [],
	readingFlags: READING_FLAGS,
	examples: [
		"linkcast inspect contacts.csv",
		"linkcast inspect contacts.csv --nodes people.csv",
	],
	async run(pool, flags) {
		const [path = "-"] = flags.operands;
		const bytes = await bytesOf(path);
		const inspection = await pool.inspect(bytes, readOptions(flags));
		if (inspection.error) {
			if (flags.has("json") && destination(flags) === undefined)
				deliver(render(flags, inspection, []));
			throw aboutFile(path, inspection.error);
		}
		const network = await complete(
			await pool.readNetwork(bytes, readOptions(flags)),
			flags,
		);
		const {
			nodes,
			links,
			events,
			timestamps,
			directed,
			sides,
			types,
			goal,
			attributes,
		} = await network.summary();
		const columns = Object.entries(inspection.columns ?? {}).map(
			([role, column]) => [
				`${role} column`,
				inspection.header?.[column] ?? column,
			],
		);
		const facts = [
			["format", inspection.format],
			...columns,
			...Object.entries({
				nodes,
				links,
				events,
				"time stamps": timestamps,
				directed,
			}),
			...Object.entries(sides ?? {}).map(([side, { name, nodes }]) => [
				`${side} side`,
				`${name} (${nodes})`,
			]),
			...(types ?? []).map(({ name, links }) => [
				name === goal ? "type, the goal" : "type",
				`${name} (${links})`,
			]),
			...attributes.map(({ name, kind, nodes }) => [
				"attribute",
				`${name} (${kind}, ${nodes} nodes)`,
			]),
		];
		return render(
			flags,
			inspection,
			facts.map(([fact, value]) => ({ fact, value: String(value) })),
		);
	},
};

const predict: Command = {
	name: "predict",
	summary: "List the likeliest missing or future links",
	operands: ["FILE"],
	flags: [
		{
			name: "node",
			value: "NAME",
			repeats: true,
			help: "Only this node's links",
		},
		{ name: "each", help: "The best links of every node" },
		SIDE,
		...LIST_FLAGS,
		CANDIDATES,
		...METHOD_FLAGS,
	],
	readingFlags: READING_FLAGS,
	examples: [
		"linkcast predict contacts.csv --node ann --top 5 --reasons 2",
		"linkcast predict contacts.csv --method lstv:index=cn,alpha=0.8",
		"linkcast predict triples.tsv --type treats --node fever --side target",
		"zcat links.gz | linkcast predict - --model model.json > new.csv",
	],
	async run(pool, flags) {
		const method = await scoring(pool, flags);
		const options = {
			...method,
			top: flags.number("top"),
			reasons: flags.number("reasons"),
			among: flags.list("among"),
			exclude: flags.list("exclude"),
			side: flags.text<"source">("side"),
			candidates: flags.text<"all">("candidates"),
			onProgress: progress(flags, "Predicting"),
		};
		const network = await openNetwork(pool, flags);
		const nodes = flags.list("node");
		const isEach = flags.has("each") || (nodes?.length ?? 0) > 1;
		const rows = await (isEach
			? network.predictEach({ ...options, nodes })
			: network.predict({ ...options, node: nodes?.[0] }));
		sayNotes(flags, rows.notes ?? []);
		if (method.seed !== "random") {
			const { notes } = await network.fit({
				...method,
				side: options.side,
				candidates: options.candidates,
			});
			// The list has its own note on those of its nodes that are unknown.
			sayNotes(
				flags,
				notes.filter(({ code }) => !nodes || code !== "unknown-nodes"),
			);
		}
		return render(flags, rows, listRows(rows));
	},
};

const next: Command = {
	name: "next",
	summary: "List whom a node is likeliest to turn to next",
	operands: ["FILE"],
	flags: [
		{ name: "node", value: "NAME", help: "The node that acts" },
		{
			name: "at",
			value: "TIME",
			help: "When it acts. Default: just after the last event",
		},
		...LIST_FLAGS,
		...METHOD_FLAGS,
	],
	readingFlags: READING_FLAGS,
	examples: ["linkcast next mail.csv --directed --node ann --reasons 1"],
	async run(pool, flags) {
		const node = flags.text("node");
		if (node === undefined)
			throw new Misuse(
				"Name the node that acts with --node. To test the methods, use linkcast evaluate --next.",
			);
		const method = await scoring(pool, flags);
		const network = await openNetwork(pool, flags);
		const rows = await network.predictNext({
			...method,
			node,
			time: flags.text("at"),
			top: flags.number("top"),
			reasons: flags.number("reasons"),
			among: flags.list("among"),
			exclude: flags.list("exclude"),
			onProgress: progress(flags, "Predicting"),
		});
		if (!(await network.nodes()).includes(node))
			sayNotes(flags, [
				{
					message: `The network has no node "${node}", so it is scored as a newcomer.`,
				},
			]);
		if (!flags.has("at") && method.seed !== "random")
			sayNotes(
				flags,
				(
					await network.fit(
						method.model
							? method
							: { ...method, method: method.method ?? "next" },
					)
				).notes,
			);
		return render(flags, rows, listRows(rows));
	},
};

const explain: Command = {
	name: "explain",
	summary: "Give a pair's score, and the reasons for it",
	operands: ["FILE", "SOURCE", "TARGET"],
	flags: [
		{ name: "terms", help: "List the terms that add up to the score" },
		SIDE,
		CANDIDATES,
		...METHOD_FLAGS,
	],
	readingFlags: READING_FLAGS,
	examples: ["linkcast explain contacts.csv ann bob"],
	async run(pool, flags) {
		const [, source = "", target = ""] = flags.operands;
		const options = {
			...(await scoring(pool, flags)),
			candidates: flags.text<"all">("candidates"),
			side: flags.text<"source">("side"),
			onProgress: progress(flags, "Explaining"),
		};
		const why = await (await openNetwork(pool, flags)).explain(
			source,
			target,
			options,
		);
		sayNotes(flags, why.notes);
		const parts = flags.has("terms")
			? why.terms
			: why.reasons.map(({ share, text }) => ({ share, reason: text }));
		return render(
			flags,
			why,
			(parts.length > 0 ? parts : [{}]).map((part) => ({
				source,
				target,
				...(why.type !== undefined && { type: why.type }),
				score: why.score,
				...part,
			})),
		);
	},
};

const fit: Command = {
	name: "fit",
	summary: "Train a model, for later use with --model",
	operands: ["FILE"],
	flags: [
		{
			name: "rules",
			help: "List the strongest rules of each type of link, and not the model",
		},
		SIDE,
		CANDIDATES,
		...METHOD_FLAGS.filter((flag) => flag.name !== "model"),
	],
	readingFlags: READING_FLAGS,
	examples: [
		"linkcast fit contacts.csv --nodes people.csv --out model.json",
		"linkcast fit triples.tsv --rules",
		"linkcast fit mail.csv --directed --method next > next.json",
	],
	async run(pool, flags) {
		const options = {
			...(await scoring(pool, flags)),
			candidates: flags.text<"all">("candidates"),
			side: flags.text<"source">("side"),
			onProgress: progress(flags, "Training"),
		};
		const fitted = await (await openNetwork(pool, flags)).fit(options);
		sayNotes(flags, [
			...fitted.notes,
			...(fitted.assumption ? [{ message: fitted.assumption }] : []),
		]);
		if (flags.has("rules")) {
			const rules = fitted.rules ?? [];
			return render(
				flags,
				rules,
				rules.map(({ type, hits, pairs, text }) => ({
					type,
					hits,
					pairs,
					rule: text,
				})),
			);
		}
		if (flags.has("json")) return render(flags, fitted, []);
		if (!fitted.model)
			throw new Misuse(
				`"${fitted.method}" learns nothing, so it has no model. Give it to predict as --method.`,
			);
		if (!isForPeople(flags))
			return safeJson(`${JSON.stringify(fitted.model)}\n`);
		sayNotes(flags, [{ message: "To keep the model, add --out FILE." }]);
		const features = fitted.features.toSorted(
			(a, b) => (b.importance ?? 0) - (a.importance ?? 0),
		);
		return render(
			flags,
			fitted,
			features.map(({ name, importance, description }) => ({
				feature: name,
				importance,
				description,
			})),
		);
	},
};

const methods: Command = {
	name: "methods",
	summary: "List the methods, or one method's parameters",
	operands: ["[ID]"],
	flags: [{ name: "next", help: "List those for the next event" }],
	readingFlags: [],
	examples: ["linkcast methods", "linkcast methods lstv"],
	async run(pool, flags) {
		const [id] = flags.operands;
		if (id === undefined) {
			const all = await pool.listMethods({
				question: flags.has("next") ? "next" : "links",
			});
			const rows = all.map(({ id, name, family, parameters }) => ({
				id,
				name,
				family,
				parameters: parameters.map((own) => own.name).join(" "),
			}));
			return render(flags, all, rows);
		}
		const info = (await catalogue(pool)).find((method) => method.id === id);
		if (!info)
			throw new Misuse(
				`There is no method "${id}". linkcast methods lists them.`,
			);
		sayNotes(flags, [{ message: `${info.name}. ${info.description}` }]);
		const rows = info.parameters.map((own) => ({
			parameter: own.name,
			default: String(own.default ?? ""),
			values: valuesOf(own),
			meaning: own.description,
		}));
		return render(
			flags,
			info,
			rows.length > 0 ? rows : [{ parameter: "none" }],
		);
	},
};

export const COMMANDS: Command[] = [
	inspect,
	predict,
	next,
	evaluate,
	explain,
	fit,
	suggest,
	suggester,
	methods,
];
