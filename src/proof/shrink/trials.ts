import type { FailureReason } from "../../contract";
import type { Yardstick } from "../../evaluation";
import { CommitFailed, type TrialCheckout } from "../../evaluation";
import {
  at,
  combineMeasurements,
  differencesOf,
  isAsGood,
  judgeMeasurement,
  type Measurement,
  measurePair,
  median,
  type Pair,
  PILOT_PAIRS,
  pseudoMedian,
  Random,
  type SearchSettings,
  type Tolerance,
  toleranceOf,
  toScores,
  valuesOf,
} from "../../search";

/** Under noise, a value that is reported rests on this many pairs where the budget allows. */
const REPORTED_PAIRS = 4;

export interface TrialSetting {
  readonly search: SearchSettings;
  readonly isNoisy: boolean;
  readonly maxEvaluations: number;
  readonly root: string;
  readonly yardstick: Yardstick | undefined;
  /** The commit with the whole change. It stays in `wholeCheckout`, and every other commit is compared with it. */
  readonly whole: string;
  readonly wholeCheckout: TrialCheckout;
  readonly trialCheckout: TrialCheckout;
}

interface Trial {
  /** The reference is the whole change. */
  readonly pairs: Pair[];
  readonly measurements: Measurement[];
  failure: FailureReason | null;
  isAsGood: boolean | null;
}

export function pilotEvaluations(isNoisy: boolean): number {
  return 2 * (isNoisy ? PILOT_PAIRS : 1);
}

/** Tries commits against the whole change, within a budget, and remembers what it has learnt of each. */
export class Trials {
  /** A measurement counts as one, and so does a set-up or check that fails. */
  evaluations = 0;
  private readonly known = new Map<string, Trial>();
  private readonly random: Random;
  private tolerances: readonly Tolerance[] = [];
  private wholeScores: readonly number[] = [];
  private loaded: string | null = null;

  private constructor(private readonly setting: TrialSetting) {
    this.random = new Random(setting.search.seed, "shrink", setting.whole);
  }

  /** Measures the root and the whole change, which gives the noise. Throws when either fails. */
  static async start(setting: TrialSetting): Promise<Trials> {
    const trials = new Trials(setting);
    await trials.runPilot();
    return trials;
  }

  /** Null when the budget ends first. */
  async isAsGood(commit: string): Promise<boolean | null> {
    const trial = this.trialOf(commit);
    while (trial.isAsGood === null && (await this.extend(commit, trial))) trial.isAsGood = this.decide(trial);
    return trial.isAsGood;
  }

  /** Null for a commit that fails, or that the budget does not reach. */
  async scoresOf(commit: string): Promise<readonly number[] | null> {
    if (commit === this.setting.whole) return this.wholeScores;
    const trial = this.trialOf(commit);
    const wanted = this.setting.isNoisy ? REPORTED_PAIRS : 1;
    while (!trial.failure && trial.pairs.length < wanted) if (!(await this.extend(commit, trial))) break;
    const { pairs } = trial;
    if (pairs.length === 0) return null;
    if (!this.setting.isNoisy) return at(pairs, 0).candidate;
    return this.wholeScores.map((score, objective) => score + pseudoMedian(differencesOf(pairs, objective)));
  }

  failureOf(commit: string): FailureReason | null {
    return this.trialOf(commit).failure;
  }

  private async runPilot(): Promise<void> {
    const { search, isNoisy, root, whole, wholeCheckout } = this.setting;
    await wholeCheckout.prepare(whole);
    await this.load(root);
    const rootTrial = this.trialOf(root);
    const ofWhole: Measurement[] = [];
    while (this.evaluations < pilotEvaluations(isNoisy)) rootTrial.pairs.push(await this.pair(rootTrial, ofWhole));
    const failure = judgeMeasurement({ ...search, measures: null }, combineMeasurements(ofWhole));
    if (failure) throw new CommitFailed(whole, failure);

    const gains = rootTrial.pairs.map(({ reference, candidate }) => ({ reference: candidate, candidate: reference }));
    this.tolerances = search.objectives.map((_, objective) => toleranceOf(gains, objective, search.archive.epsilon));
    this.wholeScores = search.objectives.map((_, objective) => median(valuesOf(gains, "candidate", objective)));
    rootTrial.isAsGood = this.decide(rootTrial);
    this.trialOf(whole).isAsGood = true;
  }

  private decide(trial: Trial): boolean | null {
    if (trial.failure) return false;
    const settings = { ...this.setting.search, measures: null };
    trial.failure = judgeMeasurement(settings, combineMeasurements(trial.measurements))?.reason ?? null;
    return trial.failure ? false : isAsGood(trial.pairs, this.tolerances);
  }

  /** Adds a pair or a failure to the trial; false when the budget does not allow that. */
  private async extend(commit: string, trial: Trial): Promise<boolean> {
    const { isNoisy, maxEvaluations, trialCheckout } = this.setting;
    const before = this.evaluations;
    if (before + (isNoisy ? 2 : 1) > maxEvaluations) return false;
    try {
      await this.load(commit);
      trial.pairs.push(
        isNoisy
          ? await this.pair(trial, [])
          : { reference: this.wholeScores, candidate: await this.measure(trialCheckout, trial.measurements) },
      );
    } catch (error) {
      if (!(error instanceof CommitFailed) || error.commit !== commit) throw error;
      this.evaluations = Math.max(this.evaluations, before + 1);
      trial.failure = error.failure.reason;
    }
    return true;
  }

  private pair({ measurements }: Trial, ofWhole: Measurement[]): Promise<Pair> {
    const { wholeCheckout, trialCheckout } = this.setting;
    return measurePair(
      {
        reference: () => this.measure(wholeCheckout, ofWhole),
        candidate: () => this.measure(trialCheckout, measurements),
      },
      this.random,
    );
  }

  private async measure(checkout: TrialCheckout, record: Measurement[]): Promise<number[]> {
    this.evaluations++;
    const measurement = await checkout.measure(undefined, this.setting.yardstick);
    record.push(measurement);
    return toScores(this.setting.search.objectives, measurement.metrics);
  }

  private async load(commit: string): Promise<void> {
    if (this.loaded === commit) return;
    this.loaded = null;
    await this.setting.trialCheckout.prepare(commit);
    this.loaded = commit;
  }

  private trialOf(commit: string): Trial {
    const trial = this.known.get(commit) ?? { pairs: [], measurements: [], failure: null, isAsGood: null };
    this.known.set(commit, trial);
    return trial;
  }
}
