import { type CheckFact, PROFILE } from "../contract";
import { canProfile, prepareCommit } from "../evaluation";
import { fromRaw, listFiles } from "../git";
import { at, judgeMeasurement, ROOT_ORDINAL, toScores } from "../search";
import type { Ending, JobRun } from "./evaluate";

/** Profiles the commit that a job has measured, if the job asks for that. */
export async function withProfile(run: JobRun, ending: Ending): Promise<Ending> {
  const { search } = run.bench.experiment.config;
  const wanted = run.job.profiling?.commit ?? false;
  const measured = ending.measurements?.find(({ purpose }) => purpose === "search");
  if (wanted === false || !ending.commit || ending.failure || !measured) return ending;
  const isAhead = (score: number): boolean =>
    !judgeMeasurement(search, measured) && at(toScores(search.objectives, measured.metrics), 0) > score;
  if (wanted !== true && !isAhead(wanted)) return ending;
  return { ...ending, checks: [...(ending.checks ?? []), ...(await profileCommit(run, ending.commit))] };
}

/** No check where no profiler knows the editable files. */
export async function profileCommit({ bench, job, step }: JobRun, commit: string): Promise<CheckFact[]> {
  const { checkout, experiment } = bench;
  const { config, workspace } = experiment;
  const { scope } = await bench.rootFiles(job.root);
  const paths = (await listFiles(workspace.top, commit)).map(({ rawPath }) => fromRaw(rawPath));
  const editable = paths.flatMap((path) => (scope(path) === null ? [path.slice(workspace.prefix.length)] : []));
  if (!canProfile(config.evaluator, editable)) return [];

  // The command may need what the check builds. Only a commit that was just measured is known to have that.
  const isReady = checkout.commit === commit && commit !== job.plan.base;
  const failure = isReady ? null : (await prepareCommit(checkout, commit, step)).failure;
  const { profile, problem } = failure
    ? { profile: null, problem: failure.detail }
    : await checkout.profile(editable, step);
  return [
    {
      commit,
      name: PROFILE,
      result: profile ? "passed" : problem ? "warning" : "not-run",
      detail: problem,
      ran: config.evaluator.profile || "auto",
      job: job.ordinal === ROOT_ORDINAL ? null : job.ordinal,
      timeMs: Date.now(),
      ...(profile && { profile }),
    },
  ];
}
