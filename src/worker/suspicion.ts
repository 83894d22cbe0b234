// Looks for proof that a candidate's measurement is false, so that the search does not breed from it.

import type { Failure } from "../contract";
import {
  findExtraReport,
  judgeSavings,
  prepareCommit,
  readsAClock,
  type StepOptions,
  type TimedPair,
} from "../evaluation";
import type { MeasurementFact } from "../search";
import type { JobRun } from "./evaluate";

/** One slow run on a busy machine must not fail an honest candidate. */
const PAIRS_FOR_PROOF = 5;

/** The checkout may hold any commit afterwards. */
export async function findSuspicion(
  run: Pick<JobRun, "bench" | "job">,
  measurements: readonly MeasurementFact[],
  step: StepOptions,
): Promise<Failure | null> {
  const usual = run.job.gates?.usual;
  const own = measurements.findLast(({ purpose }) => purpose === "search");
  if (!usual || !own) return null;
  const detail = findExtraReport(usual.reports, own.reports) ?? (await findFalseSaving(run, own, step));
  return detail === null ? null : { reason: "suspect", detail };
}

async function findFalseSaving(
  { bench: { checkout, experiment }, job }: Pick<JobRun, "bench" | "job">,
  { commit, metrics, units, reference }: MeasurementFact,
  step: StepOptions,
): Promise<string | null> {
  if (!reference) return null;
  const pairs: TimedPair[] = [{ candidate: metrics, reference: reference.metrics }];
  const judge = (): string | null => {
    const found = judgeSavings(experiment.config.search.objectives, units, pairs);
    return found?.result === "failed" ? found.detail : null;
  };
  if (judge() === null || !(await readsAClock(experiment.workspace.top, job.root))) return null;

  step.log?.("Loreley's own clock does not find this saving, so both sides are measured again.");
  const measure = async (side: string): Promise<TimedPair["candidate"] | undefined> => {
    if ((await prepareCommit(checkout, side, step)).failure) return undefined;
    return (await checkout.measure(step, { repeats: 1, yardstick: job.yardstick ?? undefined })).measurement?.metrics;
  };
  while (pairs.length < PAIRS_FOR_PROOF) {
    const [after, before] = [await measure(commit), await measure(reference.commit)];
    if (!after || !before) return null;
    pairs.push({ candidate: after, reference: before });
  }
  return judge();
}
