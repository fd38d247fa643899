import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

/** A `details` element whose content is not rendered, or loaded, until it is opened. */
export function Disclosure({
	summary,
	startsOpen = false,
	children,
}: {
	startsOpen?: boolean;
	summary: ComponentChildren;
	children: ComponentChildren;
}): JSX.Element {
	const [open, setOpen] = useState(startsOpen);
	return (
		<details
			open={open}
			onToggle={(event) => setOpen(event.currentTarget.open)}
		>
			<summary>{summary}</summary>
			{open && children}
		</details>
	);
}
