// Not `rmSync`: under Electron it takes an .asar file for a folder, and on Windows some Node versions cannot remove
// read-only files or paths outside ASCII with it.
import { chmodSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { sep } from "node:path";
import { codeOf } from "../../contract";

/** A process that is just ending, or a virus scanner, can hold a file or add one for a moment. */
const PASSING_ERRORS = ["EBUSY", "EPERM", "EACCES", "ENOTEMPTY"];
const RETRY_WAITS_MS = [0, 100, 300, 600, 1000];

/** Removes a file, a link or a folder, if it exists. Also read-only ones go, as Go's and Bazel's caches have. */
export function removeTree(path: string | Buffer): void {
  for (const waitMs of RETRY_WAITS_MS) {
    try {
      remove(Buffer.from(path));
      return;
    } catch (error) {
      if (!PASSING_ERRORS.includes(codeOf(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
  remove(Buffer.from(path));
}

/** Paths are bytes, since a name need not be UTF-8. */
function remove(path: Buffer): void {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      if ((stats.mode & 0o700) !== 0o700) chmodSync(path, 0o700);
      for (const name of readdirSync(path, "buffer")) remove(Buffer.concat([path, Buffer.from(sep), name]));
      rmdirSync(path);
    } else if (stats) {
      // On Windows this also takes away a junction, and a file that is marked read-only.
      unlinkSync(path);
    }
  } catch (error) {
    // Another process was quicker.
    if (codeOf(error) !== "ENOENT") throw error;
  }
}
