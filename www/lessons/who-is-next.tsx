import type { NextReport } from "linkcast";
import type { JSX } from "preact";
import { Segmented } from "../parts/controls.js";
import { Outcome } from "../parts/job.js";
import { messages } from "../samples/generators.js";
import { pool, useJob } from "../state/engine.js";
import { type Stream, useNextReport } from "../views/next/parts.js";
import { Replay } from "../views/next/replay.js";
import { standing } from "./claims.js";
import { Ink, TryIt } from "./parts.js";
import { played, wholeUpTo } from "./play.js";

const EVENTS = 1500;
/** The percentage of messages that answer a recent one. */
const OFFICES = { chatty: 70, silent: 0 };
type Office = keyof typeof OFFICES;

/** There are only two, so they stay for as long as the page does. */
const streams = new Map<Office, Stream>();

async function streamOf(office: Office): Promise<Stream> {
	const known = streams.get(office);
	if (known) return known;
	const network = await pool.fromLinks(
		messages({ events: EVENTS, strength: OFFICES[office] }, 1),
		{ directed: true },
	);
	const stream = {
		key: `office ${office}`,
		network,
		summary: await network.summary(),
	};
	streams.set(office, stream);
	return stream;
}

function result({ results: [learned, recency] }: NextReport): string {
	return `Over all the tested messages, the learned method has an MRR of ${standing(learned?.mrr ?? 0, "recency", recency?.mrr ?? 0)}.`;
}

function Watch({ stream }: { stream: Stream }): JSX.Element {
	const [step, setStep] = played<number>("step", 0, wholeUpTo(EVENTS));
	const job = useNextReport(stream, { methods: ["next", "recency"] });
	const span = stream.summary.time;
	return (
		<Outcome job={job} doing="Learning from the past">
			{(report) => (
				<>
					{span && (
						<Replay
							stream={stream}
							span={span}
							report={report}
							step={step}
							onStep={setStep}
						/>
					)}
					<p role="status">{result(report)}</p>
				</>
			)}
		</Outcome>
	);
}

export function WhoIsNext(): JSX.Element {
	const [office, setOffice] = played<Office>("office", "chatty", (name) =>
		Object.hasOwn(OFFICES, name),
	);
	const job = useJob(["office", office], () => streamOf(office));
	return (
		<>
			<p>
				Someone starts a message. To whom? <Ink as="structure">Recency</Ink>{" "}
				guesses whoever they last heard from or wrote to. A{" "}
				<Ink as="predicted">learned method</Ink> also weighs who owes whom an
				answer, and who is written to often. Each guess earns 1 over the true
				recipient's place in the list, and the mean of that is the{" "}
				<strong>MRR</strong>.
			</p>
			<div class="row">
				<Segmented
					label="A made-up office"
					value={office}
					onChange={setOffice}
					choices={[
						["chatty", "People answer"],
						["silent", "Nobody answers"],
					]}
				/>
			</div>
			<Outcome job={job} doing="Writing the messages">
				{(stream) => <Watch key={stream.key} stream={stream} />}
			</Outcome>
			<TryIt question="Switch to the office where nobody answers, and compare the two MRRs with those before. What is left to go on?">
				Habit. There, people write to their own team, and most of all to its
				head, whatever happened a moment ago. Recency sees only the last
				contact. A learned method finds out from the past how much that is
				worth, and counts as well.
			</TryIt>
		</>
	);
}
