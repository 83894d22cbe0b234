// A lock is a folder. A process that wants it adds a file of its own, its claim, and then looks for the claims of
// others. A dead process's claim is ignored and never taken over, so two processes cannot both win a takeover.

import { randomBytes } from "node:crypto";
import { mkdirSync, rmdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { codeOf } from "../contract";
import { listFolder } from "./files/list-folder";
import { removeTree } from "./files/remove-tree";
import { currentProcess, isAlive, type ProcessIdentity, parseIdentity, printIdentity } from "./process-identity";

/** A process on another host cannot be asked, so it counts as alive for this long after it touched its claim. */
export const FOREIGN_CLAIM_MS = 60_000;
const CLAIM_ATTEMPTS = 10;

export interface Claim {
  readonly path: string;
  readonly owner: ProcessIdentity;
  /** What the lock is wanted for. It becomes part of the file's name. */
  readonly label: string;
}

export function addClaim(dir: string, label: string): Claim {
  const owner = currentProcess();
  const path = join(dir, `${namePrefix(threadId)}${randomBytes(4).toString("hex")}.${label}`);
  for (let attempt = 1; ; attempt++) {
    try {
      mkdirSync(dir, { recursive: true });
      writeFileSync(path, "");
      return { path, owner, label };
    } catch (error) {
      // Another process may remove the empty folder between the two steps.
      if (codeOf(error) !== "ENOENT" || attempt === CLAIM_ATTEMPTS) throw error;
    }
  }
}

/** Removes a lock's folder, unless a living process has a claim in it. */
export function removeIfUnclaimed(dir: string): void {
  if (liveClaims(dir, { sweep: true }).length > 0) return;
  try {
    rmdirSync(dir);
  } catch (error) {
    // Another process has removed the folder or added a claim to it. The error code for that differs between systems.
    if (codeOf(error) === undefined) throw error;
  }
}

export function removeClaim({ path }: Claim): void {
  removeTree(path);
}

/** The claims of a thread that has crashed would count for as long as this process lives. */
export function removeClaimsOfThread(dir: string, thread: number): void {
  for (const name of listFolder(dir)) if (name.startsWith(namePrefix(thread))) removeTree(join(dir, name));
}

function namePrefix(thread: number): string {
  return `${printIdentity(currentProcess())}.${thread}-`;
}

/** The claims of living processes. With `sweep`, the others are removed. */
export function liveClaims(dir: string, { sweep }: { readonly sweep: boolean }): Claim[] {
  return listFolder(dir).flatMap((name) => {
    const owner = parseIdentity(name);
    if (!owner) return [];
    const claim = { path: join(dir, name), owner, label: name.split(".").slice(2).join(".") };
    if (isHeld(claim)) return [claim];
    if (sweep) removeClaim(claim);
    return [];
  });
}

function isHeld({ owner, path }: Claim): boolean {
  if (owner.host === currentProcess().host) return isAlive(owner);
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < FOREIGN_CLAIM_MS;
}
