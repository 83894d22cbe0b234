// Each round measures the root once, and every candidate that has no verdict yet, in random order. A candidate and the
// root are then equally likely to come first, which is all that the test needs, whatever is measured between them.
import { CommitFailed } from "../../evaluation";
import {
  type Compared,
  type ComparisonRules,
  comparePairs,
  type Measurement,
  type Metrics,
  metricOf,
  type Random,
} from "../../search";

/** Every metric that the two sides reported in one round. */
export interface Round {
  readonly root: Metrics;
  readonly candidate: Measurement;
}

export interface Contender {
  readonly commit: string;
  /** It may start with the rounds of a verification that was stopped. */
  readonly rounds: Round[];
  measure(): Promise<Measurement>;
}

export interface Contest<Entry extends Contender> {
  readonly rules: ComparisonRules;
  readonly random: Random;
  measureRoot(): Promise<Measurement>;
  beforeRound?(open: readonly Entry[]): Promise<void>;
  onRound?(contender: Entry, round: Round): void;
  /** Called between rounds, once for each contender. */
  onEnd(contender: Entry, outcome: Compared | CommitFailed): Promise<void>;
}

export async function measureInRounds<Entry extends Contender>(
  contenders: readonly Entry[],
  contest: Contest<Entry>,
): Promise<void> {
  const open = new Set(contenders);
  const failures = new Map<Entry, CommitFailed>();
  for (;;) {
    for (const contender of open) {
      const outcome = failures.get(contender) ?? firstVerdict(contender.rounds, contest.rules);
      if (!outcome) continue;
      open.delete(contender);
      await contest.onEnd(contender, outcome);
    }
    if (open.size === 0) return;
    await contest.beforeRound?.([...open]);

    let root: Metrics = {};
    const measured = new Map<Entry, Measurement>();
    for (const side of contest.random.shuffled([null, ...open])) {
      try {
        if (side) measured.set(side, await side.measure());
        else root = (await contest.measureRoot()).metrics;
      } catch (error) {
        // A root that fails says nothing about the candidates.
        if (!side || !(error instanceof CommitFailed)) throw error;
        failures.set(side, error);
      }
    }
    for (const [contender, candidate] of measured) {
      contender.rounds.push({ root, candidate });
      contest.onRound?.(contender, { root, candidate });
    }
  }
}

/** Stored rounds may be more than the present design allows. The test then sees only those up to its last look. */
function firstVerdict(rounds: readonly Round[], rules: ComparisonRules): Compared | null {
  const values = (metrics: Metrics): number[] =>
    rules.objectives.map(({ name }) => metricOf(metrics, name) ?? Number.NaN);
  const pairs = rounds
    .slice(0, rules.design.looks.at(-1))
    .map(({ root, candidate }) => ({ reference: values(root), candidate: values(candidate.metrics) }));
  return comparePairs(pairs, rules);
}
