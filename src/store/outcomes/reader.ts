import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { type Disk, folderDisk } from "../disk";
import { ARMS_FOLDER, listSegments, readSegment, type Segment } from "./entries";
import { findArm, type Offer, type OutcomeEntry, type Pool } from "./pool";

/** Follows the arms that a server may be writing. It takes no lock and writes nothing. */
export class ArmsReader {
  private readonly disk: Disk;
  private segment: Segment | null = null;
  private stamp: string | null = null;

  constructor(stateDir: string) {
    this.disk = folderDisk(join(stateDir, ARMS_FOLDER));
  }

  get pool(): Pool | null {
    return this.segment?.pool ?? null;
  }

  /** Whether anything has changed. */
  refresh(): boolean {
    const name = listSegments(this.disk).at(-1);
    const stamp = name === undefined ? null : this.disk.stamp(name);
    if (stamp === this.stamp) return false;
    this.segment =
      name === undefined ? null : readSegment(this.disk, name, this.isContinued(name) ? this.segment : null);
    this.stamp = stamp;
    return true;
  }

  /** An experiment that was cleaned begins again under the same name, with another key. */
  private isContinued(name: string): boolean {
    return this.segment?.name === name && (this.disk.read(name)?.includes(this.segment.pool.key) ?? false);
  }
}

/** Visits the outcomes that the journal holds, oldest first. */
export async function eachOutcome(stateDir: string, visit: (outcome: OutcomeEntry, arm: Offer) => void): Promise<void> {
  const disk = folderDisk(join(stateDir, ARMS_FOLDER));
  for (const name of listSegments(disk)) {
    readSegment(disk, name, null, (outcome, pool) => {
      const arm = findArm(pool, outcome.arm);
      if (arm) visit(outcome, arm);
    });
    await yieldToEvents();
  }
}
