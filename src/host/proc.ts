// Linux's /proc.
import { readFileSync } from "node:fs";
import { codeOf } from "../contract";

/** What reading or signalling a process gives when it has ended, or is another user's. */
export const OUT_OF_REACH: ReadonlySet<string> = new Set(["ENOENT", "ESRCH", "EACCES", "EPERM"]);

const MS_PER_TICK = 10;

/** Empty when it is out of reach. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch (error) {
    if (OUT_OF_REACH.has(codeOf(error) ?? "")) return "";
    throw error;
  }
}

/** Null when there is no such process, or only its zombie. The CPU time includes that of its ended children. */
export function statOf(pid: number): { readonly startTicks: number; readonly cpuMs: number } | null {
  const stat = readProc(`${pid}/stat`);
  // The second field is the program's name, which may hold spaces and brackets.
  const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!state || state === "Z" || state === "X") return null;
  const cpuTicks = fields.slice(10, 14).reduce((total, ticks) => total + Number(ticks), 0);
  return { startTicks: Number(fields[18]), cpuMs: cpuTicks * MS_PER_TICK };
}
