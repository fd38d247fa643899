export {
	compare,
	fromLinks,
	inspect,
	listMethods,
	memoryUsage,
	type Network,
	readNetwork,
} from "./direct.js";
export { LinkcastError, type LinkcastErrorCode } from "./errors.js";
export type * from "./generated/methods.js";
export type * from "./generated/types.js";
export { init } from "./load.js";
export type {
	EvaluateOptions,
	FeatureTableOptions,
	List,
	OwnMethod,
	SweepOptions,
} from "./network.js";

export {
	createPool,
	type Pool,
	type PooledNetwork,
	type PoolOptions,
} from "./pool/pool.js";
export { type TableOptions, toTable } from "./table.js";
export type * from "./types.js";
export { toCsv, toJson } from "./write.js";
