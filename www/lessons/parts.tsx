import type { ComponentChildren, JSX } from "preact";

/** The question that ends a lesson, with its answer folded away. */
export function TryIt({
	question,
	children,
}: {
	question: string;
	children: ComponentChildren;
}): JSX.Element {
	return (
		<section class="try">
			<h2>Try it</h2>
			<p>{question}</p>
			<details>
				<summary>Show the answer</summary>
				<p>{children}</p>
			</details>
		</section>
	);
}

/** A word in the colour that it has in the pictures. */
export function Ink({
	as,
	children,
}: {
	as: "structure" | "timing" | "predicted" | "hidden";
	children: ComponentChildren;
}): JSX.Element {
	return <strong style={{ color: `var(--${as})` }}>{children}</strong>;
}

/** Every pair of different items, each once. */
export const pairsOf = <T,>(items: readonly T[]): [T, T][] =>
	items.flatMap((first, at) =>
		items.slice(at + 1).map((second): [T, T] => [first, second]),
	);
