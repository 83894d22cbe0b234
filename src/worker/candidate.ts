import type { Failure, Job, Setback } from "../contract";
import { isGeneFault } from "../gene-files";
import { bareDiff, changedPaths, readCommit, subjectOf, writeCommit } from "../git";
import { type CandidateFact, type EditFact, type Genome, ROOT_ORDINAL, traitsOf } from "../search";
import type { Workbench } from "./workbench";

const MAX_FILES = 100;

export interface ProposedTree extends Pick<CandidateFact, "tree" | "subject" | "edits" | "tuning"> {
  readonly body?: string;
  /** When it is known without reading the tree. */
  readonly genome?: Genome;
}

/** What varying a job's base came to. */
export type Proposal = ProposedTree | { readonly failure: Failure } | { readonly setback: Setback };

export type Committed = { readonly candidate: CandidateFact } | { readonly failure: Failure };

/** What a commit inherits from the job's base, with these edits added. */
export function withEdits({ inherited }: Job, added: readonly number[]): Pick<CandidateFact, "edits" | "tuning"> {
  return { edits: [...inherited.edits, ...added].sort((a, b) => a - b), tuning: inherited.tuning };
}

export function toEdit({ ordinal, plan }: Job, { commit, subject }: CandidateFact, reasons: string | null): EditFact {
  return { job: ordinal, base: plan.base, commit, title: subject, reasons };
}

/** Commits a tree on the job's base. Nothing but the job and the tree has a part in the commit's id. */
export async function commitCandidate(
  bench: Workbench,
  job: Job,
  proposed: ProposedTree,
  signal: AbortSignal,
): Promise<Committed> {
  const { objects, mask } = bench.checkout;
  const { ordinal, plan } = job;
  const { tree, edits, tuning } = proposed;
  const [root, base] = await Promise.all([readCommit(objects, job.root), readCommit(objects, plan.base)]);
  if (tree === base.tree) return { failure: { reason: "no-change", detail: "The result is the same as its base." } };

  const read = proposed.genome ? { genome: proposed.genome } : await readGenome(bench, job, tree);
  if ("failure" in read) return read;
  const { genome } = read;
  // Only an agent can have written a key, and masking other subjects would tie commit ids to the environment.
  const subject = (traitsOf(plan).agent !== null ? mask(proposed.subject) : proposed.subject).replace(/\s+/g, " ");
  const message = [subject, proposed.body, `Loreley-Job: ${ordinal}`].filter(Boolean).join("\n\n");
  const seconds = root.seconds + ordinal + 1;
  const [commit, difference] = await Promise.all([
    writeCommit(objects, { tree, parents: [plan.base], seconds, message }),
    compareWithRoot(
      bench,
      tree,
      root.tree,
      bench.experiment.config.agents.length === 0 && "genome" in proposed,
      signal,
    ),
  ]);
  const origin = { origin: "job", job: ordinal, parent: plan.base } as const;
  return { candidate: { commit, tree, ...origin, subject, genome, ...difference, edits, tuning } };
}

/** Describes a commit that exists already, such as the root. */
export async function describeCommit(bench: Workbench, job: Job, commit: string): Promise<Committed> {
  const { objects } = bench.checkout;
  const [root, { tree, message }] = await Promise.all([readCommit(objects, job.root), readCommit(objects, commit)]);
  const read = await readGenome(bench, job, tree);
  if ("failure" in read) return read;
  const difference = await compareWithRoot(bench, tree, root.tree, tree === root.tree);
  const described = { commit, tree, subject: subjectOf(message).slice(0, 200), ...read, ...difference };
  if (job.ordinal === ROOT_ORDINAL) {
    return { candidate: { ...described, origin: "root", job: null, parent: null, edits: [], tuning: null } };
  }
  const lineage = difference.change ? withEdits(job, [job.ordinal]) : { edits: [], tuning: job.ordinal };
  return { candidate: { ...described, origin: "add", job: job.ordinal, parent: job.root, ...lineage } };
}

/** A gene that cannot be read fails a candidate. In the root it is a fault of the config, and throws. */
async function readGenome(
  { genes }: Workbench,
  { ordinal, plan }: Job,
  tree: string,
): Promise<{ readonly genome: Genome } | { readonly failure: Failure }> {
  try {
    return { genome: await genes.read(tree) };
  } catch (error) {
    if (!isGeneFault(error) || ordinal === ROOT_ORDINAL) throw error;
    const reason = traitsOf(plan).role === "graft" ? "conflict" : "out-of-scope";
    return { failure: { reason, detail: `The change leaves a gene unreadable: ${error.problem}` } };
  }
}

async function compareWithRoot(
  bench: Workbench,
  tree: string,
  rootTree: string,
  onlyGenesDiffer: boolean,
  signal?: AbortSignal,
): Promise<Pick<CandidateFact, "files" | "change">> {
  const files = await changedPaths(bench.checkout.objects, [rootTree, tree], MAX_FILES);
  const withoutGenes = onlyGenesDiffer ? rootTree : await undoGenes(bench, tree, rootTree);
  if (withoutGenes === rootTree) return { files, change: null };

  const { config, workspace } = bench.experiment;
  const diff = await bareDiff(workspace.top, rootTree, withoutGenes);
  const { describeChange } = await import("../agents/change-vector");
  const waiting = signal && { isPaid: true, signal };
  const place = { embedding: config.embedding, stateDir: workspace.stateDir, env: process.env, waiting };
  return { files, change: await describeChange(bench.checkout.mask(diff), place) };
}

async function undoGenes({ genes }: Workbench, tree: string, rootTree: string): Promise<string> {
  try {
    return await genes.undo(tree, rootTree);
  } catch (error) {
    // The values then count as part of the change, which is a poorer description but a true one.
    if (isGeneFault(error)) return tree;
    throw error;
  }
}
