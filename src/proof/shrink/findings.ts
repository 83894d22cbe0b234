// What the pairs that shrinking has measured say of its result. Nothing more is measured for it.
import type { Comparison, KeptPart, Shrunk } from "../../contract";
import { at, type Loss, type Metrics, median, valuesOf } from "../../search";
import type { Judge } from "./judge";

export function resultValues(judge: Judge): Pick<Shrunk, "baseline" | "objectives" | "intervals" | "againstOriginal"> {
  return {
    baseline: byObjective(judge, (axis) => pilotValues(judge, axis).ofRoot),
    objectives: byObjective(judge, (axis) => againstWhole(judge, axis).value),
    intervals: intervalsOfResult(judge),
    againstOriginal: byObjective(judge, (axis) => againstWhole(judge, axis)),
  };
}

/** The whole change's value follows from the pairs, as its interval does. Two separate medians stray further. */
function pilotValues({ trials, tolerance, root, whole }: Judge, axis: number): { ofRoot: number; ofWhole: number } {
  const pilot = trials.pairsOf(root, whole);
  const ofRoot = median(valuesOf(pilot, "candidate", axis));
  const { loss, error } = tolerance.lossOf(pilot, axis);
  const ofWhole = error === 0 ? median(valuesOf(pilot, "reference", axis)) : tolerance.valueAfter(ofRoot, -loss, axis);
  return { ofRoot, ofWhole };
}

/** The result is compared with the root through the whole change, so the errors of both comparisons count. */
function intervalsOfResult(judge: Judge): Shrunk["intervals"] {
  const { trials, tolerance, root, whole } = judge;
  const intervals = byObjective(judge, (axis) => {
    const ofWhole = tolerance.lossOf(trials.pairsOf(root, whole), axis);
    const reach = tolerance.intervalErrors() * Math.hypot(ofWhole.error, lossOfSmallest(judge, axis).error);
    const ends = [-reach, reach].map((loss) => tolerance.valueAfter(againstWhole(judge, axis).value, loss, axis));
    return { low: Math.min(...ends), high: Math.max(...ends) };
  });
  return Object.values(intervals).some(({ low, high }) => low < high) ? intervals : null;
}

/** What is lost when one part alone is left out, which gives the commit `rest`. Null stands for a conflict. */
export function contributionOf(judge: Judge, rest: string | null): Omit<KeptPart, "path" | "description"> {
  const failureWithout = rest === null ? "conflict" : judge.trials.reasonOf(rest);
  if (rest === null || failureWithout) return { contribution: null, uncertainty: null, failureWithout };
  const { trials, tolerance } = judge;
  const changes = trials.setting.search.objectives.flatMap((_, axis) => {
    const found = lossBesideSmallest(judge, rest, axis);
    if (!found) return [];
    const { value } = againstWhole(judge, axis);
    const changeAt = (loss: number): number => value - tolerance.valueAfter(value, loss, axis);
    const [own] = trials.pairsOf(rest, judge.whole);
    const change = found.error === 0 && own ? value - at(own.candidate, axis) : changeAt(found.loss);
    return [
      {
        change,
        reach: Math.abs(changeAt(found.loss + tolerance.intervalErrors() * found.error) - changeAt(found.loss)),
      },
    ];
  });
  if (changes.length < trials.setting.search.objectives.length) {
    return { contribution: null, uncertainty: null, failureWithout };
  }
  const uncertainty: Metrics = byObjective(judge, (axis) => at(changes, axis).reach);
  return { contribution: byObjective(judge, (axis) => at(changes, axis).change), uncertainty, failureWithout };
}

/** The surest of what the survey and the commit's own pairs say. */
function lossBesideSmallest(judge: Judge, commit: string, axis: number): Loss | undefined {
  const { trials, tolerance, smallest, whole, knownLosses } = judge;
  const own = [smallest, whole].flatMap((reference) => {
    const pairs = trials.pairsOf(commit, reference);
    if (pairs.length === 0) return [];
    const { loss, error } = tolerance.lossOf(pairs, axis);
    const shift = reference === whole ? lossOfSmallest(judge, axis) : { loss: 0, error: 0 };
    return [{ loss: loss - shift.loss, error: Math.hypot(error, shift.error) }];
  });
  const surveyed = knownLosses.get(commit)?.[axis];
  return [...own, ...(surveyed ? [surveyed] : [])].sort((a, b) => a.error - b.error)[0];
}

function lossOfSmallest({ trials, tolerance, smallest, whole }: Judge, axis: number): Loss {
  return smallest === whole ? { loss: 0, error: 0 } : tolerance.lossOf(trials.pairsOf(smallest, whole), axis);
}

function againstWhole(judge: Judge, axis: number): Comparison {
  const { trials, tolerance, whole, smallest } = judge;
  const baseline = pilotValues(judge, axis).ofWhole;
  const { loss, error } = lossOfSmallest(judge, axis);
  const [own] = trials.pairsOf(smallest, whole);
  const valueAt = (errors: number): number =>
    error === 0 ? (own?.candidate[axis] ?? baseline) : tolerance.valueAfter(baseline, loss + errors * error, axis);
  const ends = [-1, 1].map((side) => valueAt(side * tolerance.intervalErrors()) - baseline);
  return {
    baseline,
    value: valueAt(0),
    change: valueAt(0) - baseline,
    low: Math.min(...ends),
    high: Math.max(...ends),
  };
}

function byObjective<T>({ trials }: Judge, valueFor: (axis: number) => T): Record<string, T> {
  return Object.fromEntries(trials.setting.search.objectives.map(({ name }, axis) => [name, valueFor(axis)]));
}
