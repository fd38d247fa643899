import { toCsv } from "linkcast";
import type { JSX } from "preact";
import { brief, count, moment } from "../../format.js";
import { CopyAsCode, callOf, SaveButton } from "../../parts/export.js";
import { Card, Facts, Outcome } from "../../parts/job.js";
import { type Dataset, dataset, failure } from "../../state/dataset.js";
import { useJob } from "../../state/engine.js";
import { isOwn } from "../../state/source.js";
import { Activity } from "./activity.js";
import { NodeTable } from "./nodes.js";
import { Reading } from "./reading.js";
import { OwnData, Samples } from "./sources.js";

/** Shortest paths are measured unasked if that takes at most this many steps. */
const PATH_WORK = 5e8;

function Statistics({
	data: { key, network, summary, source },
}: {
	data: Dataset;
}): JSX.Element {
	const options = { paths: summary.nodes * summary.links <= PATH_WORK };
	const job = useJob(["statistics", key], (controls) =>
		network.statistics({ ...options, ...controls }),
	);
	const { nodes, links, events, timestamps, time } = summary;
	const tools = (
		<>
			<SaveButton
				file="statistics.csv"
				of="the statistics"
				content={
					job.value &&
					(() => toCsv([{ nodes, links, events, timestamps, ...job.value }]))
				}
			/>
			<SaveButton
				file="network.gexf"
				of="the network"
				content={() => network.toGexf()}
			/>
			<SaveButton
				file="network.linkcast"
				of="the network"
				kind="Saved network"
				content={() => network.save()}
			/>
			<CopyAsCode source={source} result={callOf("statistics", options)} />
		</>
	);
	return (
		<Card title="Summary" wide tools={tools}>
			<Outcome job={job} doing="Measuring the network">
				{(shape) => {
					const facts: [string, string | undefined][] = [
						["Nodes", count(nodes)],
						["Links", count(links)],
						["Events", count(events)],
						["Time stamps", time && count(timestamps)],
						["First", time && moment(time.first, time)],
						["Last", time && moment(time.last, time)],
						["Mean degree", brief(shape.averageDegree)],
						["Density", brief(shape.density)],
						["Clustering", brief(shape.clustering)],
						["Components", count(shape.components)],
						["Diameter", shape.diameter?.toString()],
						["Mean path", shape.averagePathLength?.toFixed(2)],
					];
					return (
						<Facts
							facts={facts.filter(
								(fact): fact is [string, string] => fact[1] !== undefined,
							)}
						/>
					);
				}}
			</Outcome>
		</Card>
	);
}

export function DataStep(): JSX.Element {
	const data = dataset.value;
	const unread = failure.value?.inNodes ? undefined : failure.value?.source;
	const source = unread ?? data?.source;
	// A file that needs correcting comes first.
	const first = unread !== undefined && isOwn(unread);
	return (
		<div class="cards">
			{first && <Reading key={unread.id} source={unread} notes={undefined} />}
			<OwnData />
			<Samples />
			{source && !first && (
				<Reading
					key={source.id}
					source={source}
					notes={unread ? undefined : data?.summary.notes}
				/>
			)}
			{data && <NodeTable data={data} />}
			{data && <Statistics data={data} />}
			{data?.summary.time && (
				<Activity key={data.key} data={data} span={data.summary.time} />
			)}
		</div>
	);
}
