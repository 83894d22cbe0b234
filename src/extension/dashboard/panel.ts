import * as vscode from "vscode";
import * as z from "zod";
import { Feed, pageHtml, ROOT_ORDINAL } from "../../api";
import { type HostMessage, messageOf, type PageMessage, pageMessage } from "../../contract";
import { output, showingErrors } from "../messages";
import { exportJobs } from "./export";
import type { DashboardSession } from "./session";

const VIEW_TYPE = "loreley.dashboard";
const savedState = z.object({ experiment: z.string() });

/** At most one for each experiment, by the session's id. */
const panels = new Map<string, vscode.WebviewPanel>();

export function openDashboard(context: vscode.ExtensionContext, session: DashboardSession): void {
  const open = panels.get(session.id);
  if (open) open.reveal();
  else attach(context, session, vscode.window.createWebviewPanel(VIEW_TYPE, "Loreley", vscode.ViewColumn.Active));
}

/** Brings dashboards back after a reload. One whose experiment has gone is closed. */
export function registerDashboardSerializer(
  context: vscode.ExtensionContext,
  find: (id: string) => Promise<DashboardSession | undefined>,
): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    async deserializeWebviewPanel(panel, state) {
      const saved = savedState.safeParse(state);
      const session = saved.success ? await find(saved.data.experiment) : undefined;
      if (session && !panels.has(session.id)) attach(context, session, panel);
      else panel.dispose();
    },
  });
}

function attach(context: vscode.ExtensionContext, session: DashboardSession, panel: vscode.WebviewPanel): void {
  const { webview } = panel;
  const post = (message: HostMessage): void => void webview.postMessage(message);
  // VS Code discards the page of a hidden tab, so each new page says when it is ready and gets a feed of its own. To
  // save time the first feed starts while its page still loads, and its messages are held here.
  let held: HostMessage[] | null = [];
  let feed: Feed | null = new Feed(session, (message) => (held ? held.push(message) : post(message)));
  let working = false;
  let selecting = false;

  function work(): void {
    if (working) return;
    working = true;
    setImmediate(() => {
      working = false;
      try {
        if (feed && panel.visible && feed.step()) work();
      } catch (error) {
        output().error(error instanceof Error ? error : messageOf(error));
        post({ type: "empty", name: session.name, problem: messageOf(error) });
      }
    });
  }

  function commitOf(ordinal: number): string | null {
    return (ordinal === ROOT_ORDINAL ? session.watch?.status().root : session.watch?.job(ordinal)?.commit) ?? null;
  }

  function select(ordinal: number): void {
    selecting = true;
    session.select(commitOf(ordinal));
    selecting = false;
    feed?.select({ ordinal });
  }

  function followSelection(): void {
    if (!selecting) feed?.select(session.selection === null ? null : { commit: session.selection });
    work();
  }

  async function receive(message: PageMessage): Promise<void> {
    switch (message.type) {
      case "ready":
        post({ type: "reset" });
        if (held) for (const early of held) post(early);
        else feed = new Feed(session, post);
        held = null;
        if (session.selection !== null || message.selected === null) return followSelection();
        feed?.select({ ordinal: message.selected });
        return work();
      case "drawn":
        if (feed) feed.isPageDrawn = true;
        return work();
      case "select":
        select(message.ordinal);
        return work();
      case "run":
        return session.act(message.action, null);
      case "act": {
        const commit = commitOf(message.ordinal);
        return commit === null ? undefined : session.act(message.action, commit);
      }
      case "act-on-shrunk": {
        const isListed = session.watch?.status().shrunk.some(({ commit }) => commit === message.commit);
        return isListed ? session.act(message.action, message.commit) : undefined;
      }
      case "diff-edit": {
        const commit = commitOf(message.ordinal);
        return commit === null ? undefined : session.act("diff-parent", commit);
      }
      case "log":
        return session.showLog(message.ordinal);
      case "export":
        return exportJobs(session, message.ordinals);
    }
  }

  const subscriptions = [
    webview.onDidReceiveMessage((message) => showingErrors(() => receive(pageMessage.parse(message)))),
    session.onDidSelect(followSelection),
    session.onDidChange((change) => {
      panel.title = titleOf(session);
      feed?.changed(change);
      work();
    }),
    panel.onDidChangeViewState(work),
  ];
  panels.set(session.id, panel);
  panel.onDidDispose(() => {
    feed = null;
    panels.delete(session.id);
    for (const subscription of subscriptions) subscription.dispose();
  });

  const dist = vscode.Uri.joinPath(context.extensionUri, "dist");
  const urlOf = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  panel.title = titleOf(session);
  panel.iconPath = vscode.Uri.joinPath(context.extensionUri, "media", "icon.png");
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = pageHtml({
    script: urlOf("dashboard.js"),
    styles: urlOf("dashboard.css"),
    cspSource: webview.cspSource,
    experiment: session.id,
  });
  followSelection();
}

function titleOf({ name }: DashboardSession): string {
  return name === "default" ? "Loreley Dashboard" : `Loreley: ${name}`;
}
