// An experiment on the disk: the SQLite snapshot, the journal of changes since, the writer's lock, the inbox for other
// processes' requests, and the outcomes that a server was told.

export { evolutionBudget } from "./budget/evolution-budget";
export { spendOf } from "./budget/spend";
export { assertQueueable, assertResumable, assertSameEvaluator, assertSameObjectives } from "./compatibility";
export { folderDisk, replaceFile } from "./disk";
export { gatesOf, storedProbes } from "./gates";
export { candidateOfJob, type ExperimentStandings, measuredBy, readStandings, toHistory, toOutcome } from "./history";
export { followWithCopy } from "./home/copy";
export { placeExperiment, type StartedConfig, saveStartedConfig, settleHome, startedConfigs } from "./home/place";
export { repairExperiment } from "./home/repair";
export { type Inbox, openInbox } from "./inbox/inbox";
export { drainInbox, isStored, type Steering, toChange } from "./inbox/requests";
export { isRunning, MAX_HINT_LENGTH, submitRequest, waitForEnd } from "./inbox/submit";
export { type JobTexts, readJobTexts, writeJobTexts } from "./job-texts";
export {
  assertIdle,
  assertNotDetached,
  type DetachedHold,
  detachedLog,
  forgetDetached,
  holdDetached,
  openDetachedLog,
  readDetached,
} from "./lock/detached";
export { type HeldJournal, holdArmsJournal, lockExperiment, withStore } from "./lock/holding";
export { noteHosted, takeInterrupted } from "./lock/hosted";
export { type Lock, releaseLockOfThread, runHolders } from "./lock/lock";
export { DROPPED, effectsOf, notebookOf, surelyGains } from "./notebook";
export { ArmsJournal } from "./outcomes/journal";
export { type Entry, findArm, genomeOfArm, type Lineup, type Offer, type Pool, type StoredArm } from "./outcomes/pool";
export { ArmsReader, eachOutcome } from "./outcomes/reader";
export { nearestProfile, profileChecks, profileView } from "./profiles";
export { StoreReader } from "./reader";
export { acceptedFacts, type Change, emptyState, ordinalOf, type State } from "./state";
export { Store } from "./store";
