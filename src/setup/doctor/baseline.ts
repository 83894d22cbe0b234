// What repeated measurements of the root say: whether it is valid, how noisy it is, and how long a run will take.
import { availableParallelism } from "node:os";
import {
  type Config,
  type Finding,
  type Noise,
  type RunEstimate,
  SCREEN_FAILED,
  UserError,
  warning,
} from "../../contract";
import { CommitFailed, type TrialCheckout } from "../../evaluation";
import { formatDuration, shareText } from "../../present";
import {
  combineMeasurements,
  DEFAULT_MAX_ROUNDS,
  detectableGain,
  deviationOf,
  judgeMeasurement,
  type Measurement,
  type Metrics,
  median,
  metricOf,
  planLooks,
  sum,
} from "../../search";

/** Noise that hides a gain of this share of the root's value earns a warning. */
const LOUD_SHARE = 0.05;
/** So does a screen that takes more than this time, and more than this share of the full measurement's. */
const DEAR_SCREEN = { ms: 500, share: 0.5 };
const CHECK_RUNS = 3;
/** Besides an agent's own job, about one more combines its edit with others or measures it again. */
const JOBS_PER_CALL = 2;
/** A rough count for a patch of three hunks: two verifications and one shrinking, in two checkouts each. */
const PROOF_RUNS = {
  exact: { setups: 6, checks: 12, measurements: 20 },
  noisy: { setups: 6, checks: 24, measurements: 100 },
};

export interface Baseline {
  readonly metrics: Metrics;
  readonly units: Measurement["units"];
  readonly noise: Readonly<Record<string, Noise>>;
  readonly findings: readonly Finding[];
  readonly setupMs: number;
  readonly checkMs: number;
  readonly measureMs: number;
}

export async function measureBaseline(
  { search, evaluator }: Config,
  checkout: TrialCheckout,
  { root, rounds, say }: { root: string; rounds: number; say: (message: string) => void },
): Promise<Baseline> {
  say("Setting up and checking the root");
  const stages = await checkout.prepare(root);
  const [setupMs = 0, ...othersMs] = stages.map(({ durationMs }) => durationMs);
  const checkMs = sum(othersMs);
  const taken: Measurement[] = [];
  const durationsMs: number[] = [];
  while (taken.length < rounds) {
    say(`Measuring the root, round ${taken.length + 1} of ${rounds}`);
    durationsMs.push(await timed(async () => taken.push(await checkout.measure(undefined, taken[0]))));
  }
  const medians = combineMeasurements(taken);
  const failure = judgeMeasurement(search, medians);
  if (failure && failure.reason !== "constraint") throw new CommitFailed(root, failure);

  const design = planLooks(search.objectives.length, DEFAULT_MAX_ROUNDS);
  const noise = search.objectives.map(({ name }): [string, Noise] => {
    const values = taken.flatMap(({ metrics }) => metricOf(metrics, name) ?? []);
    const deviation = deviationOf(values, search.archive.epsilon);
    return [name, { median: median(values), deviation, detectableGain: detectableGain(deviation, design) }];
  });
  const findings = noise.flatMap(([name, ofObjective]) => checkNoise(name, ofObjective));
  let isFlaky = stages.some((stage) => stage.isFlaky);
  for (let run = 1; run < CHECK_RUNS && evaluator.check !== undefined && !isFlaky; run++) {
    say(`Checking the root, run ${run + 1} of ${CHECK_RUNS}`);
    isFlaky = !(await checkout.passesCheck(root));
  }
  if (isFlaky) {
    const remedy = "Mend or skip the flaky tests. Until then a failed check is run again, which takes time.";
    findings.push(warning("evaluator", "The check of the unchanged root fails now and then.", remedy));
  }
  if (failure) {
    const remedy = 'Only candidates that mend this will count. If that is not your aim, loosen "constraints".';
    findings.push(warning("evaluator", `The root breaks a constraint: ${failure.detail}`, remedy));
  }
  return {
    metrics: medians.metrics,
    units: medians.units,
    noise: Object.fromEntries(noise),
    findings,
    setupMs,
    checkMs,
    measureMs: median(durationsMs),
  };
}

/** The checkout holds the root. */
export async function checkScreen(
  { evaluator }: Config,
  checkout: TrialCheckout,
  { measureMs }: Baseline,
): Promise<Finding[]> {
  const screenMs = await timed(() => checkout.measure(evaluator.screen)).catch((error: unknown) => {
    if (!(error instanceof CommitFailed)) throw error;
    const remedy = "Make the screen succeed and report every objective, or remove it.";
    throw new UserError(`${SCREEN_FAILED} ${error.failure.detail}`, remedy, "evaluation-failed");
  });
  if (screenMs <= Math.max(DEAR_SCREEN.share * measureMs, DEAR_SCREEN.ms)) return [];
  const problem = `The screen takes ${formatDuration(screenMs)} and "command" ${formatDuration(measureMs)}, so it saves little or no time.`;
  return [warning("time", problem, 'Shorten "evaluator.screen" to about a tenth of "command", or remove it.')];
}

export function estimateRun(config: Config, baseline: Baseline, processes: number, jobsDone: number): RunEstimate {
  const { budget, search, evaluator, agents } = config;
  const { setupMs, checkMs, measureMs } = baseline;
  const agentJobs = JOBS_PER_CALL * (budget.agentCalls ?? budget.jobs);
  const allJobs = search.genes.length > 0 ? budget.jobs : Math.min(budget.jobs, agentJobs);
  const jobs = Math.max(0, allJobs - jobsDone);
  const atOnce = Math.min(processes, config.maxUnfinishedJobs, availableParallelism());
  const isNoisy = Object.values(baseline.noise).some(({ deviation }) => deviation > 0);
  const isAlone = evaluator.exclusive === "under-noise" ? isNoisy : evaluator.exclusive;
  // Under noise a job also prepares and measures a reference.
  const jobMs = (isNoisy ? 2 : 1) * (checkMs / atOnce + measureMs / (isAlone ? 1 : atOnce));
  const proof = PROOF_RUNS[isNoisy ? "noisy" : "exact"];
  return {
    jobs,
    processes,
    evaluationMs: Math.round(checkMs + measureMs),
    totalMs: Math.round(setupMs + jobs * jobMs),
    proofMs: Math.round(proof.setups * setupMs + proof.checks * checkMs + proof.measurements * measureMs),
    hasAgents: agents.length > 0,
  };
}

export function checkTime({ budget }: Config, { jobs, totalMs }: RunEstimate): Finding[] {
  if (budget.minutes === null || totalMs <= budget.minutes * 60_000) return [];
  const problem = `Evaluating ${jobs} jobs takes about ${formatDuration(totalMs)}, so "budget.minutes" will end the run first.`;
  return [warning("time", problem, 'Raise "budget.minutes", use more processes, or shorten the evaluator.')];
}

function checkNoise(name: string, noise: Noise): Finding[] {
  if (noise.detectableGain <= LOUD_SHARE * Math.abs(noise.median)) return [];
  return [
    warning(
      "noise",
      `"${name}" is so noisy that a gain below ${shareText(noise.detectableGain, noise)} may not be told from luck.`,
      'Raise "evaluator.repeats", lengthen the benchmark, or count work in place of time.',
    ),
  ];
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
