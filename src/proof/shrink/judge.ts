import { type Loss, Tolerance } from "../../search";
import type { Trials } from "./trials";

/** Under noise, the pairs of root and whole change after which a gain is looked for. */
const PILOT_LOOKS = [8, 16, 32];

export function pilotEvaluations(isNoisy: boolean): number {
  return 2 * (isNoisy ? Math.min(...PILOT_LOOKS) : 1);
}

/** Decides whether a commit is as good as the whole change. It never compares with less, so losses cannot add up. */
export class Judge {
  /** The last commit that was found to be as good. */
  smallest: string;
  /** By commit: how much worse than `smallest` it is in each objective, where more than its own pairs say so. */
  readonly knownLosses = new Map<string, readonly Loss[]>();
  private readonly answers = new Map<string, boolean>();

  private constructor(
    readonly trials: Trials,
    readonly tolerance: Tolerance,
  ) {
    this.smallest = this.whole;
    this.answers.set(this.whole, true).set(this.root, false);
  }

  get root(): string {
    return this.trials.setting.root;
  }

  get whole(): string {
    return this.trials.setting.whole;
  }

  /** Measures the gain and the noise. Null when the root is as good as the whole change. Throws when either fails. */
  static async start(trials: Trials): Promise<Judge | null> {
    const { root, whole, search, isNoisy } = trials.setting;
    const pilot = trials.pairsOf(root, whole);
    for (const look of isNoisy ? PILOT_LOOKS : [1]) {
      if (pilot.length > 0 && trials.evaluationsLeft < 2 * (look - pilot.length)) break;
      while (pilot.length < look) {
        if (!(await trials.extend(root, whole))) throw trials.failureOf(whole) ?? trials.failureOf(root);
      }
      const failure = trials.failureOf(whole);
      if (failure) throw failure;
      const tolerance = new Tolerance(search.objectives, search.archive.epsilon, pilot, () => trials.allSeries());
      // Meeting a constraint that the root breaks is a gain too.
      if (tolerance.hasGain() || trials.failureOf(root)) return new Judge(trials, tolerance);
    }
    return null;
  }

  /** A commit that is as good becomes `smallest`. Null stands for parts that do not fit together. */
  async accepts(commit: string | null): Promise<boolean> {
    if (commit === null) return false;
    const answer = this.answers.get(commit) ?? (await this.decide(commit));
    this.answers.set(commit, answer);
    if (answer) this.smallest = commit;
    return answer;
  }

  private async decide(commit: string): Promise<boolean> {
    const { trials, whole, tolerance } = this;
    const pairs = trials.pairsOf(commit, whole);
    for (;;) {
      if (trials.failureOf(commit)) return false;
      const answer = pairs.length > 0 ? tolerance.isAsGood(pairs) : null;
      if (answer !== null) return answer;
      if (!(await trials.extend(commit, whole))) return false;
    }
  }
}
