// Starting and ending runs.

import { join } from "node:path";
import * as vscode from "vscode";
import { type RunInThread, type RunOptions, startRunInThread, turnOffSandbox } from "../../api";
import { type Status, sandboxOf } from "../../contract";
import { editConfig } from "../config/edit";
import { describeChanges, describePassedOver, describeProgress, nameOf } from "../describe";
import { askEditorModel, requestModelConsent } from "../language-model";
import { acknowledge, commandButtons, hideOldErrors, notify, output, showError } from "../messages";
import type { Session } from "../session";
import { storedKeys } from "../settings/keys";
import { processesSetting, queueSetting } from "../settings/settings";
import { type Call, freshSession, sessionOf } from "./call";
import { pickExperiment } from "./experiment";
import { detach, handOver, wantsDetached } from "./keep-running";
import { offerFirstSteps } from "./set-up/first-steps";
import { askSandbox } from "./set-up/set-up";
import { resumePaused } from "./steer";

export async function start(call: Call): Promise<void> {
  const { experiments, target } = call;
  if (!target.experiment && experiments.configPaths.length === 0) return offerFirstSteps();
  const experiment = target.experiment ?? (await pickExperiment(call, "Start Experiment"));
  return resume({ ...call, target: { experiment } });
}

/** Resumes a paused run, or starts a new run of the experiment. */
export async function resume(call: Call): Promise<void> {
  const session = await sessionOf(call);
  // A live run keeps its config, so the file need not be valid.
  if (!session.isLive) await freshSession(call);
  await call.experiments.show(session.configPath);
  await vscode.commands.executeCommand("loreley.elites.focus", { preserveFocus: true });
  if (session.phase === "paused") return resumePaused(session);
  if (session.phase === "stopping") return acknowledge("The run is still stopping");
  if (session.isLive) return sayItRuns(session);
  await askAboutSandbox(session);
  if (wantsDetached(call, session.loaded())) return detach(call, session, "run");
  const run = await hostRun(call, session, (options) => startRunInThread(session.loaded(), options));
  if (!run) return;
  session
    .hosting("run", () => run.done)
    .then(
      // A run that was handed over has not ended.
      (status) => session.detached?.isLive || announceEnd(session, status),
      (error) => showError(error, { experiment: session.configPath }),
    );
}

/** Hands this window's run to a process of its own, or starts the experiment in one. */
export async function keepRunning(call: Call): Promise<void> {
  const session = await sessionOf(call);
  if (session.hosted && !session.detached?.isLive) return handOver(call, session, session.hosted.work);
  return resume({ ...call, target: { experiment: session.configPath, keepRunning: true } });
}

/** Only where the default cannot work. The answer goes into the config, so it is asked once. */
async function askAboutSandbox(session: Session): Promise<void> {
  const { config } = session.loaded();
  const isDefault = config.evaluator.sandbox === undefined && sandboxOf(config) !== null;
  if (!isDefault || (await askSandbox()) !== false) return;
  await editConfig(session.configPath, turnOffSandbox);
  await session.reload();
}

/** Makes this window the host of the run that `begin` starts, if it starts one. */
export async function hostRun(
  { context }: Call,
  session: Session,
  begin: (options: RunOptions) => Promise<RunInThread | null>,
): Promise<RunInThread | null> {
  const { config } = session.loaded();
  const release = async (): Promise<void> => {
    await session.refresh();
    session.setRun(null);
    await session.reload();
  };
  const remember = (error: unknown): never => {
    session.runError = error;
    throw error;
  };
  session.setRun("starting");
  try {
    await hideOldErrors();
    await requestModelConsent([...config.agents, ...(config.challenger ? [config.challenger] : [])]);
    const env = await storedKeys(context.secrets, config);
    const packageDir = context.extensionPath;
    const [processes, queue] = [processesSetting(session.configPath), queueSetting()];
    const run = await begin({ packageDir, processes, queue, env, askModel: askEditorModel });
    if (!run) return release().then(() => null);
    output().info(`Running ${session.configPath}`);
    run.onNotice((notice) => {
      if (notice.kind !== "ingested") output()[notice.kind === "warning" ? "warn" : "info"](notice.message);
    });
    await session.refresh();
    session.setRun(run);
    return { ...run, done: run.done.catch(remember).finally(release) };
  } catch (error) {
    session.runError = error;
    await release();
    throw error;
  }
}

/** A task, unlike a plain terminal, needs no quoting for the user's shell and keeps its output when it ends. */
export async function runInTerminal(call: Call): Promise<void> {
  const session = await freshSession(call);
  if (session.isLive) return sayItRuns(session);
  const [processes, queue] = [processesSetting(session.configPath), queueSetting()];
  const args = [
    join(call.context.extensionPath, "dist", "cli.js"),
    queue ? "scheduler" : "run",
    "--config",
    session.configPath,
  ];
  if (!queue && processes !== undefined) args.push("--processes", String(processes));
  const options = {
    cwd: session.loaded().workspace.dir,
    env: { ELECTRON_RUN_AS_NODE: "1", ...(queue && { LORELEY_QUEUE: queue }) },
  };
  // On Windows the editor's own executable is no console program, and gets a console only from a shell.
  const execution =
    process.platform === "win32"
      ? new vscode.ShellExecution(process.execPath, args, {
          ...options,
          executable: "cmd.exe",
          shellArgs: ["/d", "/c"],
        })
      : new vscode.ProcessExecution(process.execPath, args, options);
  const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(session.configPath)) ?? vscode.TaskScope.Workspace;
  const task = new vscode.Task({ type: "process" }, scope, `run ${session.name}`, "Loreley", execution, []);
  task.presentationOptions = { focus: true, echo: false, clear: true, panel: vscode.TaskPanelKind.Dedicated };
  await vscode.tasks.executeTask(task);
}

function sayItRuns({ run, configPath, detached }: Session): void {
  if (run) {
    acknowledge("The experiment is already running");
  } else {
    const where = detached?.isLive ? "in the background" : "in a terminal or another window";
    const text = `This experiment is already running ${where}. You can follow and steer it here.`;
    notify("info", text, commandButtons({ "Open Dashboard": "loreley.openDashboard" }, { experiment: configPath }));
  }
}

/** The one notification of a run. */
export function announceEnd({ name, configPath: experiment }: Session, status: Status): void {
  const { best, state, objectives, root } = status;
  const ending = `${name === "default" ? "The experiment" : name} ${state} after ${describeProgress(status)[0]}.`;
  output().info(`${ending} ${status.note ?? ""}`);
  if (!root) return;
  if (best?.ordinal == null) {
    const next: Record<string, string> =
      state === "finished" ? { "Extend Budget": "loreley.extendBudget" } : { Resume: "loreley.resume" };
    const buttons = commandButtons({ ...next, "Open Dashboard": "loreley.openDashboard" }, { experiment });
    notify(
      "info",
      `${ending} Nothing has beaten the baseline's ${objectives[0]?.name}. ${describePassedOver(status)}`.trim(),
      buttons,
    );
  } else {
    const next = { "Prove and Branch": "loreley.finish", Verify: "loreley.verify", Shrink: "loreley.shrink" };
    const buttons = commandButtons(next, { experiment, commit: best.commit, ordinal: best.ordinal });
    notify(
      "info",
      `${ending} Best is ${nameOf(best)}: ${describeChanges(status, best)}. ${describePassedOver(status)}`.trim(),
      buttons,
    );
  }
}
