import { hostname } from "node:os";
import { codeOf, type Job, type JobReport, messageOf, type Setback, UserError } from "../contract";
import { Transcript } from "../evaluation";
import { TooMuchOutput } from "../git";
import { NO_FACTS, ROOT_ORDINAL, type Variation } from "../search";
import { type Ending, evaluate, type JobLink, type JobRun, tryProposal } from "./evaluate";
import { runAddition } from "./makers/addition";
import { proposeGenes } from "./makers/genes";
import { runGraft } from "./makers/graft";
import { withProfile } from "./profile";
import type { Workbench } from "./workbench";

type Maker<Kind> = (run: JobRun, variation: Extract<Variation, { kind: Kind }>) => Promise<Ending>;

/** How each kind of variation makes its commit. */
const MAKERS: { readonly [Kind in Variation["kind"]]: Maker<Kind> } = {
  commit: runAddition,
  genes: async (run, { genome }) => tryProposal(run, await proposeGenes(run.bench, run.job, genome)),
  graft: runGraft,
  remeasure: (run) => evaluate(run, run.job.plan.base),
  challenge: async (run, variation) => (await import("./makers/challenge")).runChallengeJob(run, variation),
  // Loaded late, since every process that a worker starts costs more as the worker grows.
  agent: async (run, variation) => (await import("./makers/agent")).runAgent(run, variation),
};

/** Varies the base, commits, and evaluates. Whatever a candidate does, the result is a report. */
export async function runJob(bench: Workbench, job: Job, link: JobLink): Promise<JobReport> {
  const startedMs = performance.now();
  const { mask } = bench.checkout;
  const transcript = new Transcript(mask);
  const log = (entry: string): void => transcript.add(entry);
  const isExact = job.ordinal !== ROOT_ORDINAL && job.reference === null;
  const step = { ordinal: job.ordinal, signal: link.signal, onStage: link.onStage, log, isExact };
  const run: JobRun = { bench, job, link, step };

  const { variation } = job.plan;
  const make = MAKERS[variation.kind] as Maker<typeof variation.kind>;
  const ending = await make(run, variation)
    .then((made) => withProfile(run, made))
    .catch(endingOf);
  const { summary = null, usage = null, prompt = null } = run.account?.() ?? {};
  const { commit = null, failure = null, setback = null, ...facts } = ending;
  return {
    ordinal: job.ordinal,
    token: job.token,
    result: {
      host: hostname(),
      durationMs: Math.round(performance.now() - startedMs),
      commit,
      failure: failure && { ...failure, detail: mask(failure.detail) },
      summary,
      usage,
      facts: { ...NO_FACTS, ...facts },
    },
    setback,
    log: transcript.text(),
    prompt,
  };
}

function endingOf(error: unknown): Ending {
  if (!(error instanceof TooMuchOutput)) return { setback: setbackOf(error) };
  return { failure: { reason: "out-of-scope", detail: `The change's diff is larger than ${error.maxMiB} MiB.` } };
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
