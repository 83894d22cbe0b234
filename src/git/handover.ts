// The only git calls that change the user's branches or files. Each runs because the user asked for it.

import { join } from "node:path";
import { UserError } from "../contract";
import { createScratchDir } from "../host";
import { shortHash } from "../present";
import { readCommit, writeCommit } from "./objects/commits";
import { GitObjects } from "./objects/objects";
import { replayStep } from "./replay";
import { git, gitFields, tryGit } from "./run";

/** The change from `root` to `commit` as one new commit on `head`, or the files in which the two conflict. */
export async function replayOnto(
  top: string,
  { root, commit, head }: { readonly root: string; readonly commit: string; readonly head: string },
): Promise<{ readonly commit: string } | { readonly conflicts: readonly string[] }> {
  const objects = new GitObjects(top);
  try {
    const replayed = await replayStep(objects, root, commit, head);
    if ("conflicts" in replayed) return replayed;
    const [candidate, onto] = [await readCommit(objects, commit), await readCommit(objects, head)];
    if (replayed.tree === onto.tree) return { commit: head };
    const message = `${candidate.message.trim()}\n\nReplays the change from ${shortHash(root)} to ${shortHash(commit)}.`;
    const seconds = Math.max(candidate.seconds, onto.seconds);
    return { commit: await writeCommit(objects, { tree: replayed.tree, parents: [head], seconds, message }) };
  } finally {
    await objects.close();
  }
}

/** It never moves a branch that exists. */
export async function addBranch(top: string, name: string, commit: string): Promise<void> {
  if ((await assertBranchIsFree(top, name, commit)) === "made") return;
  await git(["update-ref", "-m", "loreley: branch", `refs/heads/${name}`, commit, ""], { cwd: top });
}

/** Throws for a bad name, and for a branch that exists at another commit. */
export async function assertBranchIsFree(top: string, name: string, commit: string): Promise<"made" | "free"> {
  const ref = `refs/heads/${name}`;
  if (
    name.startsWith("-") ||
    name === "HEAD" ||
    (await tryGit(["check-ref-format", ref], { cwd: top })).exitCode !== 0
  ) {
    throw new UserError(`"${name}" cannot name a branch.`, "Use letters, digits, dashes and slashes.", "bad-call");
  }
  const existing = (await tryGit(["rev-parse", "--verify", "--quiet", ref], { cwd: top })).stdout.toString().trim();
  if (existing === commit) return "made";
  if (existing !== "")
    throw new UserError(`The branch ${name} already exists.`, "Choose another name.", "branch-exists");
  return "free";
}

/** Those of `paths` that are not in the working tree as they are in `commit`, which may also lack them. */
export async function differingFrom(top: string, commit: string, paths: readonly string[]): Promise<string[]> {
  const scratch = createScratchDir();
  try {
    // An index of our own leaves the user's alone, and also covers the files that the commit adds.
    const call = { cwd: top, env: { GIT_INDEX_FILE: join(scratch.path, "index") } };
    await git(["read-tree", commit], call);
    await git(["update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"], {
      ...call,
      input: paths.map((path) => `${path}\0`).join(""),
    });
    return await gitFields(["diff-index", "--cached", "--name-only", "-z", commit], call);
  } finally {
    scratch.remove();
  }
}

/** Changes all of the patch's files or none, and leaves the index alone. */
export async function applyPatch(top: string, patch: Uint8Array): Promise<void> {
  const { exitCode, stderr } = await tryGit(["apply", "--whitespace=nowarn", "-"], { cwd: top, input: patch });
  if (exitCode === 0) return;
  throw new UserError(
    `The change does not fit your working tree, so nothing was changed:\n${stderr.trim()}`,
    "Move those files out of the way, or make a branch instead.",
    "local-edits",
  );
}

export async function addWorktree(top: string, dir: string, commit: string): Promise<void> {
  await git(["worktree", "add", "--detach", "--", dir, commit], { cwd: top });
}
