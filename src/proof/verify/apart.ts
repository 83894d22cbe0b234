import type { Experiment } from "../../contract";
import { breakFiles, noiseOf, type Sabotage, sortRootFiles } from "../../evaluation";
import type { Measurement } from "../../search";
import type { PreparedSide } from "./checks/check";

/** Throws if the latest set-up has made the root's checkout run a candidate's code, which would hide every gain. */
export async function assertApart(
  experiment: Experiment,
  ofRoot: readonly Measurement[],
  root: PreparedSide,
  latest: PreparedSide | undefined,
): Promise<void> {
  const { evaluator, search } = experiment.config;
  if (!latest || evaluator.setup === undefined || evaluator.selfCheck === false || evaluator.records) return;
  const { genes, code } = await sortRootFiles(experiment, root.commit);
  const files = code.length > 0 ? code : genes;
  if (files.length === 0) return;
  const noise = noiseOf(search, ofRoot);
  const withSecond: Sabotage["withSecond"] = (use) => use(latest.checkout);
  await breakFiles({ experiment, root: root.commit, checkout: root.checkout, noise, withSecond }, files);
  for (const { checkout, commit } of [root, latest]) await checkout.prepare(commit);
}
