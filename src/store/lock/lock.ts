import { existsSync, realpathSync, statSync, utimes, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../contract";
import { addClaim, type Claim, FOREIGN_CLAIM_MS, liveClaims, removeClaim, removeClaimsOfThread } from "../../host";
import { folderDisk } from "../disk";
import { writeError } from "../files";

/** A run holds the lock for hours, so others give up at once. A single change holds it briefly, so others wait. */
export type LockPurpose = "run" | "edit";

export interface Holder {
  /** Differs for every time that the lock is taken. */
  readonly id: string;
  readonly pid: number;
  readonly purpose: LockPurpose;
}

export interface Lock extends Holder {
  /** Throws when the folder has been moved or deleted. */
  assertHeld(): void;
  release(): void;
}

/** Two processes that claim at once both back off and retry. A rival counts as the holder once seen this often. */
const SIGHTINGS = 4;
const EDIT_PATIENCE_MS = 60_000;

/** Takes the lock, or gives the process that holds it. */
export async function takeLock(stateDir: string, purpose: LockPurpose): Promise<Lock | { readonly heldBy: Holder }> {
  const sightings = new Map<string, number>();
  for (const deadline = Date.now() + EDIT_PATIENCE_MS; ; await sleep(5 + Math.random() * 40)) {
    const claim = claimFolder(stateDir, purpose);
    const rival = findRival(stateDir, claim);
    if (!rival) return hold(stateDir, claim);
    removeClaim(claim);
    const heldBy = toHolder(rival);
    const seen = (sightings.get(heldBy.id) ?? 0) + 1;
    sightings.set(heldBy.id, seen);
    if ((heldBy.purpose === "run" && seen >= SIGHTINGS) || Date.now() > deadline) return { heldBy };
  }
}

export function releaseLockOfThread(stateDir: string, threadId: number): void {
  removeClaimsOfThread(lockDir(stateDir), threadId);
}

/** The holders of the run lock: normally one, briefly two while a second process tries for it and backs off. */
export function runHolders(stateDir: string): Holder[] {
  return liveClaims(lockDir(stateDir), { sweep: false })
    .filter((claim) => !isCopied(claim))
    .map(toHolder)
    .filter(({ purpose }) => purpose === "run");
}

function claimFolder(stateDir: string, purpose: LockPurpose): Claim {
  try {
    const claim = addClaim(lockDir(stateDir), purpose);
    writeFileSync(claim.path, `${identityOfFolder(claim).join("\n")}\n`);
    return claim;
  } catch (error) {
    throw writeError(stateDir, error);
  }
}

/** A folder keeps its inode when it is moved or mounted elsewhere, and its path where inodes are not stable. */
function identityOfFolder({ path }: Claim): string[] {
  return [String(statSync(dirname(path), { bigint: true }).ino), realpathSync.native(dirname(path))];
}

/** A repository that was copied during a run has the claim of a living process, which works on the original. */
function isCopied(claim: Claim): boolean {
  const written = folderDisk(dirname(claim.path)).read(basename(claim.path))?.toString().split("\n") ?? [];
  return written.length > 2 && identityOfFolder(claim).every((part, index) => part !== written[index]);
}

function hold(stateDir: string, claim: Claim): Lock {
  const renewal = setInterval(() => {
    // A claim that has gone is reported at the store's next write.
    utimes(claim.path, new Date(), new Date(), () => {});
  }, FOREIGN_CLAIM_MS / 4).unref();
  return {
    ...toHolder(claim),
    assertHeld() {
      if (existsSync(claim.path)) return;
      throw new UserError(
        `${stateDir} was moved or deleted during the run.`,
        "If you moved the repository, resume in its new place. Every reported result is there.",
        "cannot-write",
      );
    },
    release() {
      clearInterval(renewal);
      removeClaim(claim);
    },
  };
}

function findRival(stateDir: string, mine: Claim): Claim | undefined {
  return liveClaims(lockDir(stateDir), { sweep: true }).find((claim) => claim.path !== mine.path && !isCopied(claim));
}

function toHolder({ path, owner, label }: Claim): Holder {
  return { id: basename(path), pid: owner.pid, purpose: label === "run" ? "run" : "edit" };
}

function lockDir(stateDir: string): string {
  return join(stateDir, "lock");
}
