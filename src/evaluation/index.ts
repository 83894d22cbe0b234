// The one way to judge a commit: a scratch checkout, then the stages in order, with readers for the metrics.

export { Checkout } from "./checkout/checkout";
export { assertSameCopies, fingerprintCopies, withSameCopies } from "./checkout/copy";
export { checkOutwardLinks } from "./checkout/links";
export { isLockfile } from "./checkout/lockfiles";
export type { StepOptions } from "./commands";
export { commitBroken, commitTwin } from "./gates/altered-commits";
export { judgeSavings, msPerUnit, readsAClock, type TimedPair } from "./gates/own-clock";
export { runProbe, writeProbe } from "./gates/probe";
export { findExtraReport } from "./gates/reports";
export { assertRepeats } from "./gates/same-output";
export { findDifference, linesIn, type Sample, type SampleCall } from "./gates/sample";
export { findSkippedTests } from "./gates/test-tally";
export { type Measured, type MeasureOptions, measureOnce } from "./measure";
export { JUDGING_FOLDER, programsOf, RUNNER_SETTINGS, TEST_FILES, wordsOf } from "./own-code/judges";
export { nameFiles, outlineJudges, type RootFile, type RootFiles, sortRootFiles } from "./own-code/root-files";
export { breakFiles, ignoredError, noiseOf, rewardedError, type Sabotage, startsOwnBuild } from "./own-code/sabotage";
export { prepareCommit, type StageResult } from "./pipeline";
export { canProfile } from "./profilers/profile";
export { findFixedTimeTool, TOTALS } from "./readers/advice";
export type { Yardstick } from "./readers/conform";
export { findLooseNumbers } from "./readers/loose-numbers";
export type { Reading } from "./readers/metrics";
export { metricLines } from "./readers/own-reports";
export { startsBenchmarkTool } from "./readers/tools";
export { findCommittedSecret, secretMask } from "./secrets";
export { Transcript } from "./transcript";
export {
  CommitFailed,
  type TrialCheckout,
  type TrialMeasuring,
  toTrialCheckout,
  withTrialCheckout,
} from "./trial-checkout";
