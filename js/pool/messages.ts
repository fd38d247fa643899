/** What passes between a pool and its workers. */

import type { Failure } from "../errors.js";
import type { Request } from "../requests.js";
import type { Progress } from "../types.js";

export type Call = Pick<Request, "operation" | "inputs">;

/** What to do to a worker's copy of a network before a call: read it afresh, if need be, and catch up. */
export interface Update {
	source: Call | undefined;
	calls: Call[];
}

export type ToWorker =
	| { kind: "start"; module: WebAssembly.Module }
	| { kind: "forget"; network: number }
	/** Without `network`, a function of the module. */
	| {
			kind: "call";
			call: Call;
			progress: boolean;
			network?: number | undefined;
			update?: Update | undefined;
	  };

export type FromWorker =
	| { kind: "updated" }
	| { kind: "trained"; key: string; text: string }
	| { kind: "progress"; progress: Progress }
	| { kind: "result"; result: unknown }
	| { kind: "failure"; failure: Failure };
