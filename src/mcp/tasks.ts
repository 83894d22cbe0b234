// Clients give up on a call after about a minute. So long work is a task: its call returns at once, and `wait` polls it.
import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import { messageOf, type ProofOptions, ProofStopped, UserError } from "../contract";
import { answer, READS, STEERS, type ToolContext } from "./tool";

const WAIT_SECONDS = { usual: 30, most: 50 };
const MAX_KEPT = 50;

interface Task {
  readonly id: number;
  readonly name: string;
  readonly controller: AbortController;
  readonly ended: Promise<void>;
  readonly state: { progress: string; result: CallToolResult | null };
}

/** One runs at a time: two would disturb each other's timings, and an impatient agent could pile them up. */
export class Tasks {
  private readonly kept: Task[] = [];

  start(
    name: string,
    work: (options: ProofOptions & { readonly signal: AbortSignal }) => Promise<CallToolResult>,
  ): CallToolResult {
    const latest = this.kept.at(-1);
    if (latest && !latest.state.result) {
      const problem = `Task ${latest.id} (${latest.name}) is still running.`;
      throw new UserError(problem, "Call wait for its result, or cancel.", "held");
    }
    const id = (latest?.id ?? 0) + 1;
    const controller = new AbortController();
    const { signal } = controller;
    const state: Task["state"] = { progress: "Starting", result: null };
    const onProgress = (message: string): void => {
      state.progress = message;
    };
    const ended = work({ signal, onProgress })
      .catch((error: unknown) => {
        const cause = signal.aborted && !(error instanceof ProofStopped) ? signal.reason : error;
        return { ...answer(messageOf(cause)), isError: !signal.aborted };
      })
      .then((result) => {
        state.result = result;
      });
    if (this.kept.push({ id, name, controller, ended, state }) > MAX_KEPT) this.kept.shift();
    return answer(`Task ${id} (${name}) has started. Call wait for its result.`);
  }

  async wait(id: number | undefined, timeoutMs: number): Promise<CallToolResult> {
    const task = this.find(id);
    await Promise.race([task.ended, sleep(timeoutMs, undefined, { ref: false })]);
    const { result, progress } = task.state;
    return result ?? answer(`Task ${task.id} (${task.name}) is still running: ${progress}`, "Call wait again.");
  }

  cancel(id: number | undefined): void {
    const task = this.find(id);
    task.controller.abort(new UserError(`Task ${task.id} was cancelled.`, "Your files are unchanged.", "interrupted"));
  }

  async cancelAll(): Promise<void> {
    for (const { id } of this.kept) this.cancel(id);
    await Promise.all(this.kept.map(({ ended }) => ended));
  }

  private find(id: number | undefined): Task {
    const task = this.kept.findLast((each) => id === undefined || each.id === id);
    if (task) return task;
    throw new UserError(
      id === undefined ? "No task has been started." : `There is no task ${id}.`,
      "Tasks come from set_up, start, measure and verify, and end with this server. For a run, call status.",
      "bad-call",
    );
  }
}

export function addTaskTools({ server, tasks }: ToolContext): void {
  const task = z.int().min(1).optional().describe("Default: the latest.");
  server.registerTool(
    "wait",
    {
      title: "Wait for a task",
      description:
        "Gives the result of set_up, start, measure or verify as soon as there is one, or else the progress.",
      inputSchema: z.strictObject({
        task,
        seconds: z.number().min(0).max(WAIT_SECONDS.most).default(WAIT_SECONDS.usual).describe("The longest wait."),
      }),
      annotations: READS,
    },
    ({ task, seconds }) => tasks.wait(task, seconds * 1000),
  );

  server.registerTool(
    "cancel",
    {
      title: "Cancel a task",
      description: "Ends a task of set_up, measure or verify. To end a search, call stop.",
      inputSchema: z.strictObject({ task }),
      annotations: STEERS,
    },
    ({ task }) => {
      tasks.cancel(task);
      return tasks.wait(task, WAIT_SECONDS.usual * 1000);
    },
  );
}
