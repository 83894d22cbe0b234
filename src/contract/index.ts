// What crosses a boundary: the config, messages between processes, what is stored, JSON output, and errors.

export { COMMAND_LINE_TYPES, type CommandLineType, type NamedAgent, type Price } from "./config/agents";
export {
  type Budget,
  CONFIG_FILE_NAME,
  type Config,
  challengerCalls,
  type EvaluatorConfig,
  isConfigFileName,
} from "./config/config";
export { evaluatorSchema, type MetricRule, type SandboxSettings, sandboxOf } from "./config/evaluator";
export { identifier, innerPath } from "./config/fields";
export type { Start } from "./config/gene-rules";
export { genesSchema } from "./config/genes";
export { asJson, challengeTerms, commandsHash, identityOf, screenHash, termsOf } from "./config/identity";
export { BENCH_MS, CPU_MS, caseOf, INSTRUCTIONS, PEAK_RSS_MB, WALL_MS } from "./config/metric-names";
export { checkConfig, locateInConfig, MAX_CONFIG_BYTES, parseConfig } from "./config/parse";
export {
  DEFAULT_TIME_COLUMN,
  type DiversityMetric,
  type Evolution,
  FITNESS,
  type PostgresSource,
  type RecordsConfig,
  recordsSchema,
  SUPPORT,
  TOKEN_VARIABLE,
} from "./config/records";
export { type ConfigFile, configJsonSchema, type EmbeddingConfig } from "./config/schema";
export {
  type Ancestor,
  type CommitAction,
  type Detail,
  type HostMessage,
  type Influence,
  type IslandMap,
  type Leader,
  type PageData,
  type PageMessage,
  type Parts,
  type PatchFile,
  type ProgressPoint,
  type Proposal,
  pageMessage,
  type Row,
  type RunAction,
} from "./dashboard";
export { type Diagnosis, type Finding, type Noise, type RunEstimate, type Topic, warning } from "./diagnosis";
export {
  atConfigKey,
  type ConfigPlace,
  codeOf,
  type ErrorCode,
  type ErrorReport,
  messageOf,
  ReportedError,
  START_OVER,
  UserError,
} from "./errors";
export type {
  Activity,
  Addition,
  Header,
  Ingestion,
  Request,
  RunState,
  StoredExperiment,
  StoredJob,
  StoredLease,
  StoredRun,
  Suggestion,
} from "./experiment";
export {
  type Failure,
  type FailureReason,
  isBaseline,
  isRepeat,
  isSkip,
  type JobResult,
  type Lease,
  outcomeOf,
  type PassingFault,
  SCREEN_FAILED,
  type Setback,
  type Stage,
  type Usage,
} from "./job";
export type { Briefing, Job, JobReport } from "./messages/job";
export type {
  AskModel,
  ModelAnswer,
  ModelMessage,
  ModelQuestion,
  ModelReply,
  ToolCall,
  ToolDescription,
} from "./messages/model-relay";
export {
  type Announcement,
  type ClaimAnswer,
  type ClaimQuestion,
  type Presence,
  QUEUE_PROTOCOL,
  type QueuedJob,
  type QueuedReport,
  readMessage,
} from "./messages/queue";
export { type FromWorker, HEARTBEAT_MS, type ToWorker } from "./messages/worker";
export { nearestName } from "./nearest-name";
export type { Mark, NotebookEntry } from "./notebook";
export type { Optimized, OptimizePlan } from "./optimize";
export { type HotSpot, PROFILE, type Profile, type ProfileView } from "./profile";
export type { KeptPart, Shrunk } from "./shrunk";
export { type Detached, type DetachedRecord, detachedSchema, type Work } from "./stored/detached";
export { headerChangeSchema, ingestionSchema, leaseSchema, requestSchema, storedJobSchema } from "./stored/experiment";
export {
  FACT_SCHEMAS,
  factsSchema,
  failureSchema,
  resultSchema,
  usageSchema,
  verificationSchema,
} from "./stored/facts";
export { CHALLENGE_FOLDER, type Gates, type Probe, SAME_OUTPUT, type TestTally, WORKLOAD } from "./stored/gates";
export {
  eliteSchema,
  genomeSchema,
  islandSchema,
  metricsSchema,
  numbersSchema,
  planSchema,
  savedValueSchema,
} from "./stored/search";
export {
  type CheckFact,
  type CheckResult,
  type Comparison,
  type ExperimentFacts,
  type ProofOptions,
  ProofStopped,
  toVerdictCheck,
  VERDICT,
  type Verification,
  type VerifyVerdict,
} from "./verification";
export type {
  ArmView,
  Axis,
  EditView,
  Effect,
  EliteView,
  Estimate,
  FrontMember,
  ImportanceView,
  Intervals,
  IslandView,
  JobView,
  PartImportance,
  PassedOverView,
  Refutation,
  ShrunkView,
  Spend,
  Status,
} from "./views";
export type { Copied, Experiment, Repair, Workspace } from "./workspace";
