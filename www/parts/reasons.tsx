import type { Reason } from "linkcast";
import type { JSX } from "preact";

export function ReasonList({
	reasons,
}: {
	reasons: Reason[] | undefined;
}): JSX.Element | null {
	if (!reasons?.length) return null;
	return (
		<ul class="reasons">
			{reasons.map(({ text }) => (
				<li key={text}>{text}</li>
			))}
		</ul>
	);
}
