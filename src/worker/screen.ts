// Runs `evaluator.screen`, the cheap measurement at which clear losers stop.

import { type Config, type Failure, type Job, SCREEN_FAILED, screenHash } from "../contract";
import { formatValue } from "../present";
import {
  at,
  combineMeasurements,
  hasDrifted,
  judgeMeasurement,
  losesScreen,
  type Measurement,
  type MeasurementFact,
  type Metrics,
  metricOf,
  predictFull,
  ROOT_ORDINAL,
  type ScreenRule,
  STEADY_RUNS,
} from "../search";
import type { JobMeasured, Measurer } from "./measurer";

/** They tell how noisy the screen is. */
const FIRST_ROOT_RUNS = 5;

type Run = Measurement & Pick<MeasurementFact, "longestRunMs">;

/** Without a failure, the checkout holds the job's commit again and the full measurement is due. */
export async function screenJob(config: Config, job: Job, commit: string, measurer: Measurer): Promise<JobMeasured> {
  const screening = new Screening(config, job, commit, measurer);
  const failure = await screening.run();
  return { measurements: screening.facts(), failure };
}

class Screening {
  private readonly own: Run[] = [];
  private readonly ofRoot: Run[] = [];
  private planned = 1;
  private readonly rule: ScreenRule | null;
  /** The root's screens on this host before this job. */
  private readonly earlier: readonly Metrics[];

  constructor(
    private readonly config: Config,
    private readonly job: Job,
    private readonly commit: string,
    private readonly measurer: Measurer,
  ) {
    this.rule = job.shortcuts?.screen?.rule ?? null;
    this.earlier = new Map(Object.entries(this.rule?.rootRuns ?? {})).get(measurer.host) ?? [];
  }

  async run(): Promise<Failure | null> {
    const { job, config, measurer, rule, earlier } = this;
    if (config.evaluator.screen === undefined) return null;
    if (job.ordinal === ROOT_ORDINAL) return this.fill(this.ofRoot, FIRST_ROOT_RUNS);
    if (!job.shortcuts?.screen) return null;
    const { care } = job.shortcuts.screen;

    const isNoisy = rule?.axes.some(({ noise }) => noise > 0) ?? true;
    this.planned = isNoisy ? job.shortcuts.screen.runs : 1;
    let failure = await this.fill(this.own, 1);
    if (!failure && care === "twice" && isNoisy && this.loss()) failure = await this.fill(this.own, 2);
    while (!failure && this.own.length < this.planned && (care === "audit" || !this.loss())) {
      failure = await this.fill(this.own, this.own.length + 1);
    }
    if (failure) return failure;
    const needsRoot = earlier.length === 0 || (isNoisy && (care === "audit" || (care !== "once" && this.loss())));
    if (needsRoot) await this.screenRoot();
    // Only a loss that has stood up to the root's new screens counts.
    const loss = care === "audit" || (needsRoot && this.ofRoot.length === 0) ? null : this.loss();
    return loss ?? (needsRoot ? measurer.switchTo(this.commit) : null);
  }

  /** The root's come first, as the others are read against them. */
  facts(): MeasurementFact[] {
    const { job, config, measurer } = this;
    const shared = {
      purpose: "screen" as const,
      job: job.ordinal === ROOT_ORDINAL ? null : job.ordinal,
      timeMs: measurer.now(),
      host: measurer.host,
      inputSeed: job.gates?.seed ?? null,
      commands: screenHash(config),
      reference: null,
    };
    const toFact = (commit: string, run: Measurement): MeasurementFact => ({ ...run, ...shared, commit });
    return [...this.ofRoot.map((run) => toFact(job.root, run)), ...this.own.map((run) => toFact(this.commit, run))];
  }

  private async screenRoot(): Promise<void> {
    const { job, measurer, rule, earlier, ofRoot } = this;
    measurer.log("Screening the root, to see how the machine runs now");
    if ((await measurer.switchTo(job.root)) || (await this.fill(ofRoot, earlier.length > 0 ? 1 : FIRST_ROOT_RUNS)))
      return;
    if (rule && earlier.length > 0 && hasDrifted(rule, at(ofRoot, 0).metrics, earlier))
      await this.fill(ofRoot, STEADY_RUNS);
  }

  /** Runs the screen until `runs` holds so many. */
  private async fill(runs: Run[], count: number): Promise<Failure | null> {
    const { search, evaluator } = this.config;
    while (runs.length < count) {
      const yardstick = this.job.shortcuts?.screen?.yardstick ?? this.ofRoot[0];
      const measured = await this.measurer.measure({
        command: evaluator.screen,
        repeats: 1,
        yardstick,
        isScreen: true,
      });
      const { measurement, failure } = measured;
      const problem = failure ?? judgeMeasurement({ ...search, constraints: [], measures: null }, measurement);
      if (problem) return { ...problem, detail: `${SCREEN_FAILED} ${problem.detail}` };
      if (measured.measurement) runs.push({ ...measured.measurement, longestRunMs: measured.longestRunMs });
    }
    return null;
  }

  /** Null unless the job's own commit has clearly lost. */
  private loss(): Failure | null {
    const { rule, own } = this;
    const rootRuns = [...this.earlier, ...this.ofRoot.map(({ metrics }) => metrics)];
    const runs = own.map(({ metrics }) => metrics);
    if (!rule || rootRuns.length === 0 || !losesScreen(rule, runs, rootRuns, this.planned)) return null;
    const [{ metrics }, ofRoot] = [combineMeasurements(own), at(rootRuns, rootRuns.length - 1)];
    const values = rule.axes.map(
      ({ name }) =>
        `${name} ${formatValue(metricOf(metrics, name) ?? 0)} (the root: ${formatValue(metricOf(ofRoot, name) ?? 0)})`,
    );
    const rival = this.job.briefing || this.config.search.measures ? "its base" : "the best so far";
    return {
      reason: "screened-out",
      detail: `The screen gave ${values.join(", ")}. That is clearly behind ${rival}, so it was not measured in full.`,
      estimate: predictFull(rule, runs, rootRuns),
    };
  }
}
