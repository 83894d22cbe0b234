import { placesIn } from "../../agents";
import type { Variation } from "../../search";
import { toEdit, withEdits } from "../candidate";
import { type Ending, type JobRun, tryProposal } from "../evaluate";
import { profileCommit } from "../profile";
import { AgentJob, type AgentOutcome } from "./agent-job";
import { measureTree } from "./work-in-progress";

/**
 * The share of an agent's time that may go to more pairs, for its edit's score and for each measurement of its own.
 * Other jobs wait while one measures, so it must stay small.
 */
const SPARE_SHARE = { score: 0.12, own: 0.06 };

/** One call of an agent: its edit, and one repair if that fails the check or changes the output. */
export async function runAgent(run: JobRun, variation: Extract<Variation, { kind: "agent" }>): Promise<Ending> {
  const { bench, job, link, step } = run;
  const { signal, askModel, onStage } = link;
  const files = await bench.rootFiles(job.root);
  const profiled = job.profiling?.base ? await profileCommit(run, job.plan.base) : [];
  const own = profiled[0]?.profile;
  const profile = own ? { ...own, isOfBase: true } : job.briefing?.profile;
  const measure = (tree: string, end: AbortSignal): Promise<string> =>
    measureTree({ ...run, spareMs: () => SPARE_SHARE.own * agent.workedMs() }, tree, AbortSignal.any([signal, end]));
  const agent: AgentJob = new AgentJob(
    { ...bench, files, job, profile, measure, signal, askModel, stage: onStage, log: step.log },
    variation,
  );
  run.account = () => agent.account();
  run.spareMs = () => SPARE_SHARE.score * agent.workedMs();

  const ending = await editAndRepair(run, agent);
  const edits = (ending.candidates ?? []).map(async (candidate) => ({
    ...toEdit(job, candidate, agent.account().summary),
    places: placesIn(await agent.patch(job.plan.base, candidate.commit)),
  }));
  return { ...ending, edits: await Promise.all(edits), checks: [...profiled, ...(ending.checks ?? [])] };
}

async function editAndRepair(run: JobRun, agent: AgentJob): Promise<Ending> {
  const { checkout } = run.bench;
  const tryEdit = (outcome: AgentOutcome): Promise<Ending> =>
    tryProposal(run, "tree" in outcome ? { ...outcome, ...withEdits(run.job, [run.job.ordinal]) } : outcome);

  const failure = await checkout.moveTo(run.job.plan.base, run.step);
  if (failure) return { failure };
  const first = await tryEdit(await agent.edit());
  if (!first.commit || !first.failure || !["check-failed", "output-differs"].includes(first.failure.reason))
    return first;

  // What the check left behind must not be taken for the agent's work.
  if (await checkout.moveTo(first.commit, run.step)) return first;
  const second = await tryEdit(await agent.repair(first.commit, first.failure.detail));
  return !second.commit && second.failure?.reason === "check-failed" ? first : second;
}
