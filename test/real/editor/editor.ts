// Real VS Code for tests and benchmarks: code-server with the packaged extension, in chromium. Run from the project's top.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findProgram, type ServerOptions, startServer } from "./support/code-server";
import { packFolder, packLoreley } from "./support/vsix";
import { Workbench } from "./support/workbench";

/** Drawn in software, one spinner takes much of a core. */
const STILL_SPINNERS = `if (window === top) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, *::before, *::after { animation: none !important; transition: none !important }");
  document.adoptedStyleSheets = [sheet];
}`;

export interface EditorOptions extends Omit<ServerOptions, "extensions"> {
  /** A test run's build, which then keeps the .vsix for the whole run. Default: the project's own dist/, packed anew. */
  packageDir?: string;
  /** The folders of further extensions to install, each with a package.json. */
  extraExtensions?: string[];
}

export interface Editor {
  /** The editor's HOME. Its logs are in data/logs. */
  home: string;
  /** The server, from which extension hosts and their workers descend. */
  pid: number;
  /** Opens a folder or a .code-workspace file in a new window; `window.page.close()` closes it. */
  open(path: string): Promise<Workbench>;
  close(): Promise<void>;
}

export async function startEditor(options: EditorOptions = {}): Promise<Editor> {
  const executablePath = findProgram("chromium");
  if (!executablePath) throw new Error("chromium is not installed. Run .ci/install-editor.");
  const home = await mkdtemp(join(tmpdir(), "loreley-editor-"));
  const undo: (() => Promise<unknown>)[] = [() => rm(home, { recursive: true, force: true, maxRetries: 10 })];
  const close = async () => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const extensions = await Promise.all([
      options.packageDir ? packLoreley(options.packageDir) : packLoreley(process.cwd(), home),
      ...(options.extraExtensions ?? []).map((folder, index) => packFolder(folder, join(home, `extra-${index}.vsix`))),
    ]);
    const server = await startServer(home, { ...options, extensions });
    undo.push(server.stop);
    const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"];
    const browser = await chromium.launch({ executablePath, args });
    undo.push(() => browser.close());
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(60_000);
    await context.addInitScript(STILL_SPINNERS);

    const open = async (path: string) => {
      const window = new Workbench(await context.newPage());
      const kind = path.endsWith(".code-workspace") ? "workspace" : "folder";
      await window.navigatedBy(() => window.page.goto(`${server.url}?${kind}=${encodeURIComponent(path)}`));
      if (kind === "workspace") await window.foldersShown();
      return window;
    };
    return { home, pid: server.pid, open, close };
  } catch (error) {
    await close();
    throw error;
  }
}
