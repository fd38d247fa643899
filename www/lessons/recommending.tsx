import type { PooledNetwork, Prediction } from "linkcast";
import type { JSX } from "preact";
import { MUTED, STRUCTURE } from "../charts/colours.js";
import { BarChart } from "../charts/results.js";
import { Slider } from "../parts/controls.js";
import { Outcome } from "../parts/job.js";
import { viewings } from "../samples/generators.js";
import { useJob, withNetwork } from "../state/engine.js";
import { Destinations } from "../views/next/parts.js";
import { standing } from "./claims.js";
import { Ink, TryIt } from "./parts.js";
import { played, wholeUpTo } from "./play.js";

const USERS = 180;
const LIST_LENGTH = 5;
/** For one user, the product of degrees ranks films by popularity. */
const METHODS = ["l3", "pa"] as const;

function withClub<T>(
	strength: number,
	use: (network: PooledNetwork) => Promise<T>,
): Promise<T> {
	return withNetwork(viewings({ users: USERS, strength }, 1), use, {
		bipartite: true,
	});
}

async function recalls(
	network: PooledNetwork,
): Promise<[taste: number, fame: number]> {
	const split = { kind: "random", fraction: 0.2, repeats: 3 } as const;
	const { results } = await network.evaluate({
		methods: METHODS,
		split,
		perNode: { k: LIST_LENGTH },
	});
	const [taste = 0, fame = 0] = results.map((result) => result.perNode?.recall);
	return [taste, fame];
}

async function shelf(
	network: PooledNetwork,
	user: string,
): Promise<{ chosen: string[]; lists: Prediction[][] }> {
	const events = await network.events();
	const lists = METHODS.map((method) =>
		network.predict({ method, node: user, top: LIST_LENGTH, reasons: 1 }),
	);
	return {
		chosen: events
			.filter(({ source }) => source === user)
			.map(({ target }) => target),
		lists: await Promise.all(lists),
	};
}

export function Recommending(): JSX.Element {
	const [strength, setStrength] = played<number>("taste", 70, wholeUpTo(100));
	const [user, setUser] = played<number>(
		"user",
		12,
		(value) => value > 0 && wholeUpTo(USERS)(value),
	);
	const lists = useJob(["shelf", strength, user], () =>
		withClub(strength, (network) => shelf(network, String(user))),
	);
	const test = useJob(["recalls", strength], () => withClub(strength, recalls));
	const tasteless = useJob(["recalls", 0], () => withClub(0, recalls)).value;
	return (
		<>
			<p>
				Users link only to films, so a user and a film never have a common
				neighbour. The evidence is <Ink as="structure">three steps</Ink> long:
				you chose a film, someone else chose it too, and they also chose
				another. The rival to beat is simple: offer everyone what is popular.
			</p>
			<div class="row">
				<Slider
					label="Choices in the favourite genre"
					min={0}
					max={100}
					step={10}
					value={strength}
					shown={`${strength}%`}
					onChange={setStrength}
				/>
				<Slider
					label="User"
					min={1}
					max={USERS}
					step={1}
					value={user}
					onChange={setUser}
				/>
			</div>
			<Outcome job={lists} doing="Recommending">
				{({ chosen, lists: [byTaste = [], byFame = []] }) => (
					<>
						<p class="muted">This made-up user chose: {chosen.join(", ")}.</p>
						<div class="beside">
							<Destinations
								title="By three-step paths"
								list={byTaste}
								chances={false}
							/>
							<Destinations
								title="By popularity"
								list={byFame}
								chances={false}
							/>
						</div>
					</>
				)}
			</Outcome>
			<Outcome job={test} doing="Testing">
				{([taste, fame]) => (
					<>
						<p>
							To judge them, <Ink as="hidden">hide a fifth of the choices</Ink>{" "}
							and give each user a list of {LIST_LENGTH}. Recall is the share of
							a user's hidden films that are on it.
						</p>
						<p class="verdict" role="status">
							Paths have a recall of {standing(taste, "popularity", fame)}.
						</p>
						<BarChart
							title="Hidden films found"
							axis={`Recall at ${LIST_LENGTH}`}
							bars={[
								{ label: "Three-step paths", value: taste, colour: STRUCTURE },
								{ label: "Popularity", value: fame, colour: MUTED },
							]}
						/>
					</>
				)}
			</Outcome>
			<TryIt question="Take taste away: set the favourite genre's share to 0. Is a personal list still worth making?">
				{tasteless &&
					`Paths then have a recall of ${standing(tasteless[0], "popularity", tasteless[1])}. `}
				Where people do not differ, the best guess for each is what is popular
				with all. So always test a recommender against popularity.
			</TryIt>
		</>
	);
}
