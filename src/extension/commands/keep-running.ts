// Work in a process of its own, which outlives this window.
import { agentNeedingWindow, type DetachOptions, loadExperiment, startDetached } from "../../api";
import { type Experiment, UserError, type Work } from "../../contract";
import { hideOldErrors, notify, output } from "../messages";
import type { Session } from "../session";
import { storedKeys } from "../settings/keys";
import { keepRunningSetting, processesSetting, queueSetting } from "../settings/settings";
import type { Call } from "./call";

/** Whether the call or the setting asks for it. Where only the setting does and it cannot be, the user is told. */
export function wantsDetached({ target }: Call, { config }: Experiment): boolean {
  if (target.keepRunning) return true;
  if (!keepRunningSetting()) return false;
  const agent = agentNeedingWindow(config);
  if (agent !== undefined)
    notify("warning", `Keep this window open: the agent "${agent}" uses a language model of VS Code.`);
  return agent === undefined;
}

export async function detach(call: Call, session: Session, work: Work): Promise<void> {
  session.setRun("starting");
  try {
    await hideOldErrors();
    await startApart(call, session.loaded(), { work });
    await session.refresh();
    if (session.detached?.isLive) notify("info", "You can close this window. The run goes on without it.");
  } catch (error) {
    session.runError = error;
    throw error;
  } finally {
    await session.refresh();
    // The caller shows this error, so it is no news later.
    if (session.runError) await session.markSeen(call.context.workspaceState);
    session.setRun(null);
  }
}

/** The new process waits for this window's run to end, so no job is cut short unless the window closes first. */
export async function handOver(call: Call, session: Session, work: Work): Promise<void> {
  await session.until(() => session.run !== "starting");
  const { run } = session;
  if (!run || run === "starting") {
    throw new UserError(
      "Only a search can be handed over, and this one has ended.",
      "Let the proof finish in this window. If it is cut short, Optimize goes on from there.",
      "bad-call",
    );
  }
  // Of all edits to the config, only a larger budget has reached the run.
  const { budget } = (await loadExperiment(session.configPath)).config;
  const running = session.loaded();
  await startApart(call, { ...running, config: { ...running.config, budget } }, { work, takesOver: true });
  session.hosted?.release();
  run.request({ kind: "stop", now: false });
  await session.refresh();
  notify("info", "You can close this window. The run goes on without it.");
}

async function startApart(
  { context }: Call,
  experiment: Experiment,
  options: Pick<DetachOptions, "work" | "takesOver">,
): Promise<void> {
  const { configPath } = experiment.workspace;
  const { pid, log } = await startDetached(experiment, {
    ...options,
    packageDir: context.extensionPath,
    processes: processesSetting(configPath),
    queue: queueSetting(),
    env: await storedKeys(context.secrets, experiment.config),
    onNotice: ({ kind, message }) => output()[kind === "warning" ? "warn" : "info"](message),
  });
  output().info(`Running ${configPath} in process ${pid}. Its output goes to ${log}`);
}
