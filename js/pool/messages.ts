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

/** A worker's place in one run of a call that several share. The core's `Crew` explains how. */
export interface Seat {
	crew: number;
	/** The most members that any run has. */
	size: number;
	/** Of the first unfinished loop. */
	part: number;
	/** The parcels of other workers that this one has not had yet. */
	parcels: Uint8Array[];
}

export type ToWorker =
	| { kind: "disband"; crew: number }
	| { kind: "start"; module: WebAssembly.Module }
	| { kind: "forget"; network: number }
	/** Without `network`, a function of the module. */
	| {
			kind: "call";
			call: Call;
			progress: boolean;
			network?: number | undefined;
			update?: Update | undefined;
			seat?: Seat | undefined;
	  };

export type FromWorker =
	| { kind: "updated" }
	| { kind: "trained"; key: string; text: string }
	| { kind: "progress"; progress: Progress }
	| { kind: "sharing"; parts: number }
	/** The call has stopped until the other members have done their parts. */
	| { kind: "parcel"; parcel: Uint8Array }
	| { kind: "result"; result: unknown }
	| { kind: "failure"; failure: Failure };
