// Turns one change into a commit for each of its edits, in the user's name.
import { COMMIT_AUTHOR, readCommit, writeCommit } from "./objects/commits";
import { GitObjects } from "./objects/objects";
import { replayStep } from "./replay";
import { git, gitFields, tryGit } from "./run";

export interface Step<Edit> {
  /** The files after this step. */
  readonly tree: string;
  /** Several when they cannot be taken apart; none for what is left of the change without its edits. */
  readonly edits: readonly Edit[];
}

/**
 * Splits the change from `base` to `tip` by taking its edits back out, the latest first. So the last step always ends
 * in exactly `tip`'s files, and a hunk that `tip` lacks appears in no step.
 */
export async function splitByEdits<Edit extends { readonly base: string; readonly commit: string }>(
  top: string,
  { base, tip, edits }: { readonly base: string; readonly tip: string; readonly edits: readonly Edit[] },
): Promise<Step<Edit>[]> {
  const objects = new GitObjects(top);
  const changedIn = (tree: string): Promise<string[]> =>
    gitFields(["diff-tree", "-r", "-z", "--name-only", base, tree], { cwd: top });
  try {
    const steps: Step<Edit>[] = [];
    const paths = new Set(await changedIn(tip));
    let { tree } = await readCommit(objects, tip);
    let entangled: Edit[] = [];
    for (const edit of edits.toReversed()) {
      const onto = await writeCommit(objects, { tree, parents: [], seconds: 0, message: "Replay" });
      const before = await replayStep(objects, edit.commit, edit.base, onto);
      if ("tree" in before && before.tree === tree) continue;
      entangled = [edit, ...entangled];
      if (!("tree" in before) || !(await changedIn(before.tree)).every((path) => paths.has(path))) continue;
      steps.unshift({ tree, edits: entangled });
      [tree, entangled] = [before.tree, []];
    }
    return (await changedIn(tree)).length > 0 ? [{ tree, edits: entangled }, ...steps] : steps;
  } finally {
    await objects.close();
  }
}

/** Oldest first. */
export function subjectsSince(top: string, base: string, tip: string): Promise<string[]> {
  return gitFields(["log", "-z", "--reverse", "--no-show-signature", "--format=%s", `${base}..${tip}`, "--"], {
    cwd: top,
  });
}

/** Gives the last commit. Where git does not know the user, as on a build machine, Loreley is the author. */
export async function commitAsUser(
  top: string,
  base: string,
  commits: readonly { readonly tree: string; readonly message: string }[],
): Promise<string> {
  const env: Record<string, string> = {};
  for (const role of ["AUTHOR", "COMMITTER"]) {
    if ((await tryGit(["var", `GIT_${role}_IDENT`], { cwd: top })).exitCode === 0) continue;
    env[`GIT_${role}_NAME`] = COMMIT_AUTHOR.name;
    env[`GIT_${role}_EMAIL`] = COMMIT_AUTHOR.email;
  }
  let parent = base;
  for (const { tree, message } of commits) {
    const args = ["-c", "i18n.commitEncoding=UTF-8", "commit-tree", "-p", parent, tree];
    parent = await git(args, { cwd: top, env, input: `${message}\n` });
  }
  return parent;
}

export function treeOf(top: string, commit: string): Promise<string> {
  return git(["rev-parse", `${commit}^{tree}`], { cwd: top });
}
