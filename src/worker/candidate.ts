import type { CandidateCommit, Failure, Job } from "../contract";
import { isGeneFault } from "../gene-files";
import { changedPaths, git, readCommit, subjectOf, writeCommit } from "../git";
import { type Genome, ROOT_ORDINAL } from "../search";
import type { ProposedTree } from "./proposal";
import type { Workbench } from "./workbench";

const MAX_FILES = 100;

export type Committed = { readonly candidate: CandidateCommit } | { readonly failure: Failure };

/** Commits a tree on the job's base. Nothing but the job and the tree has a part in the commit's id. */
export async function commitCandidate(bench: Workbench, job: Job, proposed: ProposedTree): Promise<Committed> {
  const { objects, mask } = bench.checkout;
  const { ordinal, plan } = job;
  const { tree } = proposed;
  const [root, base] = await Promise.all([readCommit(objects, job.root), readCommit(objects, plan.base)]);
  if (tree === base.tree) return { failure: { reason: "no-change", detail: "The result is the same as its base." } };

  const read = proposed.genome ? { genome: proposed.genome } : await readGenome(bench, job, tree);
  if ("failure" in read) return read;
  const { genome } = read;
  // Only an agent can have written a key, and masking other subjects would tie commit ids to the environment.
  const subject = (plan.variation.kind === "agent" ? mask(proposed.subject) : proposed.subject).replace(/\s+/g, " ");
  const message = [subject, proposed.body, `Loreley-Job: ${ordinal}`].filter(Boolean).join("\n\n");
  const seconds = root.seconds + ordinal + 1;
  const [commit, difference] = await Promise.all([
    writeCommit(objects, { tree, parents: [plan.base], seconds, message }),
    compareWithRoot(bench, tree, root.tree, bench.experiment.config.agents.length === 0 && "genome" in proposed),
  ]);
  return { candidate: { commit, tree, subject, genome, ...difference } };
}

/** Describes a commit that exists already, such as the root. */
export async function describeCommit(bench: Workbench, job: Job, commit: string): Promise<Committed> {
  const { objects } = bench.checkout;
  const [root, { tree, message }] = await Promise.all([readCommit(objects, job.root), readCommit(objects, commit)]);
  const read = await readGenome(bench, job, tree);
  if ("failure" in read) return read;
  const difference = await compareWithRoot(bench, tree, root.tree, tree === root.tree);
  return { candidate: { commit, tree, subject: subjectOf(message).slice(0, 200), ...read, ...difference } };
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
    const reason = plan.variation.kind === "graft" ? "conflict" : "out-of-scope";
    return { failure: { reason, detail: `The change leaves a gene unreadable: ${error.problem}` } };
  }
}

async function compareWithRoot(
  bench: Workbench,
  tree: string,
  rootTree: string,
  onlyGenesDiffer: boolean,
): Promise<Pick<CandidateCommit, "files" | "change">> {
  const files = await changedPaths(bench.checkout.objects, [rootTree, tree], MAX_FILES);
  const withoutGenes = onlyGenesDiffer ? rootTree : await undoGenes(bench, tree, rootTree);
  if (withoutGenes === rootTree) return { files, change: null };

  const { config, workspace } = bench.experiment;
  const options = ["-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--diff-algorithm=myers"];
  const diff = await git(["diff-tree", ...options, rootTree, withoutGenes], { cwd: workspace.top });
  const { describeChange } = await import("../agents/change-vector");
  const place = { embedding: config.embedding, stateDir: workspace.stateDir, env: process.env };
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
