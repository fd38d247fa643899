import type { Method, MethodId, MethodResult, PooledNetwork } from "linkcast";
import type { JSX } from "preact";
import { bestOf } from "../charts/results.js";
import {
	ClassBalance,
	Confusion,
	Correlations,
	Loss,
	Merits,
} from "../charts/stages.js";
import { brief, count, fixed, percent } from "../format.js";
import { Segmented, Switch } from "../parts/controls.js";
import { Outcome, Scroller } from "../parts/job.js";
import { groups } from "../samples/generators.js";
import { useJob, withNetwork } from "../state/engine.js";
import { nameOf } from "../state/protocol.js";
import { learningGain, withoutBalancing } from "./claims.js";
import { Ink, TryIt } from "./parts.js";
import { played } from "./play.js";

const LINKS = groups({ nodes: 300, events: 2200, strength: 75 }, 1).map(
	([source, target]) => [source, target],
);
const STAGES = [
	["features", "1. Describe"],
	["select", "2. Select"],
	["balance", "3. Balance"],
	["train", "4. Train"],
	["judge", "5. Judge"],
] as const;

type Stage = (typeof STAGES)[number][0];

async function test(
	network: PooledNetwork,
	methods: Method[],
): Promise<MethodResult[]> {
	return (
		await network.evaluate({
			methods,
			split: { kind: "random" },
			candidates: "two-hop",
		})
	).results;
}

async function balancingEffect(
	network: PooledNetwork,
): Promise<string | undefined> {
	const results = await test(
		network,
		[true, false].map((balance) => ({ id: "lsdn", balance })),
	);
	const [balanced, plain] = results.map(
		(result) => result.classification?.trueRatio,
	);
	return balanced && plain && withoutBalancing(balanced, plain);
}

export function Learning(): JSX.Element {
	const [stage, setStage] = played<Stage>("stage", "features", (name) =>
		STAGES.some(([own]) => own === name),
	);
	const [balance, setBalance] = played<boolean>("balance", true);
	const answer = useJob(["balancing"], () =>
		withNetwork(LINKS, balancingEffect),
	).value;
	const job = useJob(["learning", balance], (controls) =>
		withNetwork(LINKS, async (network) => {
			const method = { id: "lsdn", balance } as const;
			const { features, pairs, rows, labels } = await network.featureTable({
				method,
				...controls,
			});
			const [lsdn, ...indices] = await test(network, [
				method,
				...(features as MethodId[]),
			]);
			const examples = [1, 0].flatMap((label) =>
				[...labels.keys()].filter((row) => labels[row] === label).slice(0, 3),
			);
			return {
				lsdn,
				alone: bestOf(indices),
				features,
				examples: examples.map((row) => ({
					pair: pairs[row]?.join("–"),
					values: rows[row] ?? [],
					linked: labels[row] === 1,
				})),
			};
		}),
	);
	return (
		<>
			<p>
				Why choose one index when a machine can learn to weigh them all? LSDN,
				from a paper by HamaKarim, does that in stages. Here it learns on a
				made-up network of tight groups.
			</p>
			<div class="row">
				<Segmented
					label="Stage"
					value={stage}
					onChange={setStage}
					choices={STAGES}
				/>
				<Switch label="Balancing" value={balance} onChange={setBalance} />
			</div>
			<Outcome job={job} doing="Training">
				{({ lsdn, alone, features, examples }) => {
					const { fit, classification } = lsdn ?? {};
					if (!fit?.classes || !classification) return null;
					const { before } = fit.classes;
					return {
						features: (
							<>
								<p>
									First <Ink as="hidden">hide some links</Ink>, to have examples
									to learn from. Then describe each nearby pair by{" "}
									{features.length} <Ink as="structure">indices</Ink>, computed
									without the hidden links. Each pair becomes a row with a known
									answer.
								</p>
								<Scroller label="Some training rows">
									<table>
										<thead>
											<tr>
												{["Pair", "Answer", ...features].map((name, at) => (
													<th
														key={name}
														scope="col"
														class={at > 1 ? "number" : undefined}
													>
														{name}
													</th>
												))}
											</tr>
										</thead>
										<tbody>
											{examples.map(({ pair, values, linked }) => (
												<tr key={pair}>
													<th scope="row" class="tight">
														{pair}
													</th>
													<td class="tight">
														{linked ? <Ink as="hidden">link</Ink> : "no link"}
													</td>
													{features.map((name, at) => (
														<td key={name} class="number">
															{brief(values[at] ?? 0)}
														</td>
													))}
												</tr>
											))}
										</tbody>
									</table>
								</Scroller>
							</>
						),
						select: (
							<>
								<p>
									Many indices say nearly the same thing. A set has high merit
									if its members go with the answer and not with each other. The
									best set here is{" "}
									<Ink as="structure">{fit.chosen.join(" + ")}</Ink>.
								</p>
								<div class="columns">
									<Correlations fit={fit} />
									<Merits fit={fit} />
								</div>
							</>
						),
						balance: (
							<>
								<p>
									There are {count(before.negatives / before.positives)}{" "}
									non-links for each <Ink as="hidden">link</Ink>, so always
									saying "no link" would be right{" "}
									{percent(
										before.negatives / (before.negatives + before.positives),
									)}{" "}
									of the time. Balancing copies some links and drops some
									non-links, in the training rows only.
								</p>
								<ClassBalance fit={fit} />
							</>
						),
						train: (
							<>
								<p>
									A small neural network goes through the rows {fit.loss.length}{" "}
									times, nudging its weights to make its mistakes smaller. Its
									loss ends at {fixed(fit.loss.at(-1) ?? 0)}.
								</p>
								<Loss fit={fit} />
							</>
						),
						judge: (
							<>
								<p role="status">
									{learningGain(
										lsdn?.auc ?? 0,
										nameOf(alone.method),
										alone.auc,
									)}{" "}
									Its precision is {percent(classification.trueRatio.precision)}{" "}
									at the true class ratio, and{" "}
									{percent(classification.balanced.precision)} on a test set
									that is balanced too.
								</p>
								<div class="columns">
									<Confusion
										title="At the true class ratio"
										decisions={classification.trueRatio}
									/>
									<Confusion
										title="On a balanced test set"
										decisions={classification.balanced}
									/>
								</div>
							</>
						),
					}[stage];
				}}
			</Outcome>
			<TryIt question="Go to the last stage and switch balancing off. What happens to recall, to accuracy and to AUC?">
				{answer} A model that seldom meets a link seldom dares to say "link".
				Balancing mostly shifts where the line is drawn, which recall and
				accuracy depend on. AUC depends only on the order of the pairs.
			</TryIt>
		</>
	);
}
