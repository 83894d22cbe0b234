// Looks for a candidate's gain on the challenger's workload, whose inputs never repeat.

import { BENCH_MS, type CheckResult, type Probe } from "../../contract";
import { metricLines, msPerUnit, type Sample } from "../../evaluation";
import { at, estimateShift, type Objective } from "../../search";
import type { Arena } from "./arena";

/** The gain is judged after this many pairs. */
const LOOKS = [5, 9, 15];
const ALPHA = 0.1;
/** A shorter run is mostly the start of a process. */
const MIN_WORKLOAD_MS = 150;
/** Another workload has another mix of work, so this share of the claimed gain is enough. */
const KEPT_SHARE = 0.25;
/** The lack of a smaller gain than this cannot be told from noise without a narrow interval. */
const LARGE_GAIN = 0.2;

const ABOUT_TIME = /time|latency|duration|elapsed|speed|throughput|per_?s|[oqrt]ps|instructions|cycles/i;

/** What the search or `verify` has measured for the first objective. */
export interface Claim {
  readonly objective: Objective;
  readonly baseline: number;
  readonly value: number;
}

type Finding = Omit<CheckResult, "name">;

/** Null when Loreley's own clock can stand in for the objective. */
export function workloadMetric(objective: Objective): string | null {
  const { name } = objective;
  return name.startsWith(BENCH_MS) || ABOUT_TIME.test(name) || msPerUnit(objective, {}) !== undefined ? null : name;
}

export async function tryWorkload(
  arena: Arena,
  probe: Probe,
  { objective, baseline, value }: Claim,
  seedOf: (pair: number) => number,
): Promise<Finding> {
  const notRun = (detail: string): Finding => ({ result: "not-run", detail });
  const command = probe.workload;
  if (command === undefined) return notRun("The challenger wrote none.");
  const claimed = gainOf(objective.direction, baseline, value);
  if (!(claimed > 0)) return notRun(`There is no gain in "${objective.name}" to look for.`);

  const metric = workloadMetric(objective);
  const run = async (commit: string, pair: number): Promise<Sample> =>
    at(await arena.run(commit, probe, [{ command, seed: seedOf(pair), isTimed: true }]), 0);
  const read = ({ output, wallMs }: Sample): number =>
    metric === null ? wallMs : (new Map(metricLines(output)).get(metric)?.value ?? Number.NaN);
  const broken = await run(await arena.broken(await arena.changedIn(arena.commit)), 0);
  if (!broken.failure) return notRun("It also runs with the changed code broken, so it does not use that code.");

  const gains: number[] = [];
  for (;;) {
    const pair = gains.length;
    const order = pair % 2 === 0 ? [arena.root, arena.commit] : [arena.commit, arena.root];
    const samples = [await run(at(order, 0), pair), await run(at(order, 1), pair)];
    const [before, after] = [at(samples, pair % 2), at(samples, 1 - (pair % 2))];
    if (before.failure) return notRun(`It fails on the root. ${before.failure.detail}`);
    if (after.failure)
      return { result: "warning", detail: `It runs on the root, but not here. ${after.failure.detail}` };
    if (metric === null && before.wallMs < MIN_WORKLOAD_MS)
      return notRun(`It takes under ${MIN_WORKLOAD_MS} ms on the root, too little to time.`);
    const gain = gainOf(metric === null ? "min" : objective.direction, read(before), read(after));
    if (!Number.isFinite(gain)) return notRun(`It does not report "${objective.name}".`);
    gains.push(gain);
    const finding = LOOKS.includes(gains.length) && judgeGains(gains, claimed);
    if (finding) return finding;
  }
}

/** Null while more pairs could decide. */
export function judgeGains(gains: readonly number[], claimed: number): Finding | null {
  const { estimate, low, high } = estimateShift(gains, ALPHA);
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const figures = `${percent(estimate)} (${percent(low)} to ${percent(high)}), against ${percent(claimed)} on the benchmark`;
  const [isKept, isLast] = [estimate >= KEPT_SHARE * claimed, gains.length === LOOKS.at(-1)];
  if (isKept && low > 0) return { result: "passed", detail: `On inputs that never repeat, the gain is ${figures}.` };
  if (!isKept && (high < claimed / 2 || (isLast && claimed >= LARGE_GAIN))) {
    return { result: "warning", detail: `The gain vanishes on inputs that never repeat: ${figures}.` };
  }
  return isLast ? { result: "not-run", detail: `Too noisy to decide: the gain is ${figures}.` } : null;
}

/** As a share of the larger value, so that halving a time and doubling a rate are the same gain. */
function gainOf(direction: Objective["direction"], before: number, after: number): number {
  return ((direction === "min" ? 1 : -1) * (before - after)) / Math.max(Math.abs(before), Math.abs(after));
}
