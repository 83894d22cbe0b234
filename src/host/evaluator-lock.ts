// A readers-writer form of Lamport's bakery algorithm. A claim's label is its mode, its ticket and the id of the
// process that the user knows. Ticket 0, which precedes all others, is held while drawing one, and is kept by a
// claimant that finds nobody in its way.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hashText } from "../search";
import { addClaim, type Claim, liveClaims, removeClaim, removeIfUnclaimed } from "./claims";
import { MARKS_VARIABLE } from "./owner";

const POLL_MS = 10;
/** Looking takes CPU time from the measurement that is waited for, so a long wait looks less often. */
const QUICK_POLLS = 100;
const SLOW_POLL_MS = 50;
/** A wait is told once it has been seen at two looks. */
const LOOK_MS = 2000;

let claimant = process.pid;

/** A worker's claims are its parent's: that is the process which the user started, and can end. */
export function claimForParent(): void {
  claimant = process.ppid;
}

export const TAKING_TURNS = "Taking turns";

/** Tells, once for each, which other process this one or its workers wait for. Returns the function that ends it. */
export function watchLockWaits(tell: (message: string) => void): () => void {
  const told = new Set<number>();
  let before: number | undefined;
  const timer = setInterval(() => {
    const claims = liveClaims(lockDir(), { sweep: false });
    const waiting = claims.filter((claim) => claimantOf(claim) === claimant && ticketOf(claim) > 0);
    const [ahead] = claims
      .filter((other) => claimantOf(other) !== claimant && waiting.some((mine) => blocks(other, mine)))
      .sort((a, b) => ticketOf(a) - ticketOf(b));
    const pid = ahead && claimantOf(ahead);
    if (pid !== undefined && pid === before && !told.has(pid)) {
      told.add(pid);
      tell(
        `${TAKING_TURNS} with process ${pid}, another Loreley that measures on this machine. If it is suspended, resume or end it.`,
      );
    }
    before = pid;
  }, LOOK_MS).unref();
  return () => clearInterval(timer);
}

export interface LockRequest {
  readonly mode: "shared" | "exclusive";
  readonly signal?: AbortSignal | undefined;
  /** Called when the lock is not free at once. */
  readonly onWait?: (() => void) | undefined;
}

/** Does the work under the lock that all of this user's evaluators on the host share. First come, first served. */
export async function withEvaluatorLock<T>(request: LockRequest, work: () => Promise<T>): Promise<T> {
  const dir = lockDir();
  let mine = addClaim(dir, `${request.mode}.0.${claimant}`);
  const others = (): Claim[] => liveClaims(dir, { sweep: true }).filter(({ path }) => path !== mine.path);
  try {
    const present = others();
    if (present.some((other) => conflicts(other, mine))) {
      request.onWait?.();
      const drawing = mine;
      mine = addClaim(dir, `${request.mode}.${Math.max(...present.map(ticketOf)) + 1}.${claimant}`);
      removeClaim(drawing);
      for (let polls = 0; others().some((other) => blocks(other, mine)); polls++) {
        await sleep(polls < QUICK_POLLS ? POLL_MS : SLOW_POLL_MS);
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

function claimantOf({ label, owner }: Claim): number {
  return Number(label.split(".")[2] ?? owner.pid);
}

function conflicts(a: Claim, b: Claim): boolean {
  return [a, b].some(({ label }) => label.startsWith("exclusive"));
}

function blocks(other: Claim, mine: Claim): boolean {
  return conflicts(other, mine) && precedes(other, mine);
}

function precedes(a: Claim, b: Claim): boolean {
  return ticketOf(a) === ticketOf(b) ? a.path < b.path : ticketOf(a) < ticketOf(b);
}
