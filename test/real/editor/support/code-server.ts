import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

const PREFIX = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "loreley/code-server");

/** All that the editor finds on its PATH, so that it cannot come upon a coding agent of the machine. */
const PROGRAMS =
  "awk bash bwrap cat chmod cp dirname env git grep ls make mkdir mv node npm perl ps rm sed sh sleep touch uname wc";

const SETTINGS = {
  // Without these the editor tries to reach other hosts.
  "telemetry.telemetryLevel": "off",
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.enableExperiments": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  // These keep the window still, and its text in the DOM.
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tree.enableStickyScroll": false,
  "workbench.reduceMotion": "on",
  "terminal.integrated.gpuAcceleration": "off",
  "git.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "typescript.validate.enable": false,
  "files.autoSave": "off",
};

export interface ServerOptions {
  /** The .vsix files to install. */
  extensions: string[];
  /** Added to an environment that holds nothing of the caller's. A PATH is put before the editor's own. */
  env?: Record<string, string>;
  settings?: Record<string, unknown>;
}

export interface Server {
  url: string;
  pid: number;
  stop(): Promise<void>;
}

export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

async function writeSettings(home: string, settings: Record<string, unknown> = {}): Promise<void> {
  await mkdir(join(home, "data/User"), { recursive: true });
  await writeFile(join(home, "data/User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
}

/** Starts VS Code's server on loopback, with all its state in `home`. */
export async function startServer(home: string, options: ServerOptions): Promise<Server> {
  // No extension activates unless the server runs on the Node that it came with.
  const node = join(PREFIX, "bin/node");
  if (!existsSync(node)) throw new Error("code-server is not installed. Run .ci/install-editor.");
  await writeSettings(home, options.settings);
  const env = await isolatedEnvironment(home, options.env ?? {});
  const common = [
    join(PREFIX, "share/code-server/out/node/entry.js"),
    ...["--config", join(home, "config.yaml"), "--user-data-dir", join(home, "data")],
    ...["--extensions-dir", join(home, "extensions")],
  ];
  const installs = options.extensions.flatMap((vsix) => ["--install-extension", vsix]);
  await promisify(execFile)(node, [...common, ...installs], { env });

  const off = ["telemetry", "update-check", "workspace-trust", "proxy", "getting-started-override"];
  const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--reconnection-grace-time", "5"];
  const server = spawn(node, [...common, ...flags, ...off.map((name) => `--disable-${name}`)], { env, detached: true });
  const exited = once(server, "exit");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk;
      const found = /HTTP server listening on (\S+)\s/.exec(output)?.[1];
      if (found) resolve(found);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    exited.then(() => reject(new Error(`code-server ended:\n${output}`)), reject);
  });
  const pid = server.pid as number;
  return {
    url,
    pid,
    async stop() {
      process.kill(-pid, "SIGTERM");
      await exited;
    },
  };
}

async function isolatedEnvironment(home: string, extra: Record<string, string>): Promise<Record<string, string>> {
  const bin = join(home, "bin");
  await mkdir(bin);
  for (const name of PROGRAMS.split(" ")) {
    const program = findProgram(name);
    if (program) await symlink(program, join(bin, name));
  }
  return {
    HOME: home,
    LANG: "C.UTF-8",
    SHELL: join(bin, "bash"),
    EXTENSIONS_GALLERY: "{}",
    // Keeps the server from asking a login shell for its environment, which would bring the machine's PATH back.
    VSCODE_CLI: "1",
    ...extra,
    PATH: extra.PATH ? `${extra.PATH}${delimiter}${bin}` : bin,
  };
}
