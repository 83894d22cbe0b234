// The entry of dist/extension-thread.js. It does one task and ends. A bug ends it too, and reaches the host as an error.
import { parentPort, workerData } from "node:worker_threads";
import { type AskModel, type ModelAnswer, UserError } from "../../contract";
import { rebuildExperiment } from "../rebuild";
import { type Run, startRun } from "../run";
import type { FromThread, Task, ToThread } from "./messages";

const awaitedAnswers = new Map<number, (answer: ModelAnswer) => void>();
let questionCount = 0;
let run: Run | undefined;

function send(message: FromThread): void {
  parentPort?.postMessage(message);
}

const askHost: AskModel = (question, signal) => {
  const id = questionCount++;
  signal.addEventListener("abort", () => send({ type: "model-question-withdrawn", id }));
  send({ type: "model-question", id, question });
  return new Promise((resolve) => awaitedAnswers.set(id, resolve));
};

async function perform(task: Task): Promise<void> {
  if (task.kind === "rebuild") return rebuildExperiment(task.experiment);
  run = await startRun(task.experiment, { ...task.options, askModel: task.hasModel ? askHost : undefined });
  // The host follows results on the disk, as it does for a run in a terminal.
  run.onNotice((notice) => notice.kind !== "ingested" && send({ type: "notice", notice }));
  send({ type: "started" });
  send({ type: "finished", status: await run.done });
}

parentPort?.on("message", (message: ToThread) => {
  if (message.type === "request") return run?.request(message.request);
  awaitedAnswers.get(message.id)?.(message.answer);
  awaitedAnswers.delete(message.id);
});

void perform(workerData)
  .catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    send({ type: "failed", error: error.toReport() });
  })
  // In a thread this ends only the thread.
  .then(() => process.exit());
