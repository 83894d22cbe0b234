import type { FailureReason, Gates } from "../../contract";
import { CommitFailed, type TrialCheckout, type Yardstick } from "../../evaluation";
import {
  at,
  combineMeasurements,
  judgeMeasurement,
  type Measurement,
  type MeasurementFact,
  type Metrics,
  metricOf,
  type Pair,
  Random,
  type SearchSettings,
} from "../../search";
import { Patience } from "./patience";

type Taken = Measurement & Pick<MeasurementFact, "commit" | "reference">;

export interface TrialSetting {
  readonly root: string;
  readonly whole: string;
  readonly search: SearchSettings;
  readonly isNoisy: boolean;
  readonly maxEvaluations: number;
  readonly yardstick?: Yardstick | undefined;
  /** A part of a change can be wrong where the whole is right. */
  readonly gates?: Gates;
  readonly checkouts: readonly [TrialCheckout, TrialCheckout];
  /** From an earlier call. They are used up, in their order, before anything is measured. */
  readonly stored: readonly Taken[];
  onMeasured(taken: Taken): Promise<void>;
  /** Called before each evaluation. */
  onEvaluation(): void;
}

/** The budget does not allow the next evaluation. */
export class OutOfEvaluations extends Error {}

/** Measures commits in pairs, within a budget. Without noise, each commit is measured once. */
export class Trials {
  /** A measurement counts as one, and so does a set-up or check that fails. */
  evaluations = 0;
  private readonly series = new Map<string, Pair[]>();
  private readonly measurements = new Map<string, Measurement[]>();
  private readonly failures = new Map<string, CommitFailed>();
  private readonly stored: Taken[];
  private readonly loaded: (string | null)[] = [null, null];
  private readonly random: Random;
  private readonly patience = new Patience();

  constructor(readonly setting: TrialSetting) {
    this.stored = [...setting.stored];
    this.random = new Random(setting.search.seed, "shrink", setting.stored.length);
  }

  get evaluationsLeft(): number {
    return this.setting.maxEvaluations - this.evaluations;
  }

  /** The list grows with `extend`. */
  pairsOf(commit: string, reference: string): readonly Pair[] {
    return this.seriesOf(commit, reference);
  }

  allSeries(): Iterable<readonly Pair[]> {
    return this.series.values();
  }

  /** Why a commit could not be measured, or the constraint that its medians break. */
  failureOf(commit: string): CommitFailed | null {
    const known = this.failures.get(commit);
    const taken = this.measurements.get(commit);
    if (known || !taken) return known ?? null;
    const rejection = judgeMeasurement({ ...this.setting.search, measures: null }, combineMeasurements(taken));
    return rejection && new CommitFailed(commit, rejection);
  }

  reasonOf(commit: string): FailureReason | null {
    return this.failureOf(commit)?.failure.reason ?? null;
  }

  /** Measures one more pair. Null when one of the two commits cannot be measured. */
  async extend(commit: string, reference: string): Promise<Pair | null> {
    if (this.failures.has(commit) || this.failures.has(reference)) return null;
    try {
      const [ofCommit, ofReference] = await (this.setting.isNoisy
        ? this.sideBySide(commit, reference)
        : this.onceEach(commit, reference));
      const pair = { candidate: this.valuesIn(ofCommit), reference: this.valuesIn(ofReference) };
      this.seriesOf(commit, reference).push(pair);
      return pair;
    } catch (error) {
      if (!(error instanceof CommitFailed)) throw error;
      if (error.stage !== null) this.count();
      if (error.failure.reason === "timeout") this.patience.noteOverrun();
      this.failures.set(error.commit, error);
      return null;
    }
  }

  /** A coin decides which side goes first, so drift and warm caches favour neither. */
  private async sideBySide(commit: string, other: string): Promise<[Metrics, Metrics]> {
    let taken = this.takeStored(commit, other);
    if (!taken?.reference) {
      if (this.evaluationsLeft < 2) throw new OutOfEvaluations();
      const checkouts = [await this.load(commit, other), await this.load(other, commit)];
      const results: Measurement[] = [];
      for (const side of this.random.shuffled([0, 1])) results[side] = await this.measure(at(checkouts, side));
      taken = { ...at(results, 0), commit, reference: { commit: other, metrics: at(results, 1).metrics } };
      await this.setting.onMeasured(taken);
    }
    const metrics = taken.reference?.metrics ?? {};
    this.remember(commit, taken);
    this.remember(other, { ...taken, metrics });
    return [taken.metrics, metrics];
  }

  private async onceEach(commit: string, other: string): Promise<[Metrics, Metrics]> {
    const ofOther = await this.once(other);
    return [await this.once(commit), ofOther];
  }

  private async once(commit: string): Promise<Metrics> {
    const [known] = this.measurements.get(commit) ?? [];
    if (known) return known.metrics;
    let taken = this.takeStored(commit, undefined);
    if (!taken) {
      if (this.evaluationsLeft < 1) throw new OutOfEvaluations();
      taken = { ...(await this.measure(await this.load(commit))), commit, reference: null };
      await this.setting.onMeasured(taken);
    }
    this.remember(commit, taken);
    return taken.metrics;
  }

  private takeStored(commit: string, reference: string | undefined): Taken | undefined {
    const index = this.stored.findIndex((taken) => taken.commit === commit && taken.reference?.commit === reference);
    return index === -1 ? undefined : this.stored.splice(index, 1)[0];
  }

  /** The checkout that holds the commit. `spared` stays where it is. */
  private async load(commit: string, spared?: string): Promise<TrialCheckout> {
    const { checkouts, root, whole } = this.setting;
    const isPart = commit !== root && commit !== whole;
    // Stored measurements do not say how long a check takes.
    if (isPart && !this.patience.hasSeenPass) await this.load(whole);
    if (this.loaded.includes(commit)) return at(checkouts, this.loaded.indexOf(commit));
    const place = this.loaded[0] === spared ? 1 : 0;
    this.loaded[place] = null;
    const seconds = isPart ? this.patience.checkSeconds() : undefined;
    this.patience.notePass(await at(checkouts, place).prepare(commit, this.setting.gates, seconds));
    this.loaded[place] = commit;
    return at(checkouts, place);
  }

  private measure(checkout: TrialCheckout): Promise<Measurement> {
    this.count();
    return checkout.measure(undefined, this.setting.yardstick);
  }

  private count(): void {
    this.setting.onEvaluation();
    this.evaluations++;
  }

  private remember(commit: string, measurement: Measurement): void {
    this.measurements.set(commit, [...(this.measurements.get(commit) ?? []), measurement]);
  }

  private valuesIn(metrics: Metrics): number[] {
    return this.setting.search.objectives.map(({ name }) => metricOf(metrics, name) ?? Number.NaN);
  }

  private seriesOf(commit: string, reference: string): Pair[] {
    const key = `${commit} ${reference}`;
    const pairs = this.series.get(key) ?? [];
    this.series.set(key, pairs);
    return pairs;
  }
}
