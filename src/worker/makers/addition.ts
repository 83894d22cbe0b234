import { isBaseline } from "../../contract";
import type { Variation } from "../../search";
import { describeCommit, toEdit } from "../candidate";
import { type Ending, type JobRun, tryCandidate } from "../evaluate";
import { assertOwnCode } from "../self-check";

/** Evaluates the root or a commit of the user's as it is. What the user changed besides genes counts as one edit. */
export async function runAddition(run: JobRun, { commit }: Extract<Variation, { kind: "commit" }>): Promise<Ending> {
  const ending = await tryCandidate(run, await describeCommit(run.bench, run.job, commit));
  if (isBaseline(run.job) && !ending.failure) await assertOwnCode(run, ending.measurements ?? []);
  const edited = (ending.candidates ?? []).filter(({ edits }) => edits.length > 0);
  return { ...ending, edits: edited.map((candidate) => toEdit(run.job, candidate, null)) };
}
