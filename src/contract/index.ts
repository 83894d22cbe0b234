// What crosses a boundary: the config, messages between processes, what is stored, JSON output, and errors.

export { COMMAND_LINE_TYPES, type CommandLineType, type NamedAgent, type Price } from "./config/agents";
export {
  type Budget,
  CONFIG_FILE_NAME,
  type Config,
  type EvaluatorConfig,
  isConfigFileName,
  WALL_MS,
} from "./config/config";
export { evaluatorSchema } from "./config/evaluator";
export { identifier } from "./config/fields";
export { checkConfig, locateInConfig, MAX_CONFIG_BYTES, parseConfig } from "./config/parse";
export {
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
  type PageMessage,
  type Parts,
  type ProgressPoint,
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
  Request,
  RunState,
  StoredExperiment,
  StoredJob,
  StoredLease,
  StoredRun,
  Suggestion,
  Verdict,
} from "./experiment";
export {
  type Attempt,
  type BriefedCommit,
  type Briefing,
  type CandidateCommit,
  type Failure,
  type FailureReason,
  isSkip,
  type Job,
  type JobReport,
  type JobResult,
  type Lease,
  outcomeOf,
  type Setback,
  type Stage,
  type Usage,
} from "./job";
export type {
  AskModel,
  ModelAnswer,
  ModelMessage,
  ModelQuestion,
  ModelReply,
  ToolCall,
  ToolDescription,
} from "./model-relay";
export { nearestName } from "./nearest-name";
export {
  type Announcement,
  type ClaimAnswer,
  type ClaimQuestion,
  type Presence,
  QUEUE_PROTOCOL,
  type QueuedJob,
  type QueuedReport,
  readMessage,
} from "./queue-messages";
export type { KeptPart, Shrunk } from "./shrunk";
export type { Comparison, ProofOptions, Verification, VerifyVerdict } from "./verification";
export type { ArmView, Axis, EliteView, FrontMember, IslandView, JobView, Spend, Status } from "./views";
export { type FromWorker, HEARTBEAT_MS, type ToWorker } from "./worker-messages";
export type { Experiment, Workspace } from "./workspace";
