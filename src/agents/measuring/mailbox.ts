// Lets an agent's process ask its worker for a measurement. They talk through files, because Codex's sandbox allows
// no socket. Only the folder of requests is the agent's to write, so it cannot make the worker write elsewhere.

import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listFolder } from "../../host";
import { quoteForShell } from "../command";
import { ANSWERS, POLL_MS, REQUESTS } from "./protocol";

/** A UUID. Codex's sandbox puts entries of its own, such as .git, into each folder that it may write. */
const REQUEST_NAME = /^[\da-f-]{36}$/;

/** How an agent checks and measures its work in progress. */
export interface Measuring {
  /** Gives the result in words. */
  measure(): Promise<string>;
  /** Such time is not the agent's own. */
  isBusy(): boolean;
  /** The value of LORELEY_MEASURE. It must be able to write in `requestsDir`. */
  readonly command: string;
  readonly requestsDir: string;
  /** An MCP server on standard input and output, whose one tool is `measure`. */
  readonly server: { readonly command: string; readonly args: string[]; readonly env: Record<string, string> };
}

/** Serves requests, one at a time, while `work` runs. `client` is the path of dist/measure.js. */
export async function withMeasuring<T>(
  { dir, client }: { readonly dir: string; readonly client: string },
  measure: (signal: AbortSignal) => Promise<string>,
  work: (measuring: Measuring) => Promise<T>,
): Promise<T> {
  const end = new AbortController();
  let isBusy = false;
  for (const name of [REQUESTS, ANSWERS]) mkdirSync(join(dir, name));
  const measuring: Measuring = {
    measure() {
      isBusy = true;
      return measure(end.signal).finally(() => {
        isBusy = false;
      });
    },
    isBusy: () => isBusy,
    command: writeLauncher(dir, client),
    requestsDir: join(dir, REQUESTS),
    server: { command: process.execPath, args: [client, dir, "mcp"], env: { ELECTRON_RUN_AS_NODE: "1" } },
  };
  // An error is kept until the agent has ended, and is then the job's.
  const serving = serve(dir, measuring, end.signal).catch((error: unknown) => (end.signal.aborted ? null : { error }));
  const result = await work(measuring).finally(() => {
    end.abort();
    return serving;
  });
  const failed = await serving;
  if (failed) throw failed.error;
  return result;
}

async function serve(dir: string, { measure }: Measuring, signal: AbortSignal): Promise<never> {
  for (const answered = new Set<string>(); ; await sleep(POLL_MS, undefined, { signal })) {
    const id = listFolder(join(dir, REQUESTS)).find((name) => REQUEST_NAME.test(name) && !answered.has(name));
    if (id === undefined) continue;
    answered.add(id);
    writeFileSync(join(dir, "answer"), await measure());
    renameSync(join(dir, "answer"), join(dir, ANSWERS, id));
  }
}

/** In the editor, this process is Electron, and the user may have no Node. */
function writeLauncher(dir: string, client: string): string {
  const line = [process.execPath, client, dir].map(quoteForShell).join(" ");
  const [name, text] =
    process.platform === "win32"
      ? ["measure.cmd", `@setlocal\r\n@chcp 65001 >nul\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@${line}\r\n`]
      : ["measure", `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${line}\n`];
  writeFileSync(join(dir, name), text, { mode: 0o755 });
  return join(dir, name);
}
