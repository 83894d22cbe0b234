import { readCommit, writeCommit } from "./objects/commits";
import type { GitObjects } from "./objects/objects";
import { gitFailed, tryGit } from "./run";

/** Git's defaults, so that the user's settings do not change the result. */
const MERGE_SETTINGS = [
  "merge.renames=true",
  "merge.renameLimit=7000",
  "merge.directoryRenames=conflict",
  "merge.renormalize=false",
  "merge.default=text",
  "diff.algorithm=histogram",
];

/** `marked` is the tree with the conflicts' markers in it. */
export type Replayed = { readonly tree: string } | { readonly conflicts: readonly string[]; readonly marked: string };

/** Applies the step from `from` to `to` onto another commit by a three-way merge, with no work tree. */
export async function replayStep(objects: GitObjects, from: string, to: string, onto: string): Promise<Replayed> {
  // In git 2.39 `merge-tree` has no --merge-base. So three stand-in commits are made, whose only common ancestor is the
  // wanted base.
  const standIn = async (commit: string, parents: string[]): Promise<string> =>
    writeCommit(objects, { tree: (await readCommit(objects, commit)).tree, parents, seconds: 0, message: "Replay" });
  const base = await standIn(from, []);
  const sides = await Promise.all([standIn(onto, [base]), standIn(to, [base])]);
  const settings = MERGE_SETTINGS.flatMap((setting) => ["-c", setting]);
  const args = [...settings, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ...sides];
  const { exitCode, stdout, stderr } = await tryGit(args, { cwd: objects.cwd });
  const [tree, ...conflicts] = stdout.toString().split("\0").filter(Boolean);
  if (!tree || exitCode > 1) throw gitFailed(args, stderr);
  return exitCode === 0 ? { tree } : { conflicts, marked: tree };
}
