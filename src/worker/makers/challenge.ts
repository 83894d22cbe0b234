import { Arena, Challenger, runChallenge } from "../../proof";
import { at, searchInputSeed, type Variation } from "../../search";
import type { Ending, JobRun } from "../evaluate";

/** Tries to refute the job's base. It makes no commit: what it finds is in its checks. */
export async function runChallengeJob(
  run: JobRun,
  { agent }: Extract<Variation, { kind: "challenge" }>,
): Promise<Ending> {
  const { bench, job, link, step } = run;
  const { config } = bench.experiment;
  if (!job.challenge) throw new TypeError(`Job ${job.ordinal} has nothing to challenge`);
  const { edits, stored, baseline, value } = job.challenge;
  const variables = { LORELEY_JOB: `${job.ordinal}`, LORELEY_SEED: `${job.seed}` };
  const challenger =
    agent !== null && config.challenger
      ? new Challenger(config.challenger, { askModel: link.askModel, variables })
      : null;
  let summary: string | null = null;
  run.account = () => ({ prompt: null, usage: null, ...challenger?.account(), summary });

  const commit = job.plan.base;
  const { results, checks } = await runChallenge({
    arena: new Arena(bench.checkout, step, job.root, commit),
    edits,
    stored,
    challenger,
    claim: challenger && { objective: at(config.search.objectives, 0), baseline, value },
    job: job.ordinal,
    seedOf: (...purpose) => searchInputSeed(job.seed, ...purpose),
  });
  summary = results.map(({ detail }) => detail).join("\n");
  step.log(summary);
  const fault = challenger?.fault;
  if (fault && fault.kind !== "failed") return { setback: fault };
  return fault ? { failure: { reason: "agent-failed", detail: fault.detail } } : { commit, checks };
}
