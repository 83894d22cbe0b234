import { at, dominates, fromScores, type Metrics, type SearchHistory, type SearchSettings } from "../search";

type Scores = readonly number[];

/** The best that has been measured: what a new result must beat to be suspicious, or to be measured again. */
export class Standings {
  private best: Scores;
  /** Kept only under noise. */
  private readonly fronts: Map<string, readonly Scores[]> | null;

  constructor(
    private readonly settings: SearchSettings,
    { root, rootIsValid, noisy, trials }: SearchHistory,
  ) {
    this.best = root.scores;
    this.fronts = noisy ? new Map(settings.islands.map((id) => [id, rootIsValid ? [root.scores] : []])) : null;
    for (const { plan, outcome } of trials) if (outcome?.valid) this.note(plan.island, outcome.candidate.scores);
  }

  note(island: string, scores: Scores): void {
    this.best = this.best.map((best, index) => Math.max(best, at(scores, index)));
    const front = this.fronts?.get(island);
    if (!front || front.some((member) => dominates(member, scores, 0))) return;
    this.fronts?.set(island, [...front.filter((member) => !dominates(scores, member, 0)), scores]);
  }

  /** Each objective's best value, whichever candidate has it. */
  bestValues(): Metrics {
    return fromScores(this.settings.objectives, this.best);
  }

  /** Null when the evaluator is deterministic. */
  noisyFront(island: string): readonly Scores[] | null {
    return this.fronts?.get(island) ?? null;
  }
}
