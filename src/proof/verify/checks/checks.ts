import { posix } from "node:path";
import type { CheckResult } from "../../../contract";
import { CommitFailed } from "../../../evaluation";
import { changedFiles } from "../../../git";
import { casesCheck } from "./cases";
import { challengeCheck } from "./challenge";
import type { Evidence, ProofCheck } from "./check";
import { constraintsCheck } from "./constraints";
import { diffCheck } from "./diff";
import { inputsCheck } from "./inputs";
import { memoryCheck } from "./memory";
import { ownClockCheck } from "./own-clock";
import { ownFilesCheck } from "./own-files";
import { reportsCheck } from "./reports";
import { sameOutputCheck } from "./same-output";
import { testsCheck } from "./tests";

const CHECKS: readonly ProofCheck[] = [
  testsCheck,
  constraintsCheck,
  ownFilesCheck,
  casesCheck,
  sameOutputCheck,
  inputsCheck,
  reportsCheck,
  ownClockCheck,
  memoryCheck,
  diffCheck,
  challengeCheck,
];

export async function runChecks(evidence: Evidence): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  const context = { ...evidence, editsCode: await editsCode(evidence) };
  for (const { name, run } of CHECKS) {
    const found = await run(context, results).catch((error: unknown) => {
      if (!(error instanceof CommitFailed) || error.commit !== evidence.candidate.commit) throw error;
      return { result: "failed" as const, detail: error.failure.detail };
    });
    if (found) results.push(...("result" in found ? [{ name, ...found }] : found));
  }
  return results;
}

async function editsCode({ experiment, standings, root, candidate }: Evidence): Promise<boolean> {
  const { config, workspace } = experiment;
  const fact = standings.of(candidate.commit)?.fact;
  if (fact) return fact.change !== null;
  if (config.agents.length > 0) return true;
  const geneFiles = config.search.genes.map(({ file }) => posix.join(workspace.prefix, file));
  const changed = await changedFiles(workspace.top, root.commit, candidate.commit);
  return changed.some(({ after }) => !geneFiles.includes(after ?? ""));
}

/** For a candidate that failed a stage of the pipeline, or a measurement. */
export function checksAfter({ stage, failure }: CommitFailed): CheckResult[] {
  return [{ name: stage ?? "measurement", result: "failed", detail: failure.detail }];
}
