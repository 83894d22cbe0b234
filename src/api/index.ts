// The only door for front ends: open an experiment, act on it, watch it. The files here join the folders below into
// whole operations; the rest is passed on.

export { msUntilReset } from "../agents";
export { findGeneAt } from "../gene-files";
export type { ChangedFile } from "../git";
export { GIT_VARIABLE } from "../host";
export {
  experimentOfDecision,
  type Individual,
  loadWorkspace,
  readIndividuals,
  ServedExperiment,
  type ServeOptions,
  scoreConfiguration,
  toConfiguration,
} from "../live";
export {
  captureWorkingTree,
  DEFAULT_MAX_EVALUATIONS,
  MAX_ROUNDS,
  measureWorkingTree,
  shrinkCommit,
  VerifyStopped,
  verifyCommits,
} from "../proof";
export {
  at,
  DEFAULT_MAX_ROUNDS,
  type Gene,
  type GeneSlot,
  type Metrics,
  MIN_EVALUATED,
  mean,
  metricOf,
  type Objective,
  ROOT_ORDINAL,
  sum,
  toScores,
} from "../search";
export {
  type Answers,
  addGene,
  type ChosenObjective,
  createExample,
  createTemplate,
  DEFAULT_DOCTOR_ROUNDS,
  type FoundMetric,
  findTests,
  findUncommittedPrograms,
  type GeneProposal,
  guessDirection,
  guessObjective,
  isVacant,
  leftToFillIn,
  listExamples,
  listTemplates,
  migrateEnvFile,
  newConfigPath,
  pinnedRootLacksGene,
  proposeGene,
  proposeGenesIn,
  proposeProtected,
  refuseExistingConfig,
  renderConfig,
  runDoctor,
  runTrial,
  type Suggestions,
  setBudget,
  succeedExperiment,
  suggestCommandFor,
  suggestGeneFiles,
  suggestSetup,
  turnOffSandbox,
  valuesQuestion,
  type Wish,
  writeNewConfig,
} from "../setup";
export { findSandboxProblem } from "../shell";
export {
  isRunning,
  MAX_HINT_LENGTH,
  noteHosted,
  readDetached,
  repairExperiment,
  submitRequest,
  takeInterrupted,
  waitForEnd,
} from "../store";
export {
  asRunning,
  ExperimentWatch,
  explainMissingConfig,
  Feed,
  type FeedSource,
  findConfig,
  findRunning,
  jobLog,
  jobsToCsv,
  liveDetail,
  livePage,
  loadExperiment,
  Progress,
  pageHtml,
  readExperiment,
  readJobLog,
  streamPage,
  type WatchChange,
  writePage,
  writeReport,
} from "../views";
export { addCommit, chooseIsland } from "./additions";
export { cleanExperiment } from "./clean";
export { completePlace } from "./config-place";
export { performDetached } from "./detached/perform";
export { agentNeedingWindow, type DetachOptions, startDetached } from "./detached/start";
export {
  applyCandidate,
  candidatePatch,
  createBranch,
  defaultBranchName,
  fileAtCommit,
  filesChanged,
  openAsWorktree,
  resolveCandidate,
} from "./handover";
export { markCandidate, strikeOut } from "./marks";
export { type DraftedBenchmark, draftBenchmark } from "./optimize/draft-benchmark";
export { finishExperiment } from "./optimize/finish";
export { type OptimizeFrontEnd, optimize, prepareOptimize, searchAndFinish } from "./optimize/optimize";
export { startWorker } from "./queue-worker";
export { rebuildExperiment } from "./rebuild";
export { MAX_PROCESSES, type Run, type RunOptions, startRun } from "./run";
export { type RunInThread, rebuildInThread, startRunInThread } from "./thread/host";
