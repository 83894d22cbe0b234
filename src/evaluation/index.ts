// The one way to judge a commit: a scratch checkout, then the stages in order, with readers for the metrics.

export { Checkout } from "./checkout/checkout";
export { isLockfile } from "./checkout/lockfiles";
export type { StepOptions } from "./commands";
export { type Measured, type MeasureOptions, measureOnce } from "./measure";
export { prepareCommit, type StageResult } from "./pipeline";
export { findFixedTimeTool, TOTALS } from "./readers/advice";
export type { Yardstick } from "./readers/conform";
export { findLooseNumbers } from "./readers/loose-numbers";
export type { Reading } from "./readers/metrics";
export { startsBenchmarkTool } from "./readers/tools";
export { findCommittedSecret, secretMask } from "./secrets";
export { Transcript } from "./transcript";
export { CommitFailed, type TrialCheckout, withTrialCheckout } from "./trial-checkout";
