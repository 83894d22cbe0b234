// The worker process: runs one job at a time for the fleet that forked it, and ends when its channel closes.
import {
  type AskModel,
  type FromWorker,
  HEARTBEAT_MS,
  type Job,
  type Lease,
  type ModelAnswer,
  type Stage,
  type ToWorker,
  UserError,
} from "../contract";
import { claimForParent } from "../host";
import { Replies } from "./replies";
import { runJob } from "./run-job";
import { openWorkbench, type Workbench } from "./workbench";

/** A new stage is told this soon, so that quick jobs send nothing but their report. */
const STAGE_DELAY_MS = 200;
/** After this, what is left falls to the guardian. */
const MAX_SHUTDOWN_MS = 5000;

const claims = new Replies<string, boolean>();
const modelAnswers = new Replies<number, ModelAnswer>();
let bench: Promise<Workbench> | null = null;
let running: { readonly lease: Lease; readonly abort: AbortController; readonly done: Promise<void> } | null = null;
let questionCount = 0;
let isEnding = false;

claimForParent();

function send(message: FromWorker): void {
  // Sending fails only when the channel has closed, which ends this process.
  process.send?.(message, undefined, undefined, () => {});
}

function receive(message: ToWorker): void {
  if (message.type === "start") bench = openWorkbench(message.experiment, message.worker);
  else if (message.type === "claim-answer") claims.deliver(message.lease.token, message.granted);
  else if (message.type === "model-answer") modelAnswers.deliver(message.id, message.answer);
  else if (message.type === "job") {
    const abort = new AbortController();
    running = { lease: message.job, abort, done: serve(message.job, abort.signal).catch(crash) };
  } else if (running?.lease.token === message.lease.token) running.abort.abort();
}

async function serve(job: Job, signal: AbortSignal): Promise<void> {
  if (!bench) throw new Error("A job came before the experiment");
  const lease = { ordinal: job.ordinal, token: job.token };
  const heart = startHeartbeats(lease);
  const claim = (tree: string, commit: string): Promise<boolean> => {
    send({ type: "claim", lease, tree, commit });
    return claims.expect(lease.token, signal);
  };
  try {
    const report = await runJob(await bench, job, { signal, claim, askModel, onStage: heart.enter });
    signal.throwIfAborted();
    send({ type: "report", report });
  } catch (error) {
    if (!signal.aborted) throw error;
    send({ type: "cancelled", lease });
  } finally {
    heart.stop();
  }
}

function startHeartbeats(lease: Lease): { enter(stage: Stage): void; stop(): void } {
  let stage: Stage = "checkout";
  let told: { stage: Stage; atMs: number } | null = null;
  const timer = setInterval(() => {
    if (stage === told?.stage && performance.now() - told.atMs < HEARTBEAT_MS - STAGE_DELAY_MS) return;
    told = { stage, atMs: performance.now() };
    send({ type: "heartbeat", lease, stage });
  }, STAGE_DELAY_MS);
  return {
    enter(next) {
      stage = next;
    },
    stop: () => clearInterval(timer),
  };
}

const askModel: AskModel = async (question, signal) => {
  const id = questionCount++;
  send({ type: "model-question", id, question });
  try {
    return await modelAnswers.expect(id, signal);
  } finally {
    if (signal.aborted) send({ type: "model-question-withdrawn", id });
  }
};

async function end(exitCode: number): Promise<void> {
  if (isEnding) return;
  isEnding = true;
  setTimeout(() => process.exit(exitCode), MAX_SHUTDOWN_MS);
  // The fleet must not take the abort below for a cancellation that it asked for.
  if (process.connected) process.disconnect();
  running?.abort.abort();
  try {
    await running?.done;
    await (await bench)?.close();
  } finally {
    process.exit(exitCode);
  }
}

function crash(error: unknown): void {
  console.error(error instanceof UserError ? error.message : error);
  void end(1);
}

process.on("message", receive);
process.on("disconnect", () => end(0));
process.on("uncaughtException", crash);
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => crash(`Received ${signal}.`));
