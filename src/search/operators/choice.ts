import { type SuccessCounts, thompsonChoice } from "../bandit";
import type { Random } from "../random";

export interface OperatorCounts extends SuccessCounts {
  readonly operator: string;
}

/**
 * What an operator keeps of its counts at each of its results. One that paid early may not pay late, and with bounded
 * counts the sampler never becomes too sure to try another.
 */
const MEMORY = 0.99;

/** One Thompson sampler over the operators, which rewards an operator when its child improves a front. */
export class OperatorChoice {
  private counts: readonly OperatorCounts[];

  /** An operator that `saved` lacks starts afresh. */
  constructor(operators: readonly string[], saved: readonly OperatorCounts[]) {
    this.counts = operators.map(
      (operator) => saved.find((counts) => counts.operator === operator) ?? { operator, successes: 0, failures: 0 },
    );
  }

  choose(among: readonly string[], random: Random): string {
    const candidates = this.counts.filter(({ operator }) => among.includes(operator));
    return thompsonChoice(candidates, random).operator;
  }

  reward(operator: string, improved: boolean): void {
    this.counts = this.counts.map((counts) =>
      counts.operator === operator
        ? {
            operator,
            successes: counts.successes * MEMORY + Number(improved),
            failures: counts.failures * MEMORY + Number(!improved),
          }
        : counts,
    );
  }

  save(): readonly OperatorCounts[] {
    return this.counts;
  }
}
