import type { Attempt, BriefedCommit, Briefing } from "../contract";
import { type Plan, type Standings, traitsOf } from "../search";
import { candidateOfJob, measuredBy, type State } from "../store";

const MAX_ATTEMPTS = 12;

/** Gathers what an agent's prompt says of its base, its inspirations and the earlier attempts. */
export function brief(plan: Plan, state: State, standings: Standings): Briefing {
  const describe = (commit: string): BriefedCommit => {
    const { fact, measured } = standings.of(commit) ?? {};
    return {
      commit,
      metrics: (standings.estimate(commit) ?? measured)?.metrics ?? {},
      subject: fact?.subject ?? "",
      evaluatorSummary: measured?.summary ?? null,
    };
  };
  const attempts = state.jobs
    .filter((job) => job.plan.base === plan.base && traitsOf(job.plan).agent !== null && job.ingestion)
    .slice(-MAX_ATTEMPTS)
    .map(
      (job): Attempt => ({
        subject: candidateOfJob(standings, job)?.subject ?? job.result?.summary?.split("\n", 1)[0] ?? "",
        metrics: (standings.estimate(job.result?.commit ?? "") ?? measuredBy(standings, job))?.metrics ?? null,
        failure: job.ingestion?.failure ?? null,
      }),
    );
  return {
    baseline: standings.root.metrics,
    base: describe(plan.base),
    inspirations: plan.inspirations.map(describe),
    attempts,
    hints: state.header.hints,
  };
}
