// The VS Code extension: a thin front end with commands, a sidebar, a status bar item and the dashboard.
// Whatever reads a database or starts a process is imported on first use, so a workspace without Loreley pays nothing.

import * as vscode from "vscode";
import { offerChatTools } from "./chat-tools";
import { checkConfigsWhileEditing } from "./config/diagnostics";
import { dashboardSession } from "./dashboard/adapter";
import { registerDashboardSerializer } from "./dashboard/panel";
import { serveDocuments } from "./documents";
import { Experiments } from "./experiments";
import { showingErrors } from "./messages";
import { revealIfAwaited } from "./new-folder";
import { followGitPath } from "./settings/git-path";
import { Sidebar } from "./sidebar/sidebar";
import { showStatusBar } from "./status-bar";
import { toTarget } from "./target";

let active: Experiments | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const experiments = new Experiments(context.workspaceState);
  active = experiments;
  context.subscriptions.push(
    followGitPath(),
    experiments,
    new Sidebar(experiments),
    showStatusBar(experiments),
    publishContextKeys(experiments),
    checkConfigsWhileEditing(),
    serveDocuments(experiments),
    offerChatTools(context),
    registerDashboardSerializer(context, async (configPath) => {
      await experiments.scanned();
      if (!experiments.configPaths.includes(configPath)) return undefined;
      return dashboardSession(await experiments.open(configPath));
    }),
    ...registerCommands(context, experiments),
  );
  void showingErrors(() => experiments.scan().then(() => revealIfAwaited(context)));
}

/**
 * VS Code allows only a moment for this. A run that is cut short can still be resumed, and its workers exit with the
 * extension host.
 */
export async function deactivate(): Promise<void> {
  for (const session of active?.opened ?? []) {
    // Work that the user had halted is not to go on after a reload. Other work keeps its claim.
    if (session.phase === "stopping" || session.phase === "paused") session.hosted?.release();
    session.hosted = null;
    session.dispose();
  }
  const runs = (active?.opened ?? []).flatMap(({ run }) => (run && run !== "starting" ? [run] : []));
  for (const run of runs) run.request({ kind: "stop", now: true });
  await Promise.allSettled(runs.map(({ done }) => done));
}

function registerCommands(context: vscode.ExtensionContext, experiments: Experiments): vscode.Disposable[] {
  const declared: readonly { command: string }[] = context.extension.packageJSON.contributes.commands;
  return declared.map(({ command }) =>
    vscode.commands.registerCommand(command, (argument: unknown) =>
      showingErrors(async () => {
        const [{ COMMANDS }] = await Promise.all([import("./commands/commands"), experiments.scanned()]);
        const perform = COMMANDS[command.replace("loreley.", "")];
        if (!perform) throw new Error(`${command} is declared but does nothing`);
        await perform({ context, experiments, target: toTarget(argument) });
      }, toTarget(argument)),
    ),
  );
}

/** What the manifest's `when` clauses ask. */
function publishContextKeys(experiments: Experiments): vscode.Disposable {
  const published = new Map<string, unknown>();
  return experiments.onDidChange(() => {
    const { current, configPaths } = experiments;
    const keys = {
      state: current?.phase ?? "none",
      hasConfig: current !== null,
      hasSeveral: configPaths.length > 1,
      hasAgents: Boolean(current?.experiment?.config.agents.length),
      hasResults: Boolean(current?.status?.root),
      isElsewhere: Boolean(current?.detached?.isLive || (current?.isLive && !current.run)),
      hasJobs: Boolean(current?.isLive || current?.status?.jobs.total),
    };
    for (const [key, value] of Object.entries(keys).filter(([key, value]) => published.get(key) !== value)) {
      published.set(key, value);
      void vscode.commands.executeCommand("setContext", `loreley.${key}`, value);
    }
  });
}
