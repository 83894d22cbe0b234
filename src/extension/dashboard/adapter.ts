import * as vscode from "vscode";
import { messageOf } from "../../contract";
import type { Session } from "../session";
import type { Target } from "../target";
import type { DashboardSession } from "./session";

/** What the dashboard sees of a session. Each of its actions is the command of the same name. */
export function dashboardSession(session: Session): DashboardSession {
  const run = async (name: string, target: Target): Promise<void> =>
    vscode.commands.executeCommand(`loreley.${name}`, { experiment: session.configPath, ...target });
  const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  return {
    id: session.configPath,
    get name() {
      return session.name;
    },
    get watch() {
      return session.status ? session.watch : null;
    },
    get problem() {
      return session.status || session.problem === null ? null : messageOf(session.problem);
    },
    get selection() {
      return session.selection;
    },
    onDidChange: session.onDidChange,
    onDidSelect: session.onDidSelect,
    select: (commit) => session.select(commit),
    act: (action, commit) => run(camelCase(action), { commit: commit ?? undefined }),
    showLog: (ordinal) => run("showLog", { ordinal }),
  };
}
