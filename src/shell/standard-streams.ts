// Node connects a child's streams by sockets, which Linux cannot open by name. Scripts that use /dev/stdin,
// /dev/stdout or /dev/stderr would fail there, so they get a file to read and true pipes to write.
import { execFile } from "node:child_process";
import { closeSync, constants, openSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { codeOf } from "../contract";
import { createScratchDir } from "../host";

/** Holds on to a file without reading or writing it. Node has no name for this flag of Linux. */
const O_PATH = 0o10000000;

export interface StandardStreams {
  /** For the child; to be closed once it has started. */
  readonly descriptors: readonly ["ignore" | number, number, number];
  readonly stdout: Socket;
  readonly stderr: Socket;
}

/** FIFOs that have been unlinked and are not in use. Making one takes an `mkfifo` process, so they are reused. */
const idlePipes: number[] = [];
let canMakePipes = process.platform === "linux";

/** Null when the caller should use Node's own streams: on other systems, or when no FIFO can be made. */
export async function openStandardStreams(input: string | Uint8Array | undefined): Promise<StandardStreams | null> {
  while (canMakePipes && idlePipes.length < 2) await makePipes();
  const [forStdout, forStderr] = canMakePipes ? idlePipes.splice(0, 2) : [];
  if (forStdout === undefined || forStderr === undefined) return null;
  const stdin = input === undefined ? "ignore" : openInput(input);
  const [stdout, stderr] = [openPipe(forStdout), openPipe(forStderr)];
  return { descriptors: [stdin, stdout.writeEnd, stderr.writeEnd], stdout: stdout.readEnd, stderr: stderr.readEnd };
}

async function makePipes(): Promise<void> {
  const scratch = createScratchDir();
  try {
    const paths = ["stdout", "stderr"].map((name) => join(scratch.path, name));
    await promisify(execFile)("mkfifo", paths);
    idlePipes.push(...paths.map((path) => openSync(path, O_PATH)));
  } catch (error) {
    // The system has no mkfifo, or its temporary folder cannot hold pipes.
    if (codeOf(error) !== undefined && codeOf(error) !== "ENOENT") throw error;
    canMakePipes = false;
  } finally {
    scratch.remove();
  }
}

function openPipe(pipe: number): { readEnd: Socket; writeEnd: number } {
  const path = `/proc/self/fd/${pipe}`;
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeEnd = openSync(path, constants.O_WRONLY);
  const readEnd = new Socket({ fd, readable: true, writable: false });
  // A pipe that was closed before its end still has a writer, such as a daemon. It is not reused, or that output would
  // reach another command.
  readEnd.once("close", () => (readEnd.readableEnded ? idlePipes.push(pipe) : closeSync(pipe)));
  return { readEnd, writeEnd };
}

function openInput(input: string | Uint8Array): number {
  const scratch = createScratchDir();
  try {
    const path = join(scratch.path, "stdin");
    writeFileSync(path, input);
    return openSync(path, "r");
  } finally {
    scratch.remove();
  }
}
