// The user's working tree as a commit that no ref names. It is made with a copy of their index, so nothing of theirs changes.
import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { UserError } from "../contract";
import { createScratchDir } from "../host";
import { GITLINK_MODE, objectToFiles, rawFields, rawList } from "./capture";
import { writeCommit } from "./objects/commits";
import { GitObjects } from "./objects/objects";
import { fromRaw } from "./objects/trees";
import { type GitCall, git } from "./run";

export interface Snapshot {
  /** A child of the base. Null when it would hold no change. */
  readonly commit: string | null;
  /** Why each of these paths is as in the base, though the user has changed it. */
  readonly leftOut: ReadonlyMap<string, string>;
}

/** A split index would write its other half next to the user's. */
const WHOLE_INDEX = ["-c", "core.splitIndex=false"];

/** Takes all that differs from `base` and that git does not ignore, except the paths that `objection` has words for. */
export async function snapshotWorkingTree(
  top: string,
  base: string,
  objection: (path: string) => string | null,
): Promise<Snapshot> {
  const leftOut = new Map<string, string>();
  const isTaken = (rawPath: string, isRepository: boolean): boolean => {
    const path = fromRaw(rawPath);
    const why = isRepository ? "is a git repository of its own" : objection(path);
    if (why !== null) leftOut.set(path, why);
    return why === null;
  };
  const scratch = createScratchDir();
  const objects = new GitObjects(top);
  try {
    const call = { cwd: top, env: { GIT_INDEX_FILE: join(scratch.path, "index") } };
    const updateIndex = (args: readonly string[], items: readonly string[] = []): Promise<string> =>
      git([...WHOLE_INDEX, "update-index", ...args], { ...call, input: rawList(items) });
    const usersIndex = resolve(top, await git(["rev-parse", "--git-path", "index"], { cwd: top }));
    // By the index's own time, git knows which files may have changed in the second in which it was written.
    if (existsSync(usersIndex)) await cp(usersIndex, call.env.GIT_INDEX_FILE, { preserveTimestamps: true });
    await updateIndex(["-q", "--unmerged", "--refresh"]);

    const edited = await listChanges(["diff-files", "--ignore-submodules=untracked"], call);
    const untracked = await rawFields(["ls-files", "-z", "--others", "--exclude-standard"], call);
    const taken = [
      ...edited.filter(({ path, isGitlink }) => isTaken(path, isGitlink)).map(({ path }) => path),
      ...untracked.filter((path) => isTaken(path, path.endsWith("/"))),
    ];
    const refusal = objectToFiles(top, taken);
    if (refusal) throw new UserError(refusal, "Leave fewer uncommitted files in the working tree.", "local-edits");
    await updateIndex(["--add", "--remove", "--replace", "-z", "--stdin"], taken);

    const staged = await listChanges(["diff-index", "--cached", base], call);
    const undone = staged.filter(({ path }) => !isTaken(path, false)).map(({ path, before }) => `${before}\t${path}`);
    await updateIndex(["-z", "--index-info"], undone);

    const tree = await git([...WHOLE_INDEX, "write-tree"], call);
    if (tree === (await git(["rev-parse", `${base}^{tree}`], call))) return { commit: null, leftOut };
    const commit = await writeCommit(objects, { tree, parents: [base], seconds: 0, message: "Working tree" });
    return { commit, leftOut };
  } finally {
    await objects.close();
    scratch.remove();
  }
}

interface Change {
  readonly path: string;
  /** The mode and id of the old side. Both are zeros for a new file, which makes `--index-info` remove it. */
  readonly before: string;
  readonly isGitlink: boolean;
}

async function listChanges(command: readonly string[], call: GitCall): Promise<Change[]> {
  const fields = await rawFields([...command, "--raw", "-z", "--no-renames", "--"], call);
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [oldMode, newMode, oldId] = field.slice(1).split(" ");
    return [{ path: fields[index + 1] ?? "", before: `${oldMode} ${oldId}`, isGitlink: newMode === GITLINK_MODE }];
  });
}
