import { at, type GeneSpace, type Genome, type Goal, type Leaf, SUCCESS } from "../../search";
import { eachOutcome, genomeOfArm, type Offer } from "../../store";
import { termName } from "../goal";
import { type Layout, leavesOf, plainName } from "../layout";
import type { Tally } from "../tally";

/** So many failures in a row, while another arm succeeds, are the arm's own fault. */
const DEAD_STREAK = 3;

export interface OutcomeSource {
  readonly stateDir: string;
  readonly space: GeneSpace;
  /** An arm's commit has the root's value for a gene that was added later. */
  readonly rootGenome: Genome;
  readonly goal: Goal;
  readonly oldestMs: number | null;
}

/** Adds the outcomes that were posted to the server. */
export function readOutcomes(
  { stateDir, space, rootGenome, goal, oldestMs }: OutcomeSource,
  layout: Layout,
  tally: Tally,
): Promise<void> {
  const names = layout.metrics.map(plainName);
  const factors = layout.metrics.map(
    (name) => goal.merit.terms.find(({ metric }) => metric === termName(name))?.factor ?? 0,
  );
  const leavesByArm = new WeakMap<Offer, Leaf[]>();
  /** For each arm whose last request failed: how many did in a row, and the successes of all arms before those. */
  const streaks = new Map<string, { length: number; readonly successesBefore: number }>();
  let successes = 0;

  // A failed request often has no quality. Left at that, an arm that fails every request would keep its old score.
  const worstOf = (column: number): number | null => {
    const [range, factor] = [tally.ranges[column], at(factors, column)];
    if (!range || factor === 0) return null;
    return factor > 0 ? Math.min(0, range[0]) : range[1];
  };

  return eachOutcome(stateDir, ({ success, metrics, timeMs, isLate = false }, arm) => {
    if (timeMs < (oldestMs ?? -Infinity)) return;
    const leaves = leavesByArm.get(arm) ?? leavesOf(layout.genes, genomeOfArm(space, arm, rootGenome));
    leavesByArm.set(arm, leaves);
    const values = new Map(Object.entries(metrics).map(([name, value]) => [plainName(name), value]));
    let isDead = false;
    if (success !== undefined) values.set(SUCCESS, Number(success));
    if (success) {
      successes++;
      streaks.delete(arm.id);
    } else if (success === false) {
      const streak = streaks.get(arm.id) ?? { length: 0, successesBefore: successes };
      streaks.set(arm.id, streak);
      isDead = ++streak.length >= DEAD_STREAK && successes > streak.successesBefore;
    }
    tally.add({
      leaves,
      metrics: names.map((name, column) => values.get(name) ?? (isDead ? worstOf(column) : null)),
      timeMs,
      isLate,
    });
  });
}
