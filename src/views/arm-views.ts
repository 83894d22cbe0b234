import type { ArmView, Config } from "../contract";
import { goalOf, knownMetricsOfArm, type Ranges } from "../records";
import { at, type Belief, Beliefs, type Direction } from "../search";
import type { Pool, StoredArm } from "../store";

/** The arms as the server's sampler would see them after a restart. */
export function armViews(config: Config, { active, tick }: Pool, ranges: Ranges): ArmView[] {
  const arms = active.map((arm) => ({ ...arm, isRoot: false, known: knownMetricsOfArm(config, arm) }));
  const beliefs = new Beliefs(goalOf(config.search, config.evaluator.records, ranges)).about(arms, tick, true);
  return active.map((arm, index) => toArmView(arm, at(beliefs, index), at(config.search.objectives, 0).direction));
}

export function toArmView(arm: StoredArm, belief: Belief, direction: Direction): ArmView {
  const { id, commit, genes, isTrial, successes, failures } = arm;
  const { merit } = belief;
  return {
    id,
    commit,
    genes,
    isTrial,
    successes,
    failures,
    // Selections are saved once in a while, so a crash loses the last few.
    selections: Math.max(arm.selections, successes + failures),
    counted: { successes: belief.successes, failures: belief.failures },
    objective: merit && { mean: direction === "max" ? merit.mean : 0 - merit.mean, error: merit.error },
  };
}
