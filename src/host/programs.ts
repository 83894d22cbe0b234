// Desktop VS Code runs on a Node of its own and may be told where git is, so neither need be on the PATH.
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { createScratchDir } from "./scratch";

/** Names the git to run. A variable, so that threads and workers inherit it. */
export const GIT_VARIABLE = "LORELEY_GIT";

let ownNodeFolder: string | undefined;

export function gitProgram(): string {
  return process.env[GIT_VARIABLE] || "git";
}

/** A PATH on which the user's commands find `git` and `node`. The user's own come first. */
export function withOwnPrograms(path = ""): string {
  const folders = path === "" ? [] : path.split(delimiter);
  const node = process.platform === "win32" ? "node.exe" : "node";
  if (!folders.some((folder) => existsSync(join(folder, node)))) folders.push(nodeFolder());
  if (isAbsolute(gitProgram())) folders.push(dirname(gitProgram()));
  return folders.join(delimiter);
}

/** A folder with a `node` that starts this process's program. Electron acts as Node only under that variable. */
function nodeFolder(): string {
  if (ownNodeFolder && existsSync(ownNodeFolder)) return ownNodeFolder;
  ownNodeFolder = createScratchDir().path;
  if (process.platform === "win32") {
    // The path comes in a variable, as cmd.exe reads a script in a code page that may lack its letters.
    writeFileSync(
      join(ownNodeFolder, "node.cmd"),
      '@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@"%LORELEY_NODE%" %*\r\n',
    );
  } else {
    const script = '#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "$LORELEY_NODE" "$@"\n';
    writeFileSync(join(ownNodeFolder, "node"), script, { mode: 0o755 });
  }
  return ownNodeFolder;
}
