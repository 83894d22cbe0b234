import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { signalProcess } from "../host";

/** How long a process gets between SIGTERM and SIGKILL. */
const GRACE_MS = 1000;
const POLL_MS = 10;

/** Ends the process group that `leader` started; on Windows, its descendants. */
export async function endGroup(leader: number): Promise<void> {
  if (process.platform === "win32") {
    // taskkill fails when the process has already ended, so its error is ignored.
    return new Promise((done) =>
      execFile("taskkill", ["/pid", `${leader}`, "/t", "/f"], { windowsHide: true }, () => done()),
    );
  }
  if (!signalProcess(-leader, "SIGTERM")) return;
  for (let waitedMs = 0; waitedMs < GRACE_MS; waitedMs += POLL_MS) {
    await sleep(POLL_MS);
    if (!signalProcess(-leader, 0)) return;
  }
  signalProcess(-leader, "SIGKILL");
}

/** Whether the group of a leader that has ended still has members. Windows cannot tell, and reuses the id. */
export function hasSurvivors(leader: number): boolean {
  return process.platform !== "win32" && signalProcess(-leader, 0);
}
