import type { Lease, Stage } from "../job";
import type { Experiment } from "../workspace";
import type { Job, JobReport } from "./job";
import type { ModelAnswer, ModelQuestion } from "./model-relay";

/** A worker renews its lease this often. */
export const HEARTBEAT_MS = 2000;

export type ToWorker =
  | { readonly type: "start"; readonly experiment: Experiment; readonly worker: number }
  | { readonly type: "job"; readonly job: Job }
  | { readonly type: "cancel"; readonly lease: Lease }
  | { readonly type: "claim-answer"; readonly lease: Lease; readonly granted: boolean }
  | { readonly type: "model-answer"; readonly id: number; readonly answer: ModelAnswer };

export type FromWorker =
  | { readonly type: "heartbeat"; readonly lease: Lease; readonly stage: Stage }
  | { readonly type: "claim"; readonly lease: Lease; readonly tree: string; readonly commit: string }
  | { readonly type: "report"; readonly report: JobReport }
  | { readonly type: "cancelled"; readonly lease: Lease }
  /** A turn for the editor's language model, which only the extension host can reach. */
  | { readonly type: "model-question"; readonly id: number; readonly question: ModelQuestion }
  | { readonly type: "model-question-withdrawn"; readonly id: number };
