import { hostname } from "node:os";
import {
  type AskModel,
  type CandidateCommit,
  codeOf,
  type Failure,
  type Job,
  type JobReport,
  messageOf,
  type Setback,
  type Stage,
  UserError,
} from "../contract";
import { prepareCommit, type StepOptions, Transcript } from "../evaluation";
import type { Measurement } from "../search";
import type { AgentJob } from "./agent-job";
import { type Committed, commitCandidate, describeCommit } from "./candidate";
import { measureCandidate } from "./measure";
import { type Proposal, proposeGenes, proposeGraft } from "./proposal";
import type { Workbench } from "./workbench";

/** A job's line to the scheduler. */
export interface JobLink {
  /** Cancels the job, which then rejects. */
  readonly signal: AbortSignal;
  readonly askModel: AskModel;
  onStage(stage: Stage): void;
  claim(tree: string, commit: string): Promise<boolean>;
}

interface Ending {
  readonly candidate?: CandidateCommit;
  readonly measurement?: Measurement | null;
  readonly failure?: Failure | null;
  readonly setback?: Setback;
}

interface JobRun {
  readonly bench: Workbench;
  readonly job: Job;
  readonly link: JobLink;
  readonly step: StepOptions & Required<Pick<StepOptions, "log">>;
}

/** Varies the base, commits, and evaluates. Whatever a candidate does, the result is a report. */
export async function runJob(bench: Workbench, job: Job, link: JobLink): Promise<JobReport> {
  const startedMs = performance.now();
  const { mask } = bench.checkout;
  const transcript = new Transcript(mask);
  const log = (entry: string): void => transcript.add(entry);
  const run = { bench, job, link, step: { ordinal: job.ordinal, signal: link.signal, onStage: link.onStage, log } };

  let agent: AgentJob | undefined;
  const work = async (): Promise<Ending> => {
    const { variation } = job.plan;
    switch (variation.kind) {
      case "commit":
        return evaluate(run, await describeCommit(bench, job, variation.commit));
      case "genes":
        return tryProposal(run, await proposeGenes(bench, job, variation.genome));
      case "graft":
        return tryProposal(run, await proposeGraft(bench, job, variation));
      case "agent": {
        // Loaded late, since every process that a worker starts costs more as the worker grows.
        const { AgentJob } = await import("./agent-job");
        const { signal, askModel, onStage } = link;
        agent = new AgentJob({ ...bench, job, signal, askModel, stage: onStage, log });
        return tryAgent(run, agent);
      }
    }
  };

  const ending = await work().catch((error): Ending => ({ setback: setbackOf(error) }));
  const { summary = null, usage = null, prompt = null } = agent?.account() ?? {};
  const { candidate = null, measurement = null, failure = null, setback = null } = ending;
  return {
    ordinal: job.ordinal,
    token: job.token,
    result: {
      host: hostname(),
      durationMs: Math.round(performance.now() - startedMs),
      candidate,
      measurement,
      failure: failure && { ...failure, detail: mask(failure.detail) },
      summary,
      usage,
    },
    setback,
    log: transcript.text(),
    prompt,
  };
}

async function tryAgent(run: JobRun, agent: AgentJob): Promise<Ending> {
  const { checkout } = run.bench;
  const failure = await checkout.moveTo(run.job.plan.base, run.step);
  if (failure) return { failure };
  const first = await tryProposal(run, await agent.edit());
  if (!first.candidate || first.failure?.reason !== "check-failed") return first;

  // What the check left behind must not be taken for the agent's work.
  if (await checkout.moveTo(first.candidate.commit, run.step)) return first;
  const second = await tryProposal(run, await agent.repair(first.candidate.commit, first.failure.detail));
  return !second.candidate && second.failure?.reason === "check-failed" ? first : second;
}

async function tryProposal(run: JobRun, proposal: Proposal): Promise<Ending> {
  return "tree" in proposal ? evaluate(run, await commitCandidate(run.bench, run.job, proposal)) : proposal;
}

async function evaluate({ bench, job, link, step }: JobRun, made: Committed): Promise<Ending> {
  if ("failure" in made) return made;
  const { candidate } = made;
  if (!job.skipClaim && !(await link.claim(candidate.tree, candidate.commit))) {
    step.log("Another job has the same tree, so it is not evaluated again.");
    return { candidate };
  }
  const { failure } = await prepareCommit(bench.checkout, candidate.commit, step);
  return { candidate, ...(failure ? { failure } : await measureCandidate(bench, job, step)) };
}

/** Faults of git and of the system stop the run with a remedy. Anything else is a bug, and ends the worker. */
function setbackOf(error: unknown): Setback {
  if (error instanceof UserError) return { kind: "fatal", ...error.toReport() };
  if (!/^E[A-Z0-9]+$/.test(codeOf(error) ?? "")) throw error;
  return {
    kind: "fatal",
    code: "system",
    problem: `A worker could not use its scratch folder or start a process: ${messageOf(error)}`,
    remedy:
      "Check the free space and permissions of the temporary folder (TMPDIR) and the system's limits, then resume.",
  };
}
