/** What passes between a pool and its workers. */

import type { Failure } from "../errors.js";
import type { Request } from "../requests.js";
import type { Progress } from "../types.js";

export type Call = Pick<Request, "operation" | "inputs">;

export type ToWorker =
	| { kind: "start"; module: WebAssembly.Module }
	| { kind: "forget"; network: number }
	/** Without `network`, a function of the module. `source` comes along until the worker has read it. */
	| {
			kind: "call";
			call: Call;
			progress: boolean;
			network?: number | undefined;
			source?: Call | undefined;
	  };

export type FromWorker =
	| { kind: "loaded" }
	| { kind: "progress"; progress: Progress }
	| { kind: "result"; result: unknown }
	| { kind: "failure"; failure: Failure };
