import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { STRUCTURE, TIMING } from "../charts/colours.js";
import { AlphaChart, alphaOf, BarChart, bestOf } from "../charts/results.js";
import { fixed } from "../format.js";
import { Slider, Switch } from "../parts/controls.js";
import { Outcome } from "../parts/job.js";
import { shifts } from "../samples/generators.js";
import { useJob, withNetwork } from "../state/engine.js";
import { Ink, TryIt } from "./parts.js";

const LINKS = shifts(
	{ nodes: 160, events: 1500, strength: 90, untidy: true },
	3,
);
const WIDTHS = [1, 5, 15, 30, 60, 120, 240, 480, 960];
const split = { kind: "time" } as const;

export function Time(): JSX.Element {
	const [step, setStep] = useState(0);
	const [alpha, setAlpha] = useState(0.5);
	const [decay, setDecay] = useState(false);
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
	const byWidth = useJob(["time by width"], (controls) =>
		withNetwork(LINKS, (network) =>
			network.evaluate({
				methods: WIDTHS.map((layer) => ({ id: "synchrony", layer })),
				split,
				...controls,
			}),
		),
	).value?.results;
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
			<TryIt question="Which layer width makes timing most useful, and why is the widest so poor?">
				{byWidth &&
					`Layers of ${WIDTHS[byWidth.indexOf(bestOf(byWidth))]} minutes, with an AUC of ${fixed(bestOf(byWidth).auc)} against ${fixed(byWidth.at(-1)?.auc ?? 0)} for the widest. `}
				Narrow layers miss people who were on duty minutes apart. Wide ones hold
				every shift, so everyone looks alike. Decay helps because the old shifts
				no longer apply.
			</TryIt>
		</>
	);
}
