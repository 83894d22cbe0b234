import type { Job, JobReport, Lease, Stage, UserError } from "../contract";
import type { Metrics } from "../search";

export interface Heartbeat extends Lease {
  /** Null while the job waits in the fleet's queue. */
  readonly at: { readonly host: string; readonly worker: number; readonly stage: Stage } | null;
}

/** How a fleet talks to the scheduler. Anything may come late or twice: the lease's token decides what counts. */
export interface FleetListener {
  /** Renews a lease. A fleet must send one every few seconds for each job that it holds. */
  heartbeat(heartbeat: Heartbeat): void;
  /** Asks whether the tree is new, and so worth evaluating. Two jobs that run at once may both be told so. */
  claim(lease: Lease, tree: string, commit: string): Promise<boolean>;
  /** The report's commit must be in the scheduler's repository. Resolves once the result is durable. */
  report(report: JobReport): Promise<void>;
  /** `freeSlots` may have grown. */
  freed(): void;
  /** Something that the user should know, which does not stop the run. */
  warn(message: string): void;
  /** The fleet cannot go on. `lost` is the job that a worker held when it died. */
  fail(error: UserError, lost?: Lease | null): void;
}

/** What a fleet of other machines needs besides. */
export interface RemoteListener extends FleetListener {
  /** Whether the lease is the one that counts. It may be from before a resume. */
  isCurrent(lease: Lease): boolean;
  /** Another host's own measurements of the root. They may come again and again. */
  baseline(host: string, rounds: readonly Metrics[]): void;
  /** News that is no warning. */
  inform(message: string): void;
}

/** Gets jobs to workers. */
export interface Fleet<Listener extends FleetListener = FleetListener> {
  /** True when a job's commit reaches the scheduler's repository only with its report. */
  readonly isRemote?: boolean;
  start(listener: Listener): Promise<void>;
  /** How many more jobs `dispatch` takes now. */
  freeSlots(): number;
  /** After a resume, a job may be dispatched again under the token that it had. */
  dispatch(job: Job): void;
  /** Gives a job up. No report is needed any more. */
  cancel(lease: Lease): void;
  /** Ends what still runs, and resolves when nothing of the fleet is left. */
  close(): Promise<void>;
}
