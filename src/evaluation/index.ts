// The one way to judge a commit: a scratch checkout, then the stages in order, with readers for the metrics.

export { Checkout } from "./checkout/checkout";
export { isLockfile } from "./checkout/lockfiles";
export { type Measured, runMeasurement, type StepOptions } from "./commands";
export { prepareCommit, type StageResult } from "./pipeline";
export { Transcript } from "./transcript";
export { CommitFailed, type TrialCheckout, withTrialCheckout } from "./trial-checkout";
