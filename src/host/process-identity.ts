import { hostname, uptime } from "node:os";
import { codeOf } from "../contract";
import { hashText } from "../search";
import { readProc, statOf } from "./proc";
import { windowsBirth } from "./windows";

/** Tells a process from a later one that was given the same PID. */
export interface ProcessIdentity {
  readonly pid: number;
  /** On Linux and Windows it stands for the process's start time. Elsewhere, the minute at which the system booted. */
  readonly birth: number;
  /** A hash of the host's name, for folders that several machines share. */
  readonly host: number;
}

/** Sleep and clock corrections move the computed time of boot a little. */
const BOOT_TOLERANCE_MINUTES = 5;

let current: ProcessIdentity | undefined;

export function currentProcess(): ProcessIdentity {
  if (!current) {
    const birth = (process.platform === "win32" ? windowsBirth : linuxBirth)(process.pid);
    current = { pid: process.pid, birth: typeof birth === "number" ? birth : bootMinute(), host: hashText(hostname()) };
  }
  return current;
}

/** Whether a process of this host still runs. */
export function isAlive({ pid, birth }: ProcessIdentity): boolean {
  if (process.platform === "linux") return linuxBirth(pid) === birth;
  if (process.platform === "win32") return [birth, "hidden"].includes(windowsBirth(pid) ?? "ended");
  if (Math.abs(birth - bootMinute()) > BOOT_TOLERANCE_MINUTES) return false;
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** The identity as part of a file's name. */
export function printIdentity({ pid, birth, host }: ProcessIdentity): string {
  return `${pid}-${birth}-${host}`;
}

/** Reads the identity with which a file's name begins. */
export function parseIdentity(name: string): ProcessIdentity | null {
  const match = /^(\d+)-(\d+)-(\d+)/.exec(name);
  return match && { pid: Number(match[1]), birth: Number(match[2]), host: Number(match[3]) };
}

function bootMinute(): number {
  return Math.round((Date.now() / 1000 - uptime()) / 60);
}

let bootId: string | undefined;

function linuxBirth(pid: number): number | null {
  const stat = statOf(pid);
  // Some sandboxes hide it; the start time alone still tells processes of one boot apart.
  bootId ??= readProc("sys/kernel/random/boot_id");
  return stat && hashText(`${bootId} ${stat.startTicks}`);
}
