import { type GitCall, git, gitBytes, gitFields, tryGit } from "./run";

/** Of a diff that a job reads as text. */
const MAX_DIFF_BYTES = 64 * 1024 * 1024;

export interface ChangedFile {
  /** From the top of the checkout. Null on the side where the file does not exist. */
  readonly before: string | null;
  readonly after: string | null;
}

export interface TreeChange {
  readonly path: string;
  readonly oldMode: string;
  readonly newMode: string;
  readonly newObject: string;
}

/** Lists a rename as a deletion and an addition, so that both paths are checked against what an agent may edit. */
export async function changesBetween(from: string, to: string, call: GitCall): Promise<TreeChange[]> {
  const fields = await gitFields(["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to], call);
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [oldMode = "", newMode = "", , newObject = ""] = field.slice(1).split(" ");
    return [{ path: fields[index + 1] ?? "", oldMode, newMode, newObject }];
  });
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

/** For a person to read. Throws `TooMuchOutput` beyond `maxBytes`. */
export async function patchOfFile(from: string, to: string, file: ChangedFile, call: GitCall): Promise<string> {
  const paths = [file.before ?? [], file.after ?? []].flat().map((path) => `:(top,literal)${path}`);
  return (await gitBytes(["diff-tree", "-r", "--patch", "--find-renames", from, to, "--", ...paths], call)).toString();
}

/** For an agent to read: little context, and paths from the folder `prefix` in which it works. */
export function briefPatch(from: string, to: string, prefix: string, call: GitCall): Promise<string> {
  const args = ["diff-tree", "-p", "--unified=2", "--find-renames", `--relative=${prefix}`, from, to];
  return git(args, { ...call, maxBytes: MAX_DIFF_BYTES });
}

export function diffStat(top: string, from: string, to: string): Promise<string> {
  return git(["diff-tree", "-r", "--stat", "--find-renames", from, to], { cwd: top });
}

/** Binary files count for nothing. Null when the repository lacks one of the commits. */
export async function countChangedLines(
  top: string,
  from: string,
  to: string,
): Promise<{ added: number; removed: number } | null> {
  const { exitCode, stdout } = await tryGit(["diff-tree", "-r", "--numstat", "--find-renames", from, to], { cwd: top });
  if (exitCode !== 0) return null;
  const lines = { added: 0, removed: 0 };
  for (const [, added, removed] of stdout.toString().matchAll(/^(\d+)\t(\d+)\t/gm)) {
    lines.added += Number(added);
    lines.removed += Number(removed);
  }
  return lines;
}

/** Empty where the commit holds no such file. */
export async function readFileAt(top: string, commit: string, path: string): Promise<Buffer> {
  return (await tryGit(["cat-file", "blob", `${commit}:${path}`], { cwd: top })).stdout;
}

/** Whether a file of the commit holds the text's longest line. */
export async function treeHoldsText(top: string, commit: string, text: string): Promise<boolean> {
  const [input] = text.split("\n").sort((a, b) => b.length - a.length);
  // On standard input, since other users can see a process's arguments.
  return (await tryGit(["grep", "--quiet", "--fixed-strings", "-f", "-", commit], { cwd: top, input })).exitCode === 0;
}

/** Only the changed lines, whatever the user's diff settings are. */
export function bareDiff(top: string, from: string, to: string): Promise<string> {
  const options = ["-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--diff-algorithm=myers"];
  return git(["diff-tree", ...options, from, to], { cwd: top, maxBytes: MAX_DIFF_BYTES });
}
