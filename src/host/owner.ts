import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { codeOf } from "../contract";
import { OUT_OF_REACH, readProc, statOf } from "./proc";
import { currentProcess, printIdentity } from "./process-identity";

/** Names this process in its scratch folder and in the environment of the commands that it starts. */
export const OWNER_ID: string = `loreley-${printIdentity(currentProcess())}-${randomBytes(4).toString("hex")}`;

/**
 * Every command that we start adds a mark to this variable, and its descendants inherit it, so they can be found later.
 * A mark starts with `OWNER_ID`.
 */
export const MARKS_VARIABLE = "LORELEY_MARKS";

const MAX_KILL_PASSES = 20;

/** Signals a process, or a group by its negated id. False when there is none to signal. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (OUT_OF_REACH.has(codeOf(error) ?? "")) return false;
    throw error;
  }
}

/**
 * Kills the processes that carry a mark, even those that left their group. Only Linux shows who they are.
 * With `ancestor`, only processes started after that one are looked at, which is cheap enough for every command.
 */
export function killMarked(mark: string, ancestor = 0): void {
  if (process.platform !== "linux") return;
  const killed = new Set<number>();
  // A process may fork between being listed and being killed.
  for (let pass = 0; pass < MAX_KILL_PASSES; pass++) {
    const newest = ancestor > 0 ? newestPid() : 0;
    if (ancestor > 0 && newest === ancestor) return;
    const floor = newest > ancestor ? ancestor : 0;
    const found = readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid > floor && !killed.has(pid) && marksOf(pid).includes(mark));
    if (found.length === 0) return;
    for (const pid of found) {
      signalProcess(pid, "SIGKILL");
      killed.add(pid);
    }
  }
}

/** Only on Linux. The function that this returns gives the CPU time of each process that carries a mark. */
export function watchMarked(mark: string): () => Map<number, number> {
  let known = new Map<number, boolean>();
  return () => {
    const pids = readdirSync("/proc").map(Number).filter(Boolean);
    known = new Map(pids.map((pid) => [pid, known.get(pid) ?? marksOf(pid).includes(mark)]));
    return new Map(pids.filter((pid) => known.get(pid)).map((pid) => [pid, statOf(pid)?.cpuMs ?? 0]));
  };
}

function newestPid(): number {
  return Number(readProc("loadavg").split(" ").at(-1));
}

function marksOf(pid: number): string {
  const variables = readProc(`${pid}/environ`).split("\0");
  return variables.find((variable) => variable.startsWith(`${MARKS_VARIABLE}=`)) ?? "";
}
