import type { JSX } from "preact";
import { HIDDEN, STRUCTURE, TIMING } from "../charts/colours.js";
import { BarChart } from "../charts/results.js";
import { ActivityStrips } from "../charts/strips.js";
import { fixed } from "../format.js";
import { Segmented, Switch } from "../parts/controls.js";
import { Outcome } from "../parts/job.js";
import { noise, shifts } from "../samples/generators.js";
import { useJob, withNetwork } from "../state/engine.js";
import { Ink, TryIt } from "./parts.js";
import { played } from "./play.js";

const NETWORKS = {
	noise: noise(120, 500, 2),
	shifts: shifts({ nodes: 240, events: 1200, strength: 70 }, 2),
};

export function Leakage(): JSX.Element {
	const [kind, setKind] = played<keyof typeof NETWORKS>(
		"network",
		"noise",
		(name) => Object.hasOwn(NETWORKS, name),
	);
	const [knownActivity, setKnown] = played<boolean>("leak", false);
	const job = useJob(["leakage", kind, knownActivity], (controls) =>
		withNetwork(NETWORKS[kind], async (network) => {
			const { results } = await network.evaluate({
				methods: ["ra", "synchrony"],
				knownActivity,
				split: { kind: "random", repeats: 3 },
				...controls,
			});
			const { nodes, observed, hidden } = await network.split({
				split: { kind: "random" },
			});
			const pair = hidden[0] as [string, string];
			const seen = knownActivity ? NETWORKS[kind] : observed;
			const why = await withNetwork({ nodes, links: seen }, (own) =>
				own.explain(...pair, { method: "synchrony" }),
			);
			return { results, why, leaky: knownActivity };
		}),
	);
	return (
		<>
			<p>
				A test is fair only if the method knows nothing of the{" "}
				<Ink as="hidden">hidden links</Ink>. It is easy to remove a link from
				the network and forget that its events are still in the{" "}
				<Ink as="timing">activity</Ink> of its two ends. Linkcast calls that
				"known activity". The synchrony paper's results match it far better than
				they match a fair test.
			</p>
			<div class="row">
				<Segmented
					label="Network"
					value={kind}
					onChange={setKind}
					choices={[
						["noise", "Pure noise"],
						["shifts", "Real synchrony"],
					]}
				/>
				<Switch
					label="Known activity"
					value={knownActivity}
					onChange={setKnown}
				/>
			</div>
			<Outcome job={job} doing="Testing">
				{({ results: [structure, timing], why, leaky }) => (
					<>
						<p class="verdict" role="status">
							{leaky ? "With the leak" : "In a fair test"}, synchrony has an AUC
							of {fixed(timing?.auc ?? 0)}.
						</p>
						<BarChart
							title="The test's result"
							axis="AUC"
							domain={[0, 1]}
							bars={[
								{
									label: "Resource allocation",
									value: structure?.auc ?? 0,
									colour: STRUCTURE,
								},
								{
									label: "Synchrony",
									value: timing?.auc ?? 0,
									colour: leaky ? HIDDEN : TIMING,
								},
							]}
						/>
						<p>
							Here is one hidden link as the method sees it, with a synchrony of{" "}
							{fixed(why.score)}.{" "}
							{leaky
								? "Its ends are active at the same instant because that is when they met. The method is reading the answer."
								: "The meeting itself is gone, so only their other activity can give it away."}
						</p>
						{why.activity && (
							<ActivityStrips
								names={[why.source, why.target]}
								activity={why.activity}
							/>
						)}
					</>
				)}
			</Outcome>
			<TryIt question="With real synchrony, the score is above chance either way. How could you find out whether someone's test leaks?">
				Run it on pure noise. There is nothing to find, so any score clearly
				above chance comes from the test itself. As a second check, change only
				the hidden events: in a fair test, no score moves.
			</TryIt>
		</>
	);
}
