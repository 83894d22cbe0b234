import { randomInt } from "node:crypto";
import type { ArmView } from "../contract";
import { type Metrics, Random, thompsonChoice } from "../search";
import { type ArmsJournal, findArm, type Offer, toArmView } from "../store";
import { printDecision, readDecision } from "./decisions";

/** Numbers for decisions are reserved this many at a time, and again when half of them are used. */
const SERIALS_PER_BLOCK = 2 ** 32;

export interface Selection {
  readonly decision: string;
  readonly arm: Offer;
}

/** "expired" is a decision so old that the journal no longer knows its arm, or whether it had an outcome. */
export type Receipt = "recorded" | "duplicate" | "unknown" | "expired";

/** Chooses among an experiment's arms by Thompson sampling, and counts each decision's outcome once. */
export class Arms {
  private readonly random = new Random(randomInt(2 ** 47));
  private nextSerial: number;
  private unsavedSelections = new Map<string, number>();

  private constructor(
    private readonly experiment: string,
    readonly journal: ArmsJournal,
  ) {
    this.nextSerial = journal.pool.reservedSerials;
  }

  static async open(experiment: string, journal: ArmsJournal): Promise<Arms> {
    const arms = new Arms(experiment, journal);
    await arms.save();
    return arms;
  }

  list(): ArmView[] {
    return this.journal.pool.active.map((arm) =>
      toArmView({ ...arm, selections: arm.selections + (this.unsavedSelections.get(arm.id) ?? 0) }),
    );
  }

  /** Null while there is no arm. */
  select(): Selection | null {
    const { active, key } = this.journal.pool;
    if (active.length === 0) return null;
    const arm = thompsonChoice(active, this.random);
    this.unsavedSelections.set(arm.id, (this.unsavedSelections.get(arm.id) ?? 0) + 1);
    return {
      arm,
      decision: printDecision({ experiment: this.experiment, arm: arm.id, serial: this.nextSerial++ }, key),
    };
  }

  /** "recorded" and "duplicate" both come only once the decision's outcome is durable. */
  async record(id: string, success: boolean, metrics: Metrics, timeMs: number): Promise<Receipt> {
    const { journal } = this;
    const decision = readDecision(id, journal.pool.key);
    if (!decision) return "unknown";
    const { arm, serial } = decision;
    const earlier = journal.outcomeOf(serial);
    if (earlier) return earlier.then(() => "duplicate");
    if (serial <= journal.pool.forgottenSerials || !findArm(journal.pool, arm)) return "expired";
    await journal.append({ kind: "outcome", serial, arm, success, metrics, timeMs });
    return "recorded";
  }

  /** Makes these the arms. One that was offered before keeps its counts. */
  async offer(offers: readonly Offer[]): Promise<void> {
    const { active } = this.journal.pool;
    if (offers.length === active.length && offers.every(({ id }) => active.some((arm) => arm.id === id))) return;
    await this.journal.append({
      kind: "offered",
      arms: offers.map(({ id, commit, genes }) => ({ id, commit, genes })),
    });
  }

  /** Stores the counts of selections, and keeps numbers in reserve. Call it every second or so. */
  async save(): Promise<void> {
    const { journal, unsavedSelections } = this;
    if (journal.pool.reservedSerials - this.nextSerial < SERIALS_PER_BLOCK / 2) {
      await journal.append({ kind: "reserved", serials: this.nextSerial + SERIALS_PER_BLOCK });
    }
    if (unsavedSelections.size === 0) return;
    this.unsavedSelections = new Map();
    await journal.append({ kind: "selected", counts: Object.fromEntries(unsavedSelections) });
  }
}
