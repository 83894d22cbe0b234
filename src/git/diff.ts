import { git, gitBytes, gitFields, tryGit } from "./run";

export interface ChangedFile {
  /** From the top of the checkout. Null on the side where the file does not exist. */
  readonly before: string | null;
  readonly after: string | null;
}

/** A rename is one entry. */
export async function changedFiles(top: string, from: string, to: string): Promise<ChangedFile[]> {
  const fields = await gitFields(["diff-tree", "-r", "-z", "--name-status", "--find-renames", from, to], { cwd: top });
  const files: ChangedFile[] = [];
  for (let index = 0; index < fields.length; ) {
    const status = fields[index++] ?? "";
    const path = fields[index++] ?? "";
    const after = status.startsWith("R") ? (fields[index++] ?? "") : path;
    files.push({ before: status === "A" ? null : path, after: status === "D" ? null : after });
  }
  return files;
}

/** A patch that `git apply` takes, whatever the user's diff settings are. */
export function patchBetween(top: string, from: string, to: string): Promise<Buffer> {
  return gitBytes(["diff-tree", "-r", "--patch", "--binary", "--find-renames", from, to], { cwd: top });
}

export function diffStat(top: string, from: string, to: string): Promise<string> {
  return git(["diff-tree", "-r", "--stat", "--find-renames", from, to], { cwd: top });
}

/** Empty where the commit holds no such file. */
export async function readFileAt(top: string, commit: string, path: string): Promise<Buffer> {
  return (await tryGit(["cat-file", "blob", `${commit}:${path}`], { cwd: top })).stdout;
}
