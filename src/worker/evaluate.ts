import { hostname } from "node:os";
import type { AskModel, CheckFact, ExperimentFacts, Failure, Job, Setback, Stage, Usage } from "../contract";
import { prepareCommit, type StageResult, type StepOptions } from "../evaluation";
import { withEvaluatorLock } from "../host";
import { ROOT_ORDINAL } from "../search";
import { type Committed, commitCandidate, type Proposal } from "./candidate";
import { measureJob } from "./measure";
import type { Measurer } from "./measurer";
import { measureMorePairs } from "./more-pairs";
import { findSuspicion } from "./suspicion";
import type { Workbench } from "./workbench";

/** A job's line to the scheduler. */
export interface JobLink {
  /** Cancels the job, which then rejects. */
  readonly signal: AbortSignal;
  readonly askModel: AskModel;
  onStage(stage: Stage): void;
  claim(tree: string, commit: string): Promise<boolean>;
}

/** One job while it runs. */
export interface JobRun {
  readonly bench: Workbench;
  readonly job: Job;
  readonly link: JobLink;
  readonly step: StepOptions & Required<Pick<StepOptions, "log">>;
  /** How long further pairs of measurements may take, after the first. */
  spareMs?: () => number;
  /** What an agent has said and cost so far, which the report holds however the job ends. */
  account?: () => { prompt: string | null; summary: string | null; usage: Usage | null };
}

/** What a job came to. */
export interface Ending extends Partial<ExperimentFacts> {
  readonly commit?: string;
  readonly failure?: Failure | null;
  readonly setback?: Setback;
}

/** Commits a proposed tree and evaluates it. */
export async function tryProposal(run: JobRun, proposal: Proposal): Promise<Ending> {
  return "tree" in proposal
    ? tryCandidate(run, await commitCandidate(run.bench, run.job, proposal, run.link.signal))
    : proposal;
}

export async function tryCandidate(run: JobRun, committed: Committed): Promise<Ending> {
  if ("failure" in committed) return committed;
  const { candidate } = committed;
  const { commit, tree } = candidate;
  if (candidate.origin !== "root" && !(await run.link.claim(tree, commit))) {
    run.step.log("An earlier job has the same tree, so it is not evaluated again.");
    return { commit, candidates: [candidate] };
  }
  const ending = await evaluate(run, commit);
  const probes = run.bench.checkout.rootOutputs.usableSeeds(run.job.gates?.probes ?? []);
  return { candidates: [probes.length > 0 ? { ...candidate, probes } : candidate], ...ending };
}

export async function evaluate({ bench, job, step, spareMs }: JobRun, commit: string): Promise<Ending> {
  const { checkout } = bench;
  const { config } = bench.experiment;
  const { stages, failure } = await prepareCommit(checkout, commit, step, job.gates);
  const checks = stages.flatMap((stage) => toCheck(stage, commit, job.ordinal === ROOT_ORDINAL ? null : job.ordinal));
  if (failure) return { commit, checks, failure };

  const measure = async (options: StepOptions): ReturnType<typeof measureJob> => {
    const measurer: Measurer = {
      host: hostname(),
      now: Date.now,
      measure: (how) => checkout.measure(options, how),
      switchTo: async (reference) => (await prepareCommit(checkout, reference, options)).failure,
      log: step.log,
    };
    const startMs = Date.now();
    const measured = await measureJob(config, job, commit, measurer);
    if (measured.failure) return measured;
    const time = { pairMs: Date.now() - startMs, spareMs: spareMs?.() ?? 0 };
    const measurements = [...measured.measurements, ...(await measureMorePairs(measured, job, time, measurer))];
    const suspicion = await findSuspicion({ bench, job }, measurements, options);
    return suspicion ? { measurements: [], failure: suspicion } : { measurements, failure: null };
  };
  if (!job.reference || !config.evaluator.exclusive) return { commit, checks, ...(await measure(step)) };
  // No other job's commands may come between the two sides of a comparison.
  const request = { mode: "exclusive", signal: step.signal, onWait: () => step.onStage?.("waiting") } as const;
  return { commit, checks, ...(await withEvaluatorLock(request, () => measure({ ...step, holdsLock: true }))) };
}

/** The job's failure holds the detail. */
function toCheck(
  { name, command, failure, isFlaky, tally }: StageResult,
  commit: string,
  job: number | null,
): CheckFact[] {
  if (command === null) return [];
  return [
    {
      commit,
      name,
      result: failure ? "failed" : isFlaky ? "warning" : "passed",
      detail: failure?.reason ?? null,
      ran: command,
      job,
      timeMs: Date.now(),
      ...(job === null && { tally }),
    },
  ];
}
