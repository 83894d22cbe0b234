// Requests to a run, wherever it is going on.
import * as vscode from "vscode";
import { isRunning, MAX_HINT_LENGTH, setBudget, submitRequest } from "../../api";
import type { Budget, Request } from "../../contract";
import { countOf } from "../../present";
import { editConfig } from "../config/edit";
import { acknowledge } from "../messages";
import { askNumber, askText, type Choice, choose } from "../questions";
import type { Session } from "../session";
import { type Call, freshSession, sessionOf } from "./call";

export async function pause(call: Call): Promise<void> {
  await steer(await sessionOf(call), { kind: "pause" }, "Pausing: running jobs finish, and no new one starts");
}

export function resumePaused(session: Session): Promise<void> {
  return steer(session, { kind: "resume" }, "Resumed");
}

export async function stop(call: Call): Promise<void> {
  const session = await sessionOf(call);
  if (!(await send(session, { kind: "stop", now: false }))) return acknowledge("The experiment is not running");
  // Agents can take minutes to finish, so the wait is shown, with a way to cut it short.
  const options = { location: vscode.ProgressLocation.Notification, title: "Finishing the running jobs" };
  const link = `command:loreley.stopNow?${encodeURIComponent(JSON.stringify([{ experiment: session.configPath }]))}`;
  await vscode.window.withProgress(options, (progress) => {
    progress.report({ message: `[Stop now](${link.replace(/[()]/g, (mark) => (mark === "(" ? "%28" : "%29"))})` });
    return session.until(() => !isRunning(session.loaded()));
  });
}

export async function stopNow(call: Call): Promise<void> {
  await steer(await sessionOf(call), { kind: "stop", now: true }, "Stopping: unfinished jobs run again on resume");
}

export async function hint(call: Call): Promise<void> {
  const session = await sessionOf(call);
  const text = await askText({
    title: "Give the Agents a Hint",
    prompt: "It goes into every prompt from now on.",
    placeHolder: "The time goes into tokenize(); leave the cache alone.",
    validateInput(typed) {
      const { length } = typed.trim();
      if (length > MAX_HINT_LENGTH)
        return `Shorten it by ${countOf(length - MAX_HINT_LENGTH, "character")}, or put it into the config's "goal".`;
      return length === 0 ? "Type a hint." : null;
    },
  });
  await submitRequest(session.loaded(), { kind: "hint", text });
  acknowledge("The next prompts will hold your hint");
}

/** Raises a limit in the config, so that it holds after a resume too, and goes on with the run. */
export async function extendBudget(call: Call): Promise<void> {
  const title = "Extend Budget";
  const session = await freshSession(call);
  const { status, configPath } = session;
  const budget = status?.budget ?? session.loaded().config.budget;
  const { agentCalls = 0, minutes = 0, usd = 0 } = status?.spend ?? {};
  const { total: plannedJobs = 0, unfinished = 0 } = status?.jobs ?? {};
  // As in the status bar, a job counts once it has finished.
  const used: Record<keyof Budget, number> = { agentCalls, jobs: plannedJobs - unfinished, minutes, usd };
  const nouns: Record<keyof Budget, string> = {
    agentCalls: "agent calls",
    jobs: "jobs",
    minutes: "minutes",
    usd: "dollars",
  };
  const limits = (Object.keys(nouns) as (keyof Budget)[])
    .flatMap((key) => (budget[key] === null ? [] : [{ key, limit: budget[key], spent: Number(used[key].toFixed(2)) }]))
    .sort((a, b) => b.spent / b.limit - a.spent / a.limit);
  const choices = limits.map(
    (value): Choice<typeof value> => ({
      value,
      label: `More ${nouns[value.key]}`,
      description: `${value.spent} of ${value.limit} used`,
    }),
  );
  const [only, ...others] = limits;
  const { key, limit, spent } = only && others.length === 0 ? only : await choose(title, "Which limit?", choices);
  const total = await askNumber(
    {
      title,
      prompt: `How many ${nouns[key]} in all? ${spent} of ${limit} are used${key === "jobs" && unfinished > 0 ? `, and ${unfinished} more are planned` : ""}.`,
      value: String(Math.ceil(2 * Math.max(limit, spent))),
    },
    { floor: key === "jobs" ? plannedJobs : spent, whole: key === "jobs" || key === "agentCalls" },
  );
  // With a records evaluator the config's budget is for one evolution, while the status adds up all of them.
  const { jobsBefore = 0, minutesBefore = 0 } = session.watch?.state.header.evolution ?? {};
  const before = { jobs: jobsBefore, minutes: minutesBefore, agentCalls: 0, usd: 0 }[key];
  await editConfig(configPath, (text) => setBudget(text, { [key]: total - before }));
  if (await send(session, { kind: "budget", budget: { ...budget, [key]: total } })) {
    acknowledge(`The budget is now ${total} ${nouns[key]}`);
  } else {
    await vscode.commands.executeCommand("loreley.resume", { experiment: configPath });
  }
}

async function steer(session: Session, request: Request, confirmation: string): Promise<void> {
  acknowledge((await send(session, request)) ? confirmation : "The experiment is not running");
}

/** Says whether a run got the request. */
async function send(session: Session, request: Request): Promise<boolean> {
  // A run that is still starting gets a request only once it holds the lock, so wait for that.
  await session.until(() => session.run !== "starting" || isRunning(session.loaded()));
  return (await submitRequest(session.loaded(), request)).isRunning;
}
