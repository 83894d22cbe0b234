import type { CheckResult } from "../../../contract";
import { CommitFailed } from "../../../evaluation";
import { casesCheck } from "./cases";
import type { Evidence, ProofCheck } from "./check";
import { constraintsCheck } from "./constraints";
import { ownFilesCheck } from "./own-files";
import { testsCheck } from "./tests";

const CHECKS: readonly ProofCheck[] = [testsCheck, constraintsCheck, ownFilesCheck, casesCheck];

export async function runChecks(evidence: Evidence): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const { name, run } of CHECKS) {
    const found = await run(evidence).catch((error: unknown) => {
      if (!(error instanceof CommitFailed) || error.commit !== evidence.candidate.commit) throw error;
      return { result: "failed" as const, detail: error.failure.detail };
    });
    if (found) results.push({ name, ...found });
  }
  return results;
}

/** For a candidate that failed a stage of the pipeline, or a measurement. */
export function checksAfter({ stage, failure }: CommitFailed): CheckResult[] {
  return [{ name: stage ?? "measurement", result: "failed", detail: failure.detail }];
}
