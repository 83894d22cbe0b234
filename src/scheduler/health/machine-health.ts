// A full disk or a database that is down fails every candidate. So a command's failure is held in doubt, and is not
// ingested, until a job that started after it has been measured, or the root has.
import { type Failure, type FailureReason, type JobResult, START_OVER, UserError } from "../../contract";
import { countOf, formatValue } from "../../present";
import {
  at,
  judgeMeasurement,
  type Measurement,
  type MeasurementFact,
  metricOf,
  NO_FACTS,
  ROOT_ORDINAL,
  type Standings,
  traitsOf,
  varies,
} from "../../search";
import type { SchedulerParts } from "../parts";

/** After this many failures in a row, no job starts until the root has been tried. */
const MAX_STREAK = 3;
/** An evaluator may fail by chance, so the root must go wrong this often in a row. */
const ROOT_ATTEMPTS = 3;
const MAY_BE_THE_MACHINE: readonly FailureReason[] = [
  "check-failed",
  "evaluator-failed",
  "timeout",
  "missing-metric",
  "non-finite-metric",
];

/** Notices when the machine, rather than the candidates, is what fails or has changed. */
export class MachineHealth {
  /** Counts dispatches, to tell which came after a failure. */
  private turn = 0;
  private readonly running = new Map<number, number>();
  /** The failed jobs in doubt, each with the turn in which it was reported. */
  private readonly doubted = new Map<number, number>();
  private streak = 0;
  /** What went wrong in the latest trials of the root: a failure, or other values than the stored ones. */
  private badTrials: (Failure | MeasurementFact)[] = [];
  private isUntried: boolean;
  private hasNewScores = false;

  constructor(
    private readonly parts: SchedulerParts,
    private readonly standings: Standings,
    isResumed: boolean,
  ) {
    this.isUntried = isResumed && this.rootRepeats;
    for (const { ordinal, result, ingestion } of parts.store.state.jobs) {
      if (result && !ingestion && this.doubtfulFailureOf(result)) this.doubted.set(ordinal, 0);
    }
  }

  get hasDoubts(): boolean {
    return this.doubted.size > 0 || this.badTrials.length > 0;
  }

  get holdsJobsBack(): boolean {
    return this.isUntried || this.streak >= MAX_STREAK || this.badTrials.length > 0;
  }

  doubts(ordinal: number): boolean {
    return this.doubted.has(ordinal);
  }

  /** A trial of the root costs less than an agent's next call, whose prompt should also tell of the failure. */
  get doubtsPaidJob(): boolean {
    return [...this.doubted.keys()].some((job) => traitsOf(at(this.parts.store.state.jobs, job).plan).agent !== null);
  }

  /** For a moment at which a worker is free. */
  wantsTrial(run: { hasWorkLeft: boolean; isFinished: boolean; isRunning(ordinal: number): boolean }): boolean {
    if (this.badTrials.length > 0 || this.streak >= MAX_STREAK || this.doubtsPaidJob) return true;
    if (this.isUntried && run.hasWorkLeft) return true;
    const lastStart = Math.max(0, ...[...this.running].flatMap(([job, turn]) => (run.isRunning(job) ? turn : [])));
    if ([...this.doubted.values()].some((turn) => turn >= lastStart)) return true;
    return run.isFinished && this.hasNewScores && this.rootRepeats;
  }

  noteDispatch(ordinal: number): void {
    this.running.set(ordinal, ++this.turn);
  }

  noteResult(ordinal: number, result: JobResult): void {
    if (this.doubtfulFailureOf(result)) {
      this.doubted.set(ordinal, this.turn);
      this.streak++;
    } else if (measurementOf(result)) {
      this.hasNewScores = true;
      this.trustBefore(ordinal);
    }
    this.running.delete(ordinal);
  }

  /** Throws once the root has gone wrong too often. */
  noteTrial(result: JobResult): void {
    const measurement = measurementOf(result);
    const bad = this.doubtfulFailureOf(result) ?? (measurement && this.changedObjective(measurement) && measurement);
    if (bad) this.badTrials.push(bad);
    if (bad && this.badTrials.length < ROOT_ATTEMPTS) return;
    if (bad) this.assertOnlyNoise();
    this.storeNoise(bad ? null : measurement);
    [this.badTrials, this.isUntried, this.hasNewScores] = [[], false, false];
    this.trustBefore(ROOT_ORDINAL);
  }

  trustAll(): void {
    this.doubted.clear();
    [this.badTrials, this.streak] = [[], 0];
  }

  /** Queues the jobs in doubt again, and gives what they cost in dollars. */
  giveBack(): number {
    const { store } = this.parts;
    const ordinals = [...this.doubted.keys()];
    const usd = ordinals.reduce((total, ordinal) => total + (at(store.state.jobs, ordinal).result?.usage?.usd ?? 0), 0);
    if (ordinals.length > 0)
      store.commit(...ordinals.map((ordinal) => ({ kind: "released" as const, ordinal, expired: false })));
    return usd;
  }

  /** Whether the root must measure as it did. Under noise, each job brings a reference of its own. */
  private get rootRepeats(): boolean {
    const { fleet, config } = this.parts;
    return !this.standings.isNoisy && !fleet.isRemote && !config.evaluator.records;
  }

  /**
   * A coarse timer can give the root's first three measurements one value by chance. Trials that differ from them
   * become facts, so that the search counts as noisy from here on.
   */
  private storeNoise(lastTrial: MeasurementFact | null): void {
    const differing = this.badTrials.filter((trial) => "metrics" in trial);
    if (differing.length === 0) return;
    const measurements = lastTrial ? [...differing, lastTrial] : differing;
    this.parts.store.commit({ kind: "facts", facts: { ...NO_FACTS, measurements } });
  }

  private trustBefore(witness: number): void {
    const started = this.running.get(witness) ?? 0;
    for (const [ordinal, turn] of this.doubted) if (turn < started) this.doubted.delete(ordinal);
    this.streak = 0;
  }

  private doubtfulFailureOf(result: JobResult): Failure | null {
    const measurement = measurementOf(result);
    const failure = result.failure ?? (measurement && judgeMeasurement(this.standings.settings, measurement));
    return failure && MAY_BE_THE_MACHINE.includes(failure.reason) ? failure : null;
  }

  private get storedRoot(): Measurement | undefined {
    return this.standings.of(this.standings.root.commit)?.measurements[0];
  }

  private changedObjective(now: Measurement): string | undefined {
    const [{ settings }, before] = [this.standings, this.storedRoot];
    if (!before || !this.rootRepeats) return undefined;
    return settings.objectives.find(({ name }) => varies(settings, [before, now], name))?.name;
  }

  private assertOnlyNoise(): void {
    const failures = this.badTrials.filter((trial) => "reason" in trial);
    if (failures.length === ROOT_ATTEMPTS) {
      const count = this.doubted.size;
      throw new UserError(
        `The root fails now too, so the fault is this machine's and not a candidate's: ${failures.at(-1)?.detail}`,
        `Mend the cause, such as a full disk or a service that is down, and run again. ${count > 0 ? `The budget gets ${countOf(count, "failed job")} back. ` : ""}\`loreley logs baseline\` shows the output.`,
        "evaluation-failed",
      );
    }
    const measured = this.badTrials.filter((trial) => "metrics" in trial);
    const name = this.changedObjective(at(measured, 0)) ?? "";
    if (failures.length > 0 || varies(this.standings.settings, measured, name)) return;
    const [before, now] = [this.storedRoot, measured[0]].map((root) =>
      formatValue(metricOf(root?.metrics ?? {}, name) ?? Number.NaN),
    );
    throw new UserError(
      `The root's "${name}" was ${before} and is now ${now}. Something outside the commits has changed, such as data or a tool, so scores from before and after do not compare.`,
      `Put it back, ${START_OVER}. \`loreley verify\` measures a candidate and the root anew.`,
      "results-do-not-fit",
    );
  }
}

function measurementOf({ facts }: JobResult): MeasurementFact | null {
  return facts?.measurements.find(({ purpose }) => purpose === "search") ?? null;
}
