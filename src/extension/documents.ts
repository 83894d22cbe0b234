// Read-only documents that are no files: a file at a commit, a job's log, a command's findings, and the config's schema.
import * as vscode from "vscode";
import { ROOT_ORDINAL } from "../api";
import type { Experiments } from "./experiments";

const SCHEME = "loreley";

/** Both `top` and `commit` are in the URI, so that an open diff survives a reload. */
export function fileAtCommitUri(top: string, commit: string, path: string): vscode.Uri {
  return toUri("commit", path, { top, commit });
}

export function jobLogUri(experiment: string, ordinal: number): vscode.Uri {
  const name = ordinal === ROOT_ORDINAL ? "baseline" : `job-${ordinal}`;
  return toUri("log", `${name}.log`, { experiment, ordinal });
}

export function textUri(name: string, text: string): vscode.Uri {
  return toUri("text", name, { text });
}

/** A file system, unlike a content provider, leaves encodings, images and binary files to VS Code. */
export function serveDocuments(experiments: Experiments): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: changed.event,
    stat: ({ authority }) => ({
      type: vscode.FileType.File,
      ctime: 0,
      mtime: authority === "log" ? Date.now() : 0,
      size: 0,
    }),
    readFile: (uri) => read(experiments, uri),
    watch(uri) {
      const { experiment, ordinal } = uri.authority === "log" ? JSON.parse(uri.query) : { experiment: "", ordinal: 0 };
      const session = experiments.opened.find(({ configPath }) => configPath === experiment);
      const subscription = session?.onDidChange(({ reset, jobs }) => {
        if (reset || jobs.includes(ordinal)) changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
      });
      return subscription ?? vscode.Disposable.from();
    },
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  const options = { isReadonly: true, isCaseSensitive: true };
  return vscode.Disposable.from(changed, vscode.workspace.registerFileSystemProvider(SCHEME, provider, options));
}

function toUri(authority: string, path: string, query: object): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, authority, path: `/${path}`, query: JSON.stringify(query) });
}

async function read(experiments: Experiments, uri: vscode.Uri): Promise<Uint8Array> {
  if (uri.authority === "schema") return Buffer.from((await import("./config/json-schema")).editorSchema());
  const { top, commit, experiment, ordinal, text } = JSON.parse(uri.query || "{}");
  if (uri.authority === "text") return Buffer.from(`${text}\n`);
  if (uri.authority === "commit" && /^[0-9a-f]+$/.test(commit)) {
    return (await import("../api")).fileAtCommit(top, commit, uri.path.slice(1));
  }
  await experiments.scanned();
  const watch = experiments.configPaths.includes(experiment) && (await experiments.open(experiment)).watch;
  if (!watch) throw vscode.FileSystemError.FileNotFound(uri);
  return Buffer.from((await import("../api")).jobLog(watch, ordinal));
}
