import { type ChildProcess, fork } from "node:child_process";
import { hostname } from "node:os";
import { join } from "node:path";
import {
  type AskModel,
  type Experiment,
  type FromWorker,
  type Job,
  type JobReport,
  type Lease,
  type ModelAnswer,
  type ModelQuestion,
  messageOf,
  outcomeOf,
  type Stage,
  type ToWorker,
  UserError,
} from "../contract";
import { signalProcess, type Variables } from "../host";
import type { FleetListener } from "./fleet";
import { WorkerLog } from "./local-log";

/** How long a worker gets to clear up before it is killed and the fleet does that for it. */
const EXIT_GRACE_MS = 3000;
/** A worker that does not confirm a cancellation within this time is frozen, and counts as dead. */
const CANCEL_GRACE_MS = 60_000;

export interface WorkerOptions {
  readonly experiment: Experiment;
  /** The path of dist/worker.js. */
  readonly workerScript: string;
  /** Laid over this process's environment. */
  readonly env?: Variables | undefined;
  /** Only the extension host has one. */
  readonly askModel?: AskModel | undefined;
}

/** The fleet's end of one worker process. */
export class LocalWorker {
  /** The job that it holds, also a cancelled one until the worker has let go of it. */
  lease: Lease | null = null;
  private readonly child: ChildProcess;
  private readonly log: WorkerLog;
  private readonly exited: Promise<void>;
  private readonly questions = new Map<number, AbortController>();
  private cancelTimer: NodeJS.Timeout | undefined;
  private isClosing = false;

  constructor(
    private readonly index: number,
    private readonly options: WorkerOptions,
    private readonly listener: Omit<FleetListener, "warn">,
  ) {
    const { experiment, workerScript, env } = options;
    this.log = new WorkerLog(join(experiment.workspace.stateDir, "logs", `worker-${index}.log`));
    // Detached, so that Ctrl-C reaches only the scheduler, which decides what ends when.
    this.child = fork(workerScript, [], {
      // A small heap makes each process that the worker starts cheaper.
      execArgv: ["--max-semi-space-size=1"],
      detached: true,
      env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["ignore", this.log.descriptor, this.log.descriptor, "ipc"],
    });
    this.log.note(`started as process ${this.child.pid}`);
    this.child.on("message", (message: FromWorker) => this.receive(message));
    this.exited = new Promise<string>((resolve) => {
      this.child.on("exit", (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`));
      this.child.on("error", (error) => resolve(`could not be started: ${error.message}`));
    }).then((how) => this.died(how));
    this.send({ type: "start", experiment, worker: index });
  }

  run(job: Job): void {
    this.lease = { ordinal: job.ordinal, token: job.token };
    this.send({ type: "job", job });
  }

  cancel(): void {
    if (!this.lease || this.cancelTimer || this.isClosing) return;
    this.send({ type: "cancel", lease: this.lease });
    this.cancelTimer = setTimeout(() => this.died("stopped answering"), CANCEL_GRACE_MS);
  }

  async close(): Promise<void> {
    this.isClosing = true;
    clearTimeout(this.cancelTimer);
    for (const question of this.questions.values()) question.abort();
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), EXIT_GRACE_MS);
    await this.exited;
    clearTimeout(timer);
    this.log.close();
  }

  private receive(message: FromWorker): void {
    if (this.isClosing) return;
    if (message.type === "heartbeat") this.beat(message.lease, message.stage);
    else if (message.type === "claim") this.relay(this.claim(message.lease, message.tree, message.commit));
    else if (message.type === "model-question") void this.answer(message.id, message.question);
    else if (message.type === "model-question-withdrawn") this.questions.get(message.id)?.abort();
    else this.finish(message.type === "report" ? message.report : null);
  }

  private beat(lease: Lease, stage: Stage): void {
    this.listener.heartbeat({ ...lease, at: { host: hostname(), worker: this.index, stage } });
  }

  private async claim(lease: Lease, tree: string, commit: string): Promise<void> {
    this.send({ type: "claim-answer", lease, granted: await this.listener.claim(lease, tree, commit) });
  }

  private finish(report: JobReport | null): void {
    this.log.note(`job ${this.lease?.ordinal}: ${report ? describe(report) : "cancelled"}`);
    clearTimeout(this.cancelTimer);
    this.cancelTimer = undefined;
    this.lease = null;
    if (report) this.relay(this.listener.report(report));
    this.listener.freed();
  }

  private async answer(id: number, question: ModelQuestion): Promise<void> {
    const abort = new AbortController();
    this.questions.set(id, abort);
    const answer = await (this.options.askModel ?? withoutModel)(question, abort.signal).catch(
      (error): ModelAnswer => ({ kind: "failed", detail: messageOf(error) }),
    );
    this.questions.delete(id);
    this.send({ type: "model-answer", id, answer });
  }

  private relay(work: Promise<void>): void {
    work.catch((error) => {
      const unexpected = new UserError(
        `A result could not be taken: ${messageOf(error)}`,
        "Resume the run.",
        "worker-failed",
      );
      this.listener.fail(error instanceof UserError ? error : unexpected);
    });
  }

  private died(how: string): void {
    // Its group holds the git commands that it was waiting for.
    if (this.child.pid && process.platform !== "win32") signalProcess(-this.child.pid, "SIGKILL");
    if (this.isClosing) return;
    const when = this.lease && this.lease.ordinal >= 0 ? ` during job ${this.lease.ordinal}` : "";
    const problem = [`Worker ${this.index} ${how}${when}.`, this.log.lastWords()].filter(Boolean).join("\n");
    this.log.note(how);
    this.listener.fail(
      new UserError(
        problem,
        `No reported result is lost: resume the run. Its log is ${this.log.path}.`,
        "worker-failed",
      ),
      this.lease,
    );
  }

  private send(message: ToWorker): void {
    // Sending fails only when the worker has gone, which its exit reports.
    if (this.child.connected) this.child.send(message, () => {});
  }
}

function describe(report: JobReport): string {
  const { result } = report;
  return `${outcomeOf(report)} after ${result.durationMs} ms${result.commit ? `, commit ${result.commit}` : ""}`;
}

async function withoutModel(): Promise<ModelAnswer> {
  return {
    kind: "fatal",
    code: "agent-unavailable",
    problem: "This run has no editor whose language model an agent could use.",
    remedy: 'Start the experiment in VS Code, or name another agent in "agents".',
  };
}
