import type { CheckResult, Experiment, Verification } from "../../contract";
import type { CommitFailed } from "../../evaluation";
import { at } from "../../search";
import { compareCases } from "./checks/cases";
import type { Evidence } from "./checks/check";
import { checksAfter, runChecks } from "./checks/checks";

/** The verdict on a candidate whose rounds have ended. */
export async function concludeFrom(evidence: Evidence): Promise<Verification> {
  const { experiment, candidate, compared } = evidence;
  const { search, evaluator } = experiment.config;
  const { verdict, intervals, rounds, isExact } = compared;
  const checks = await runChecks(evidence);
  if (checks.some(({ result }) => result === "failed")) return failed(experiment, candidate.commit, rounds, checks);
  return {
    commit: candidate.commit,
    verdict,
    objectives: Object.fromEntries(search.objectives.map(({ name }, index) => [name, at(intervals, index)])),
    cases: compareCases(evidence.rounds, search.archive.epsilon),
    rounds,
    method: isExact ? "exact" : "signed-rank",
    holdout: evaluator.holdout !== undefined,
    detail: null,
    checks,
  };
}

export function concludeFromFailure(experiment: Experiment, error: CommitFailed, rounds: number): Verification {
  return failed(experiment, error.commit, rounds, checksAfter(error));
}

function failed({ config }: Experiment, commit: string, rounds: number, checks: readonly CheckResult[]): Verification {
  const detail = checks.flatMap((check) => (check.result === "failed" ? [check.detail] : [])).join("\n");
  const holdout = config.evaluator.holdout !== undefined;
  return { commit, verdict: "failed", objectives: {}, cases: {}, rounds, method: null, holdout, detail, checks };
}
