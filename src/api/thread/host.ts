// The strategy can think for seconds, and the editor's extension host serves every extension from one thread. So the
// editor runs an experiment in a thread of its own, which still ends with the window.
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { type Experiment, type ModelAnswer, messageOf, ReportedError, type Status } from "../../contract";
import type { Notice } from "../../scheduler";
import { releaseLockOfThread } from "../../store";
import type { Run, RunOptions } from "../run";
import type { FromThread, Task, ToThread } from "./messages";

/** Its state is not at hand: an `ExperimentWatch` follows that. */
export type RunInThread = Pick<Run, "done" | "request" | "onNotice">;

/** Like `startRun`. */
export function startRunInThread(experiment: Experiment, { askModel, ...options }: RunOptions): Promise<RunInThread> {
  const listeners: ((notice: Notice) => void)[] = [];
  const unheard: Notice[] = [];
  const questions = new Map<number, AbortController>();
  let status: Status | undefined;

  return new Promise((resolve, reject) => {
    const task = { kind: "run", experiment, options, hasModel: askModel !== undefined } as const;
    const { send, ended } = startThread(options.packageDir, task, async (message) => {
      switch (message.type) {
        case "started":
          return resolve({
            done,
            request: (request) => send({ type: "request", request }),
            onNotice(listener) {
              listeners.push(listener);
              for (const notice of unheard.splice(0)) listener(notice);
            },
          });
        case "notice":
          if (listeners.length === 0) unheard.push(message.notice);
          for (const listener of listeners) listener(message.notice);
          return;
        case "model-question": {
          const { id, question } = message;
          const withdrawal = new AbortController();
          questions.set(id, withdrawal);
          const answer = await askModel?.(question, withdrawal.signal).catch(
            (error): ModelAnswer => ({ kind: "failed", detail: messageOf(error) }),
          );
          questions.delete(id);
          return answer && send({ type: "model-answer", id, answer });
        }
        case "model-question-withdrawn":
          return questions.get(message.id)?.abort();
        case "finished":
          status = message.status;
      }
    });
    const done: Promise<Status> = ended
      .finally(() => {
        for (const withdrawal of questions.values()) withdrawal.abort();
      })
      .then(() => status ?? Promise.reject(new Error("The run's thread ended without a result")));
    done.catch(reject);
  });
}

export function rebuildInThread(experiment: Experiment, packageDir: string): Promise<void> {
  return startThread(packageDir, { kind: "rebuild", experiment }, () => {}).ended;
}

/**
 * `ended` settles when the thread has gone and its lock is free. However it ends, Node closes its channels, at which
 * the worker processes remove their scratch folders and exit.
 */
function startThread(
  packageDir: string,
  task: Task,
  receive: (message: FromThread) => void,
): { send(message: ToThread): void; readonly ended: Promise<void> } {
  // The extension host's own options, such as a debugger's port, are not for the thread.
  const thread = new Worker(join(packageDir, "dist", "extension-thread.js"), { workerData: task, execArgv: [] });
  const { threadId } = thread;
  let failure: unknown;
  thread.on("error", (error) => {
    failure ??= error;
  });
  thread.on("message", (message: FromThread) => {
    if (message.type === "failed") failure = new ReportedError(message.error);
    else receive(message);
  });
  const ended = new Promise((resolve) => thread.once("exit", resolve)).then(() => {
    releaseLockOfThread(task.experiment.workspace.stateDir, threadId);
    if (failure) throw failure;
  });
  return { send: (message) => thread.postMessage(message), ended };
}
