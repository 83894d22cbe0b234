import { setTimeout as sleep } from "node:timers/promises";
import { encloseInJob, guardGroup, signalProcess } from "../host";

/** How long a process gets between SIGTERM and SIGKILL. */
const GRACE_MS = 1000;
const POLL_MS = 10;

/** A command and all that it starts. It is killed when this process dies, however that happens. */
export interface ProcessTree {
  /** Call it when the command itself has exited. */
  leaderEnded(): void;
  end(): Promise<void>;
}

/** Call it as soon as `leader` has started: on Windows only its later children are caught. */
export function holdTree(leader: number): ProcessTree {
  if (process.platform === "win32") return { leaderEnded() {}, end: encloseInJob(leader) };
  const unguard = guardGroup(leader);
  let isEmpty = false;
  return {
    leaderEnded() {
      // The system may reuse an empty group's id for an unrelated process, so such a group is never signalled.
      isEmpty = !signalProcess(-leader, 0);
      if (isEmpty) unguard();
    },
    async end() {
      if (!isEmpty) await endGroup(leader);
      unguard();
    },
  };
}

async function endGroup(leader: number): Promise<void> {
  if (!signalProcess(-leader, "SIGTERM")) return;
  for (let waitedMs = 0; waitedMs < GRACE_MS; waitedMs += POLL_MS) {
    await sleep(POLL_MS);
    if (!signalProcess(-leader, 0)) return;
  }
  signalProcess(-leader, "SIGKILL");
}
