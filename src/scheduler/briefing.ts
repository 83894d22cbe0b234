import type { Attempt, BriefedCommit, Briefing, StoredExperiment } from "../contract";
import type { Plan } from "../search";
import type { Originals, State } from "../store";

const MAX_ATTEMPTS = 12;

/** Gathers what an agent's prompt says of its base, its inspirations and the earlier attempts. */
export function brief(plan: Plan, experiment: StoredExperiment, state: State, originals: Originals): Briefing {
  const describe = (commit: string): BriefedCommit => {
    const result = originals.find(commit)?.result;
    return {
      commit,
      metrics: result?.measurement?.metrics ?? {},
      subject: result?.candidate?.subject ?? "",
      evaluatorSummary: result?.measurement?.summary ?? null,
    };
  };
  const attempts = state.jobs
    .filter((job) => job.plan.base === plan.base && job.plan.variation.kind === "agent" && job.verdict)
    .slice(-MAX_ATTEMPTS)
    .map(
      ({ result, verdict }): Attempt => ({
        subject: result?.candidate?.subject ?? result?.summary?.split("\n", 1)[0] ?? "",
        metrics: result?.measurement?.metrics ?? null,
        failure: verdict?.failure ?? null,
      }),
    );
  return {
    baseline: experiment.baseline.measurement?.metrics ?? {},
    base: describe(plan.base),
    inspirations: plan.inspirations.map(describe),
    attempts,
    hints: state.header.hints,
  };
}
