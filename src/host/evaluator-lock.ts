// A readers-writer form of Lamport's bakery algorithm. A claim's label is its mode and its ticket; ticket 0, which
// precedes all others, is held while drawing one, and is kept by a claimant that finds nobody in its way.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hashText } from "../search";
import { addClaim, type Claim, liveClaims, removeClaim, removeIfUnclaimed } from "./claims";
import { MARKS_VARIABLE } from "./owner";

const POLL_MS = 10;

export interface LockRequest {
  readonly mode: "shared" | "exclusive";
  readonly signal?: AbortSignal | undefined;
  /** Called when the lock is not free at once. */
  readonly onWait?: (() => void) | undefined;
}

/** Does the work under the lock that all of this user's evaluators on the host share. First come, first served. */
export async function withEvaluatorLock<T>(request: LockRequest, work: () => Promise<T>): Promise<T> {
  const dir = lockDir();
  let mine = addClaim(dir, `${request.mode}.0`);
  const others = (): Claim[] => liveClaims(dir, { sweep: true }).filter(({ path }) => path !== mine.path);
  const conflicts = ({ label }: Claim): boolean => request.mode === "exclusive" || label.startsWith("exclusive");
  try {
    const present = others();
    if (present.some(conflicts)) {
      request.onWait?.();
      const drawing = mine;
      mine = addClaim(dir, `${request.mode}.${Math.max(...present.map(ticketOf)) + 1}`);
      removeClaim(drawing);
      while (others().some((other) => conflicts(other) && precedes(other, mine))) {
        await sleep(POLL_MS);
        request.signal?.throwIfAborted();
      }
    }
    return await work();
  } finally {
    removeClaim(mine);
  }
}

/** Leaves nothing in the temporary folder once the last evaluator on the host has gone. */
export function tidyEvaluatorLock(): void {
  removeIfUnclaimed(lockDir());
}

function lockDir(): string {
  // An evaluator that itself runs Loreley holds the lock already, and would wait for itself.
  const enclosing = process.env[MARKS_VARIABLE];
  return join(tmpdir(), `loreley-lock-${process.getuid?.() ?? "user"}${enclosing ? `-${hashText(enclosing)}` : ""}`);
}

function ticketOf({ label }: Claim): number {
  return Number(label.split(".")[1]);
}

function precedes(a: Claim, b: Claim): boolean {
  return ticketOf(a) === ticketOf(b) ? a.path < b.path : ticketOf(a) < ticketOf(b);
}
