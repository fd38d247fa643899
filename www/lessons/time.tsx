import type { Method, MethodResult, PooledNetwork } from "linkcast";
import type { JSX } from "preact";
import { STRUCTURE, TIMING } from "../charts/colours.js";
import { AlphaChart, alphaOf, BarChart, bestOf } from "../charts/results.js";
import { fixed } from "../format.js";
import { Slider, Switch } from "../parts/controls.js";
import { Outcome } from "../parts/job.js";
import { shifts } from "../samples/generators.js";
import { type JobControls, useJob, withNetwork } from "../state/engine.js";
import { change } from "./claims.js";
import { Ink, TryIt } from "./parts.js";
import { played, wholeUpTo } from "./play.js";

const LINKS = shifts(
	{ nodes: 160, events: 1500, strength: 90, untidy: true },
	3,
);
const WIDTHS = [1, 5, 15, 30, 60, 120, 240, 480, 960];
const split = { kind: "time" } as const;

async function bestWidth(
	network: PooledNetwork,
	controls: JobControls,
): Promise<string> {
	const test = async (methods: Method[]): Promise<MethodResult[]> =>
		(await network.evaluate({ methods, split, ...controls })).results;
	const results = await test(
		WIDTHS.map((layer) => ({ id: "synchrony", layer })),
	);
	const best = bestOf(results);
	const layer = WIDTHS[results.indexOf(best)];
	const [decayed] = await test([{ id: "lstdv", alpha: 1, layer }]);
	const widest = fixed(results.at(-1)?.auc);
	return `Layers of ${layer} minutes, with an AUC of ${fixed(best.auc)} against ${widest} for the widest. With decay, ${change("it", best.auc, decayed?.auc ?? 0)}.`;
}

export function Time(): JSX.Element {
	const [step, setStep] = played<number>(
		"width",
		0,
		wholeUpTo(WIDTHS.length - 1),
	);
	const [alpha, setAlpha] = played<number>(
		"alpha",
		0.5,
		(value) => value >= 0 && value <= 1,
	);
	const [decay, setDecay] = played<boolean>("decay", false);
	const layer = WIDTHS[step] ?? 1;
	const job = useJob(["time", layer, decay], (controls) =>
		withNetwork(LINKS, (network) =>
			network.sweepAlpha({
				methods: [{ id: decay ? "lstdv" : "lstv", layer }],
				split,
				...controls,
			}),
		),
	);
	const answer = useJob(["time by width"], (controls) =>
		withNetwork(LINKS, (network) => bestWidth(network, controls)),
	).value;
	return (
		<>
			<p>
				In this made-up workplace, shifts take turns by the hour, people mostly
				meet their own shift, and part way through everyone is reassigned. We
				forecast the last meetings from the earlier ones, and have three things
				to choose.
			</p>
			<ul>
				<li>
					<strong>Layer width</strong> says how close in time counts as
					"together".
				</li>
				<li>
					<strong>α</strong> blends <Ink as="structure">structure</Ink> with{" "}
					<Ink as="timing">timing</Ink>.
				</li>
				<li>
					<strong>Decay</strong> lets recent layers count more than old ones.
				</li>
			</ul>
			<div class="row">
				<Slider
					label="Layer width"
					min={0}
					max={WIDTHS.length - 1}
					step={1}
					value={step}
					shown={`${layer} min`}
					onChange={setStep}
				/>
				<Slider
					label="α"
					min={0}
					max={1}
					step={0.1}
					value={alpha}
					shown={alpha.toFixed(1)}
					onChange={setAlpha}
				/>
				<Switch label="Decay" value={decay} onChange={setDecay} />
			</div>
			<Outcome job={job} doing="Forecasting">
				{({ results }) => {
					const chosen = results[Math.round(10 * alpha)];
					const bars = [
						{
							label: "Structure alone",
							value: results[0]?.auc ?? 0,
							colour: STRUCTURE,
						},
						{
							label: "Timing alone",
							value: results[10]?.auc ?? 0,
							colour: TIMING,
						},
					];
					return (
						<>
							<p class="verdict" role="status">
								Your blend has an AUC of {fixed(chosen?.auc ?? 0)}. With these
								layers the best α is {alphaOf(bestOf(results))}.
							</p>
							<AlphaChart sweep={results} chosen={chosen} />
							<BarChart
								title="The two ends of the blend"
								axis="AUC"
								bars={bars}
								domain={[0, 1]}
							/>
						</>
					);
				}}
			</Outcome>
			<TryIt question="Which layer width makes timing most useful, and what does decay do there?">
				{answer} Narrow layers miss people who were on duty minutes apart. Wide
				ones hold every shift, so everyone looks alike. Decay plays down the old
				shifts, which no longer apply.
			</TryIt>
		</>
	);
}
