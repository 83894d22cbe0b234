import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { codeOf } from "../contract/errors";

/** Names this process in its scratch folder and in the environment of the commands that it starts. */
export const OWNER_ID: string = `loreley-${process.pid}-${randomBytes(6).toString("hex")}`;

/** Holds a mark for each command that a process descends from. Each mark starts with an owner's id. */
export const MARKS_VARIABLE = "LORELEY_MARKS";

/** What reading or signalling a process gives when it has ended, or is another user's. */
const OUT_OF_REACH = new Set(["ENOENT", "ESRCH", "EACCES", "EPERM"]);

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

/** Kills the processes that carry a mark, even those that left their group. Only Linux shows who they are. */
export function killMarked(mark: string): void {
  if (process.platform !== "linux") return;
  const killed = new Set<number>();
  // A process may fork between being listed and being killed.
  for (let pass = 0; pass < MAX_KILL_PASSES; pass++) {
    const found = readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid > 0 && !killed.has(pid) && marksOf(pid).includes(mark));
    if (found.length === 0) return;
    for (const pid of found) {
      signalProcess(pid, "SIGKILL");
      killed.add(pid);
    }
  }
}

function marksOf(pid: number): string {
  try {
    const variables = readFileSync(`/proc/${pid}/environ`, "latin1").split("\0");
    return variables.find((variable) => variable.startsWith(`${MARKS_VARIABLE}=`)) ?? "";
  } catch (error) {
    if (OUT_OF_REACH.has(codeOf(error) ?? "")) return "";
    throw error;
  }
}
