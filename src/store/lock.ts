import { existsSync, mkdirSync, utimes, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../contract";
import { addClaim, type Claim, FOREIGN_CLAIM_MS, liveClaims, removeClaim, removeClaimsOfThread } from "../host";
import { writeError } from "./files";

/** A run holds the lock for hours, so others give up at once. A single change holds it briefly, so others wait. */
export type LockPurpose = "run" | "edit";

export interface Holder {
  /** Differs for every time that the lock is taken. */
  readonly id: string;
  readonly pid: number;
  readonly purpose: LockPurpose;
}

export interface Lock extends Holder {
  /** Puts the folder and the claim back if they were deleted. Throws when another process has moved in since. */
  restore(): void;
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
    .map(toHolder)
    .filter(({ purpose }) => purpose === "run");
}

/** Makes the experiment's folder. Its parent gets a .gitignore that hides it all from git. */
export function createStateFolder(stateDir: string): void {
  try {
    mkdirSync(stateDir, { recursive: true });
    // The .gitignore is not truncated first: git would see the folder while that file is empty.
    writeFileSync(ignoreFile(stateDir), "", { flag: "a" });
    writeFileSync(ignoreFile(stateDir), "*\n", { flag: "r+" });
  } catch (error) {
    throw writeError(stateDir, error);
  }
}

function claimFolder(stateDir: string, purpose: LockPurpose): Claim {
  createStateFolder(stateDir);
  try {
    return addClaim(lockDir(stateDir), purpose);
  } catch (error) {
    throw writeError(stateDir, error);
  }
}

function hold(stateDir: string, claim: Claim): Lock {
  const renewal = setInterval(() => {
    // If the claim's file was deleted during a run, the store puts it back at its next write.
    utimes(claim.path, new Date(), new Date(), () => {});
  }, FOREIGN_CLAIM_MS / 4).unref();
  return {
    ...toHolder(claim),
    restore() {
      if (existsSync(claim.path) && existsSync(ignoreFile(stateDir))) return;
      createStateFolder(stateDir);
      mkdirSync(lockDir(stateDir), { recursive: true });
      writeFileSync(claim.path, "");
      const rival = findRival(stateDir, claim);
      if (!rival) return;
      throw new UserError(
        `${stateDir} was deleted during the run, and process ${rival.owner.pid} has started anew in it.`,
        "Follow that run with `loreley status`, or end it with `loreley stop`.",
        "held",
      );
    },
    release() {
      clearInterval(renewal);
      removeClaim(claim);
    },
  };
}

function findRival(stateDir: string, mine: Claim): Claim | undefined {
  return liveClaims(lockDir(stateDir), { sweep: true }).find(({ path }) => path !== mine.path);
}

function toHolder({ path, owner, label }: Claim): Holder {
  return { id: basename(path), pid: owner.pid, purpose: label === "run" ? "run" : "edit" };
}

function lockDir(stateDir: string): string {
  return join(stateDir, "lock");
}

function ignoreFile(stateDir: string): string {
  return join(dirname(stateDir), ".gitignore");
}
