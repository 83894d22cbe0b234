// Looking at a candidate, and taking it.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ProofOptions } from "../contract";
import { UserError } from "../contract";
import {
  addBranch,
  addWorktree,
  applyPatch,
  assertBranchIsFree,
  type ChangedFile,
  changedFiles,
  differingFrom,
  findApplied,
  findCommit,
  isAncestor,
  listLocalEdits,
  noteApplied,
  patchBetween,
  readFileAt,
  replayOnto,
  requireStarted,
} from "../git";
import { namePaths, shortHash } from "../present";
import { checkOnHead } from "../proof";
import type { ExperimentWatch } from "../views";

function rootOf({ experiment, state }: ExperimentWatch): string {
  return requireStarted(experiment, state.header.experiment).root;
}

/** `revision` is "best", anything that git takes for a commit, or "shrunk" for the latest commit that `shrink` made. */
export async function resolveCandidate(watch: ExperimentWatch, revision: string): Promise<string> {
  rootOf(watch);
  if (revision === "best") return watch.requireBest().commit;
  const commit = await findCommit(watch.experiment.workspace.top, revision);
  if (commit) return commit;
  if (revision === "shrunk") {
    const [latest] = watch.status().shrunk;
    if (latest) return latest.commit;
    throw new UserError("Nothing has been shrunk yet.", "Run `loreley shrink best` first.", "no-gain");
  }
  throw new UserError(
    `"${revision}" names no commit.`,
    'Pass "best", or a hash that `loreley front` or `loreley jobs` lists.',
    "bad-call",
  );
}

export function candidatePatch(watch: ExperimentWatch, commit: string): Promise<Buffer> {
  return patchBetween(watch.experiment.workspace.top, rootOf(watch), commit);
}

export function filesChanged({ experiment }: ExperimentWatch, from: string, to: string): Promise<ChangedFile[]> {
  return changedFiles(experiment.workspace.top, from, to);
}

/** `path` is from `top`, the top of the checkout. Empty where the commit holds no such file. */
export function fileAtCommit(top: string, commit: string, path: string): Promise<Buffer> {
  return readFileAt(top, commit, path);
}

export function defaultBranchName({ experiment }: ExperimentWatch, commit: string): string {
  return `loreley/${experiment.config.name}-${shortHash(commit)}`;
}

export interface NewBranch {
  readonly branch: string;
  readonly commit: string;
  /** HEAD was not the root, so `commit` is the candidate's change on top of it. */
  readonly isReplayed: boolean;
}

export interface TakeOptions extends ProofOptions {
  /** False hands over the change on top of a HEAD that is not the root without evaluating that mix. */
  readonly check?: boolean | undefined;
}

export async function createBranch(
  watch: ExperimentWatch,
  candidate: string,
  {
    name,
    asIs = false,
    ...options
  }: TakeOptions & { readonly name?: string | undefined; readonly asIs?: boolean | undefined } = {},
): Promise<NewBranch> {
  const { top } = watch.experiment.workspace;
  const head = await findCommit(top, "HEAD");
  const branch = name ?? defaultBranchName(watch, candidate);
  // After an amend, a rebase or a reset, the candidate's own history holds commits that the user has dropped.
  const isReplayed =
    !asIs &&
    head !== null &&
    !((await isAncestor(top, rootOf(watch), head)) && (await isAncestor(top, head, candidate)));
  const commit = isReplayed ? await onHead(watch, candidate, head) : candidate;
  await assertBranchIsFree(top, branch, commit);
  if (isReplayed) await checkMix(watch, { candidate, head, commit }, options);
  await addBranch(top, branch, commit);
  return { branch, commit, isReplayed };
}

export interface Applied {
  /** The paths that were written or removed. */
  readonly files: readonly string[];
  /** "replaced" also took back the candidate that was applied before; the last two found nothing to do. */
  readonly outcome: "applied" | "replaced" | "in-working-tree" | "in-head";
}

/** Writes the candidate's change from the root into the working tree. */
export async function applyCandidate(
  watch: ExperimentWatch,
  candidate: string,
  options: TakeOptions = {},
): Promise<Applied> {
  const { experiment } = watch;
  const { top } = experiment.workspace;
  const head = await findCommit(top, "HEAD");
  if (!head)
    throw new UserError(
      "HEAD has no commit to apply the change to.",
      "Check out a branch that has commits.",
      "git-failed",
    );
  const commit = head === rootOf(watch) ? candidate : await onHead(watch, candidate, head);
  const files = await pathsBetween(top, head, commit);
  if (files.length === 0) return { files, outcome: "in-head" };
  await checkMix(watch, { candidate, head, commit }, options);
  // The check may have taken minutes.
  if ((await findCommit(top, "HEAD")) !== head) return applyCandidate(watch, candidate, options);
  const edited = new Set((await listLocalEdits(top)).map(({ path }) => path));
  const endangered = files.filter((file) => edited.has(file));
  if (endangered.length === 0) {
    await applyPatch(top, await patchBetween(top, head, commit));
    await noteApplied(experiment, commit);
    return { files, outcome: "applied" };
  }
  if ((await differingFrom(top, commit, files)).length === 0) return { files: [], outcome: "in-working-tree" };

  // Edits that are exactly those of the last `apply` are not the user's, and that commit keeps them.
  const earlier = await findApplied(experiment);
  if (!earlier || !(await pathsBetween(top, head, earlier)).every((file) => edited.has(file)))
    throw localEdits(endangered);
  const replaced = await pathsBetween(top, earlier, commit);
  const usersOwn = await differingFrom(top, earlier, [...new Set([...replaced, ...files])]);
  if (usersOwn.length > 0) throw localEdits(usersOwn);
  await applyPatch(top, await patchBetween(top, earlier, commit));
  await noteApplied(experiment, commit);
  return { files: replaced, outcome: "replaced" };
}

async function pathsBetween(top: string, from: string, to: string): Promise<string[]> {
  const changes = await changedFiles(top, from, to);
  return [...new Set(changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()))];
}

function localEdits(paths: readonly string[]): UserError {
  return new UserError(
    `Your local edits to ${namePaths(paths)} would be overwritten, so nothing was changed.`,
    "Commit or stash them first, or make a branch instead.",
    "local-edits",
  );
}

/** Checks the candidate out beside the user's checkout, unless that was done before. Gives the config's folder there. */
export async function openAsWorktree({ experiment }: ExperimentWatch, commit: string): Promise<string> {
  const { top, prefix } = experiment.workspace;
  const dir = join(dirname(top), `${basename(top)}-${shortHash(commit)}`);
  if (!existsSync(dir)) await addWorktree(top, dir, commit);
  return join(dir, prefix);
}

export async function checkMix(
  watch: ExperimentWatch,
  { candidate, head, commit }: Record<"candidate" | "head" | "commit", string>,
  { check = true, ...options }: TakeOptions,
): Promise<void> {
  const { experiment } = watch;
  if (!check || commit === head || (await pathsBetween(experiment.workspace.top, candidate, commit)).length === 0)
    return;
  await checkOnHead(experiment, { head, commit, isNoisy: watch.standings()?.isNoisy ?? true }, options);
}

export async function onHead(watch: ExperimentWatch, commit: string, head: string): Promise<string> {
  const { top } = watch.experiment.workspace;
  const replayed = await replayOnto(top, { root: rootOf(watch), commit, head });
  if ("commit" in replayed) return replayed.commit;
  if (!(await isAncestor(top, rootOf(watch), head))) {
    throw new UserError(
      `HEAD's history no longer holds the root, and its files conflict with the candidate's change in ${namePaths(replayed.conflicts)}. Nothing was changed.`,
      `Run \`loreley diff ${shortHash(commit)} | git apply --3way\` and settle the conflict. A branch at the candidate itself would bring the old history back.`,
      "root-dropped",
    );
  }
  throw new UserError(
    `HEAD has moved on from the root, and its changes conflict with the candidate's in ${namePaths(replayed.conflicts)}. Nothing was changed.`,
    `Make a branch of the candidate itself with \`loreley branch ${shortHash(commit)} --as-is\`, then merge it and settle the conflict.`,
    "head-conflict",
  );
}
