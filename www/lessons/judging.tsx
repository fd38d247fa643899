import type { JSX } from "preact";
import { MUTED, STRUCTURE } from "../charts/colours.js";
import { CurveCharts } from "../charts/results.js";
import { count, fixed, percent } from "../format.js";
import { Slider } from "../parts/controls.js";
import { Facts, Outcome } from "../parts/job.js";
import { groups, type TimedLink } from "../samples/generators.js";
import { finished, useJob, withNetwork } from "../state/engine.js";
import { growth, type Judged } from "./claims.js";
import { Ink, TryIt } from "./parts.js";
import { played, wholeUpTo } from "./play.js";

const SIZES = [40, 80, 160, 320, 640, 1280];
const LEGEND = [
	{ label: "Common neighbours", colour: STRUCTURE },
	{ label: "Chance", colour: MUTED, dash: "2 3" },
];

const REPEATS = 30;
const MOST_SEED = 1e9;

const linksOf = (nodes: number): TimedLink[] =>
	groups({ nodes, events: 5 * nodes, strength: 80 }, 1);

/** What changes from the smallest network to the largest. */
async function ends(seed: number, repeats: number): Promise<string> {
	const judge = (nodes: number): Promise<Judged> =>
		withNetwork(linksOf(nodes), async (network) => {
			const [result] = (
				await network.evaluate({
					methods: ["cn"],
					split: { kind: "random", repeats },
					seed,
				})
			).results;
			return { auc: result?.auc ?? 0, precision: result?.precisionAtK ?? 0 };
		});
	return growth(
		await judge(Math.min(...SIZES)),
		await judge(Math.max(...SIZES)),
	);
}

export function Judging(): JSX.Element {
	const [step, setStep] = played<number>(
		"size",
		3,
		wholeUpTo(SIZES.length - 1),
	);
	const [seed, setSeed] = played<number>("seed", 1, wholeUpTo(MOST_SEED));
	const now = finished(useJob(["judging ends", seed], () => ends(seed, 1)));
	const usually = useJob(["judging means"], () => ends(1, REPEATS)).value;
	const nodes = SIZES[step] ?? 0;
	const job = useJob(["judging", nodes, seed], (controls) =>
		withNetwork(linksOf(nodes), async (network) => {
			const report = await network.evaluate({
				methods: ["cn", "random"],
				split: { kind: "random" },
				curves: true,
				seed,
				...controls,
			});
			const above = await network.predict({
				method: "cn",
				candidates: "two-hop",
				split: { kind: "random" },
				seed,
				top: 1e6,
				...controls,
			});
			return { report, tied: 1 - above.length / report.candidates };
		}),
	);
	return (
		<>
			<p>
				To judge a predictor, <Ink as="hidden">hide some links</Ink>, rank every
				unlinked pair, and see where the hidden ones land. <strong>AUC</strong>{" "}
				is the chance that a hidden link outranks a non-link.{" "}
				<strong>Precision</strong> is the share of your top guesses that are
				right. They can tell very different stories.
			</p>
			<div class="row">
				<Slider
					label="Nodes, in groups of the same size"
					min={0}
					max={SIZES.length - 1}
					step={1}
					value={step}
					shown={count(nodes)}
					onChange={setStep}
				/>
				<button type="button" onClick={() => setSeed(seed + 1)}>
					Hide other links
				</button>
			</div>
			<Outcome job={job} doing="Judging">
				{({ report: { results, positives, candidates }, tied }) => (
					<>
						<Facts
							facts={[
								["Hidden links", count(positives)],
								["Pairs ranked", count(candidates)],
								["AUC", fixed(results[0]?.auc ?? 0)],
								["Top guesses right", percent(results[0]?.precisionAtK ?? 0)],
							]}
						/>
						<p role="status">
							One pair in {count(candidates / positives)} is a hidden link.
							Given {count(positives)} guesses,{" "}
							<Ink as="structure">common neighbours</Ink> gets about{" "}
							{count(positives * (results[0]?.precisionAtK ?? 0))} right.
						</p>
						<CurveCharts results={results} legend={LEGEND} />
						<p>
							The last straight stretch of the ROC curve is a tie:{" "}
							{percent(tied)} of the pairs have no common neighbour and all
							score the same. A tie counts as half right. Breaking it by name or
							by row order would let the file's layout decide the result.
						</p>
					</>
				)}
			</Outcome>
			<TryIt question="Grow the network from the smallest to the largest. What happens to AUC, and what happens to precision? Then hide other links a few times at each end.">
				{now && `With the links now hidden, ${now} `}
				{usually && `Averaged over ${REPEATS} splits, ${usually} `}A larger
				network adds pairs that are far apart and easy to rank low, and AUC
				rewards each of them, though nobody would have guessed them. With few
				hidden links both figures also jump from split to split, so repeat a
				test before trusting a small difference.
			</TryIt>
		</>
	);
}
