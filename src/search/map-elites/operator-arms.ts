import { type Arm, chooseArm } from "../bandit";
import type { Random } from "../random";

export interface OperatorArm extends Arm {
  readonly operator: string;
}

/**
 * What an arm keeps of its record at each of its results. An operator that paid early may not pay late, and with
 * bounded counts the sampler never becomes too sure to try another.
 */
const MEMORY = 0.99;

/** One Thompson sampler over the operators, which rewards an operator when its child improves a front. */
export class OperatorArms {
  private arms: readonly OperatorArm[];

  /** An operator that `saved` lacks starts afresh. */
  constructor(operators: readonly string[], saved: readonly OperatorArm[]) {
    this.arms = operators.map(
      (operator) => saved.find((arm) => arm.operator === operator) ?? { operator, successes: 0, failures: 0 },
    );
  }

  choose(among: readonly string[], random: Random): string {
    return chooseArm(
      this.arms.filter(({ operator }) => among.includes(operator)),
      random,
    ).operator;
  }

  reward(operator: string, improved: boolean): void {
    this.arms = this.arms.map((arm) =>
      arm.operator === operator
        ? {
            operator,
            successes: arm.successes * MEMORY + Number(improved),
            failures: arm.failures * MEMORY + Number(!improved),
          }
        : arm,
    );
  }

  save(): readonly OperatorArm[] {
    return this.arms;
  }
}
