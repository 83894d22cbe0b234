import { UserError } from "../contract";
import {
  breakFiles,
  ignoredError,
  nameFiles,
  noiseOf,
  rewardedError,
  type Sabotage,
  toTrialCheckout,
  withTrialCheckout,
} from "../evaluation";
import { judgeMeasurement, type MeasurementFact } from "../search";
import type { JobRun } from "./evaluate";

/** Throws unless the checkout, which has just measured the root, runs its own code. */
export async function assertOwnCode({ bench, job, step }: JobRun, rounds: readonly MeasurementFact[]): Promise<void> {
  const { experiment } = bench;
  const { evaluator, search } = experiment.config;
  if (evaluator.selfCheck === false || evaluator.records) return;
  const { genes, code, judges, openJudges } = await bench.rootFiles(job.root);
  // With the default scope, agents may be meant to write their first file.
  const isNarrowed = !experiment.config.editable.includes("**");
  if (isNarrowed && judges.length > 0 && genes.length + code.length + openJudges.length === 0) {
    throw new UserError(
      `All that "editable" matches counts as the evaluator's own, so agents could change none of it: ${nameFiles(judges)}.`,
      'Name each file that they should improve in "editable" by its exact path. If they should only add files, set "evaluator.selfCheck" to false.',
      "wrong-code",
      { key: ["editable"] },
    );
  }
  const checkout = toTrialCheckout(bench.checkout, step);
  checkout.assertNoLinkBack([...genes, ...code]);

  // A program may rightly fall back on its defaults when a gene file is broken, so genes only show what is shared.
  const mayShare = job.hasSiblings === true && evaluator.setup !== undefined;
  const files = code.length > 0 ? code : mayShare ? genes : [];
  const measured = rounds.filter(({ purpose }) => purpose === "search");
  if (files.length === 0 || measured.some((round) => judgeMeasurement({ ...search, constraints: [] }, round))) return;

  step.log("Breaking the code on purpose, to see whether the evaluator notices");
  const noise = noiseOf(search, measured);
  const withSecond: Sabotage["withSecond"] = (use) => withTrialCheckout(experiment, { signal: step.signal }, 1, use);
  const reaction = await breakFiles(
    { experiment, root: job.root, checkout, noise, withSecond: mayShare ? withSecond : null },
    files,
  );
  if (code.length === 0) return;
  if (reaction === "ignored") throw ignoredError(code);
  if (reaction === "rewarded") throw rewardedError(code);
}
