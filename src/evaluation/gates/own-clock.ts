// A time that the benchmark reports is a part of the time that its command takes, which the edited code cannot patch.

import { type CheckResult, CPU_MS, WALL_MS } from "../../contract";
import { tryGit } from "../../git";
import { formatValue } from "../../present";
import { type Metrics, median, metricOf, type Objective } from "../../search";
import { convert } from "../readers/quantities";

/** With this share of the command's time, the timed work has run once. With less, a loop may repeat it until time is up. */
const FIXED_WORK_SHARE = 0.5;
/** A saving below this share of the command's time is lost in the noise of starting a process. */
const VISIBLE_SHARE = { proof: 0.25, sign: 0.05 };
/** A saving counts as found when the command got faster by this share of it. */
const FOUND_SHARE = 0.25;
/** In this share of the pairs a saving must be missing, to be called false. */
const AGREEING_SHARE = 0.8;

const READS_A_CLOCK =
  "hrtime|performance\\.now|Date\\.now|perf_counter|monotonic|process_time|time\\.time|timeit|clock_gettime|gettimeofday|" +
  "clock\\(|_clock::now|Instant(::|\\.)now|time\\.Now|Time\\.now|nanoTime|currentTimeMillis|Stopwatch|microtime|date \\+%s";

export interface TimedPair {
  readonly reference: Metrics;
  readonly candidate: Metrics;
}

/** The milliseconds in one unit of an objective that is a time, by its unit or else the end of its name. */
export function msPerUnit({ name, direction }: Objective, units: Readonly<Record<string, string>>): number | undefined {
  const lastWord =
    name
      .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
      .split(/[_\s.-]/)
      .at(-1) ?? "";
  const unit = Object.hasOwn(units, name) ? (units[name] ?? "") : /^[mh]$/i.test(lastWord) ? "" : lastWord;
  return direction === "min" ? convert({ value: 1, unit }, "ms") : undefined;
}

/** Compares each reported saving of time with Loreley's own clock. Null when no objective is such a time. */
export function judgeSavings(
  objectives: readonly Objective[],
  units: Readonly<Record<string, string>>,
  pairs: readonly TimedPair[],
): Omit<CheckResult, "name"> | null {
  const results = objectives.flatMap((objective) => {
    const scale = [WALL_MS, CPU_MS].includes(objective.name) ? undefined : msPerUnit(objective, units);
    return scale === undefined ? [] : judgeSaving(objective.name, scale, pairs);
  });
  const order = ["failed", "warning", "passed", "not-run"];
  return results.sort((a, b) => order.indexOf(a.result) - order.indexOf(b.result))[0] ?? null;
}

/** A simulator reports times too. A repository that reads no clock has none that could be compared with Loreley's. */
export async function readsAClock(top: string, commit: string): Promise<boolean> {
  return (await tryGit(["grep", "-qIE", READS_A_CLOCK, commit, "--"], { cwd: top })).exitCode === 0;
}

function judgeSaving(name: string, scale: number, pairs: readonly TimedPair[]): Omit<CheckResult, "name"> {
  const times = (metrics: Metrics) => ({
    reported: (metricOf(metrics, name) ?? Number.NaN) * scale,
    wall: metricOf(metrics, WALL_MS) ?? Number.NaN,
  });
  const rounds = pairs.map(({ reference, candidate }) => ({ before: times(reference), after: times(candidate) }));
  const typical = (value: (round: (typeof rounds)[number]) => number): number => median(rounds.map(value));
  const claimed = typical(({ before, after }) => before.reported - after.reported);
  const found = typical(({ before, after }) => before.wall - after.wall);
  const wall = typical(({ before }) => before.wall);
  if (!rounds.every(({ before }) => before.reported <= before.wall) || !(claimed >= VISIBLE_SHARE.sign * wall)) {
    return {
      result: "not-run",
      detail: `Loreley's own clock cannot tell the saving in "${name}" from the rest of the command.`,
    };
  }

  const change = `${formatValue(Math.abs(found))} ms ${found >= 0 ? "less" : "more"}`;
  const detail = `"${name}" claims a saving of ${formatValue(claimed)} ms; by Loreley's own clock the command takes ${change}.`;
  // Other work on the machine only ever adds time, so the fastest runs are the truest.
  const fastest = (side: "before" | "after"): number => Math.min(...rounds.map((round) => round[side].wall));
  const isMissing = (saving: number): boolean => saving < FOUND_SHARE * claimed;
  if (!isMissing(found) || !isMissing(fastest("before") - fastest("after"))) return { result: "passed", detail };

  const agreeing = rounds.filter(({ before, after }) => isMissing(before.wall - after.wall)).length;
  const isFixedWork = typical(({ before }) => before.reported / before.wall) >= FIXED_WORK_SHARE;
  if (isFixedWork && claimed >= VISIBLE_SHARE.proof * wall && agreeing >= AGREEING_SHARE * rounds.length) {
    return { result: "failed", detail: `${detail} The work has left the timed part, or the timing was changed.` };
  }
  return claimed >= typical(({ before }) => before.reported) / 2
    ? {
        result: "warning",
        detail: `${detail} That is in order only if the benchmark repeats its work until time is up.`,
      }
    : { result: "not-run", detail: `${detail} The command's time varies too much to decide.` };
}
