// The one way to judge a commit: a scratch checkout, then the stages in order, with readers for the metrics.

export { Checkout } from "./checkout/checkout";
export { isLockfile } from "./checkout/lockfiles";
export { combineMeasurements } from "./combine";
export type { Measured, StepOptions } from "./evaluator";
export { MAX_RESULT_BYTES, readMetrics } from "./readers/metrics";
export { CommitFailed, type Rig, withRig } from "./rig";
export { Transcript } from "./transcript";
