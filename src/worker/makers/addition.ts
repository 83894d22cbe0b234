import type { Variation } from "../../search";
import { describeCommit, toEdit } from "../candidate";
import { type Ending, type JobRun, tryCandidate } from "../evaluate";

/** Evaluates the root or a commit of the user's as it is. What the user changed besides genes counts as one edit. */
export async function runAddition(run: JobRun, { commit }: Extract<Variation, { kind: "commit" }>): Promise<Ending> {
  const ending = await tryCandidate(run, await describeCommit(run.bench, run.job, commit));
  const edited = (ending.candidates ?? []).filter(({ edits }) => edits.length > 0);
  return { ...ending, edits: edited.map((candidate) => toEdit(run.job, candidate, null)) };
}
