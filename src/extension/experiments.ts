import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { CONFIG_FILE_NAME, isConfigFileName } from "../contract";
import { showingErrors } from "./messages";
import type { Session } from "./session";

const CONFIG_GLOB = "**/{loreley.json,*.loreley.json}";
const SKIPPED_FOLDERS = ["node_modules", ".loreley", ".git"];
const MAX_CONFIGS = 200;
const CURRENT_KEY = "currentExperiment";

/** The configs in the workspace, and the one that the side bar shows. An experiment is read only once it is shown. */
export class Experiments implements vscode.Disposable {
  configPaths: readonly string[] = [];
  current: Session | null = null;
  private readonly sessions = new Map<string, Session>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** The list, the current experiment or anything in it has changed. */
  readonly onDidChange: vscode.Event<void> = this.changed.event;
  private readonly selected = new vscode.EventEmitter<void>();
  /** The current experiment's selection has changed. */
  readonly onDidSelect: vscode.Event<void> = this.selected.event;
  private readonly subscriptions: vscode.Disposable;
  private scanning: Promise<void> = Promise.resolve();

  constructor(private readonly memory: vscode.Memento) {
    const files = vscode.workspace.createFileSystemWatcher(CONFIG_GLOB);
    const onEdit = ({ fsPath }: vscode.Uri): Promise<void> | undefined => this.sessions.get(fsPath)?.reload();
    this.subscriptions = vscode.Disposable.from(
      files,
      this.changed,
      this.selected,
      files.onDidCreate((uri) => Promise.all([onEdit(uri), this.scan()])),
      files.onDidChange(onEdit),
      files.onDidDelete(() => this.scan()),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => onEdit(uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.scan()),
    );
  }

  get opened(): Session[] {
    return [...this.sessions.values()];
  }

  /** Resolves when the latest search for configs has ended. */
  scanned(): Promise<void> {
    return this.scanning;
  }

  scan(): Promise<void> {
    this.scanning = this.scanning.then(() => showingErrors(() => this.update()));
    return this.scanning;
  }

  /** Makes an experiment the current one. */
  async show(configPath: string): Promise<Session> {
    const session = await this.open(configPath);
    if (session !== this.current) {
      this.current = session;
      this.changed.fire();
      await this.memory.update(CURRENT_KEY, configPath);
    }
    return session;
  }

  async open(configPath: string): Promise<Session> {
    const { Session } = await import("./session");
    const known = this.sessions.get(configPath);
    const session = known ?? new Session(configPath);
    if (known) {
      await session.refresh();
    } else {
      this.sessions.set(configPath, session);
      session.onDidChange(() => session === this.current && this.changed.fire());
      session.onDidSelect(() => session === this.current && this.selected.fire());
      await session.reload();
      (await import("./commands/news")).followNews(session, this.memory);
    }
    return session;
  }

  dispose(): void {
    this.subscriptions.dispose();
    for (const session of this.sessions.values()) session.dispose();
  }

  private async update(): Promise<void> {
    // A run whose config was deleted must stay within reach of Stop.
    const hosted = this.opened.filter(({ isLive }) => isLive).map(({ configPath }) => configPath);
    this.configPaths = [...new Set([...(await findConfigs()), ...hosted])];
    for (const session of this.opened.filter(({ configPath }) => !this.configPaths.includes(configPath))) {
      this.sessions.delete(session.configPath);
      session.dispose();
      if (session === this.current) this.current = null;
    }
    const remembered = this.configPaths.find((path) => path === this.memory.get(CURRENT_KEY));
    const first = remembered ?? this.configPaths[0];
    if (!this.current && first) await this.show(first);
    this.changed.fire();
  }
}

/** Nearest to a folder's top first, and there `loreley.json` before the named ones. */
async function findConfigs(): Promise<string[]> {
  const found = await vscode.workspace.findFiles(CONFIG_GLOB, `**/{${SKIPPED_FOLDERS}}/**`, MAX_CONFIGS);
  const depth = (path: string): number => vscode.workspace.asRelativePath(path, false).split("/").length;
  const isNamed = (path: string): number => Number(basename(path) !== CONFIG_FILE_NAME);
  return found
    .map(({ fsPath }) => fsPath)
    .filter((path) => isConfigFileName(basename(path)))
    .sort(
      (a, b) =>
        depth(a) - depth(b) || dirname(a).localeCompare(dirname(b)) || isNamed(a) - isNamed(b) || a.localeCompare(b),
    );
}
