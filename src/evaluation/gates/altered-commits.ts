// Commits that test a test. No ref points at them, so git collects them in time.

import { editTree, type FileEntry, GitObjects, gitBytes, readCommit, writeCommit } from "../../git";

/** A syntax error in about every language and data format. */
const RUBBISH = ")(][ \"' broken on purpose by loreley\n";

/** The commit with these files overwritten. Whatever runs them must notice. */
export function commitBroken(top: string, commit: string, files: readonly FileEntry[]): Promise<string> {
  return commitAltered(top, commit, files, async (objects) => objects.write("blob", RUBBISH));
}

/** The commit with a blank line after each of these files. What looks at behaviour alone must not notice. */
export function commitTwin(top: string, commit: string, files: readonly FileEntry[]): Promise<string> {
  return commitAltered(top, commit, files, async (objects, { id }) => {
    const bytes = await gitBytes(["cat-file", "blob", id], { cwd: top });
    return bytes.includes(0) ? id : objects.write("blob", Buffer.concat([bytes, Buffer.from("\n")]));
  });
}

export function commitWithout(top: string, commit: string, files: readonly FileEntry[]): Promise<string> {
  return commitAltered(top, commit, files, null);
}

/** `alter` gives the id of a file's new content. Without it the files are removed. */
async function commitAltered(
  top: string,
  commit: string,
  files: readonly FileEntry[],
  alter: ((objects: GitObjects, file: FileEntry) => Promise<string>) | null,
): Promise<string> {
  const objects = new GitObjects(top);
  try {
    const added: FileEntry[] = [];
    if (alter) for (const file of files) added.push({ ...file, id: await alter(objects, file) });
    const change = { added, removed: alter ? [] : files };
    const [{ seconds }, tree] = await Promise.all([readCommit(objects, commit), editTree(top, commit, change)]);
    return await writeCommit(objects, { tree, parents: [commit], seconds, message: "Alter the code on purpose" });
  } finally {
    await objects.close();
  }
}
