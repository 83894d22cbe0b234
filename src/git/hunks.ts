// Takes the change between two trees apart, and builds the tree that holds any choice of its parts.
import { UserError } from "../contract";
import { at } from "../search";
import { editTree, type FileEntry } from "./objects/edit-tree";
import type { GitObjects } from "./objects/objects";
import { fromRaw } from "./objects/trees";
import { gitBytes } from "./run";

const MAX_FILES = 1000;
/** Git takes a file for binary when there is a zero byte among this many at its start. */
const SNIFFED_BYTES = 8000;
/** A larger file is data, whose words say nothing of the code. */
const MAX_READ_BYTES = 4 * 2 ** 20;

interface FileChange {
  readonly before: FileEntry | null;
  readonly after: FileEntry | null;
}

/** Lines count from 0, and the end is excluded. */
type LineRange = readonly [start: number, end: number];

type Edit =
  | { readonly kind: "whole" | "path" | "mode" | "content" }
  | { readonly kind: "lines"; readonly removed: LineRange; readonly added: LineRange };

/** A run of changed lines, or a change that has no lines: a new, deleted or binary file, a rename, a mode. */
export interface Hunk {
  readonly path: string;
  readonly description: string;
  readonly file: FileChange;
  readonly edit: Edit;
}

/** What a hunk takes out and puts in, and its lines in the old file. The hunks of a file share one `file`. */
export interface HunkText {
  readonly file: { readonly before: string; readonly after: string };
  readonly before: string;
  readonly after: string;
  readonly start: number;
  readonly end: number;
}

export async function splitIntoHunks(objects: GitObjects, from: string, to: string): Promise<Hunk[]> {
  const files = await listFileChanges(objects.cwd, from, to);
  if (files.length > MAX_FILES) {
    throw new UserError(
      `The change touches ${files.length} files, and at most ${MAX_FILES} can be taken apart.`,
      "Check that the commit descends from the experiment's root.",
      "bad-call",
    );
  }
  const hunks: Hunk[] = [];
  for (const file of files) {
    const path = fromRaw((file.after ?? file.before)?.rawPath ?? "");
    for (const [edit, description] of await editsOf(objects, file)) hunks.push({ path, description, file, edit });
  }
  return hunks;
}

/** `hunks` come from `splitIntoHunks` with the same `from`, in their order. */
export async function applyHunks(objects: GitObjects, from: string, hunks: readonly Hunk[]): Promise<string> {
  if (hunks.length === 0) return from;
  const files = [...new Set(hunks.map(({ file }) => file))];
  const added: FileEntry[] = [];
  for (const file of files) {
    const edits = hunks.filter((hunk) => hunk.file === file).map(({ edit }) => edit);
    const entry = await applyEdits(objects, file, edits);
    if (entry) added.push(entry);
  }
  return editTree(objects.cwd, from, { removed: files.flatMap(({ before }) => before ?? []), added });
}

/** Gives a function that reads a hunk, or null for one that changes no lines. Data reads as empty. */
export function hunkReader(objects: GitObjects): (hunk: Hunk) => Promise<HunkText | null> {
  const read = async (entry: FileEntry | null): Promise<string[]> => {
    const bytes = entry?.mode.startsWith("100") ? await objects.read(entry.id) : null;
    return bytes && bytes.length <= MAX_READ_BYTES && !isBinary(bytes) ? linesOf(bytes) : [];
  };
  const known = new Map<FileChange, { before: string[]; after: string[]; text: HunkText["file"] }>();
  return async ({ file, edit }) => {
    if (edit.kind !== "lines" && edit.kind !== "whole") return null;
    let lines = known.get(file);
    if (!lines) {
      const [before, after] = [await read(file.before), await read(file.after)];
      lines = { before, after, text: { before: before.join(""), after: after.join("") } };
      known.set(file, lines);
    }
    if (edit.kind !== "lines") return { file: lines.text, ...lines.text, start: 0, end: lines.before.length };
    const [start, end] = edit.removed;
    const [before, after] = [lines.before.slice(start, end), lines.after.slice(...edit.added)];
    return { file: lines.text, before: before.join(""), after: after.join(""), start, end };
  };
}

function linesOf(bytes: Buffer): string[] {
  return bytes.toString("latin1").split(/(?<=\n)/);
}

function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, SNIFFED_BYTES).includes(0);
}

async function listFileChanges(cwd: string, from: string, to: string): Promise<FileChange[]> {
  const args = [
    "diff-tree",
    "-r",
    "-z",
    "--raw",
    "--no-abbrev",
    "--find-renames",
    "--ignore-submodules=none",
    from,
    to,
  ];
  const fields = (await gitBytes(args, { cwd })).toString("latin1").split("\0").slice(0, -1);
  const files: FileChange[] = [];
  for (let index = 0; index < fields.length; ) {
    const [oldMode = "", newMode = "", oldId = "", newId = "", status = ""] = at(fields, index++).slice(1).split(" ");
    const oldPath = at(fields, index++);
    const newPath = status.startsWith("R") ? at(fields, index++) : oldPath;
    files.push({
      before: status === "A" ? null : { rawPath: oldPath, mode: oldMode, id: oldId },
      after: status === "D" ? null : { rawPath: newPath, mode: newMode, id: newId },
    });
  }
  return files;
}

async function editsOf(objects: GitObjects, { before, after }: FileChange): Promise<[Edit, string][]> {
  if (!before || !after) return [[{ kind: "whole" }, after ? "new file" : "deleted"]];
  if (![before, after].every(({ mode }) => mode.startsWith("100"))) return [[{ kind: "whole" }, "link or submodule"]];
  const edits: [Edit, string][] = [];
  if (before.rawPath !== after.rawPath) edits.push([{ kind: "path" }, `renamed from ${fromRaw(before.rawPath)}`]);
  if (before.mode !== after.mode) edits.push([{ kind: "mode" }, `mode ${after.mode.slice(3)}`]);
  if (before.id === after.id) return edits;
  const contents = await Promise.all([objects.read(before.id), objects.read(after.id)]);
  if (contents.some(isBinary)) return [...edits, [{ kind: "content" }, "binary content"]];
  return [...edits, ...(await lineEdits(objects.cwd, before.id, after.id))];
}

async function lineEdits(cwd: string, oldId: string, newId: string): Promise<[Edit, string][]> {
  // Only `git diff` compares two blobs, so whatever the user may have set for it is overruled.
  const shape = ["-U0", "--inter-hunk-context=0", "--diff-algorithm=myers", "--indent-heuristic", "--text"];
  const plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"];
  const patch = await gitBytes(["diff", ...shape, ...plain, oldId, newId], { cwd, env: { GIT_DIFF_OPTS: "" } });
  return [...patch.toString("latin1").matchAll(/\n@@ -(\S+) \+(\S+) @@/g)].map(([, before = "", after = ""]) => {
    const removed = toRange(before);
    return [{ kind: "lines", removed, added: toRange(after) }, describeRange(removed)];
  });
}

/** A patch counts from 1, and gives an empty range by the line before it. */
function toRange(text: string): LineRange {
  const [line = 0, count = 1] = text.split(",").map(Number);
  return count === 0 ? [line, line] : [line - 1, line - 1 + count];
}

function describeRange([start, end]: LineRange): string {
  if (start === end) return start === 0 ? "added at the top" : `added after line ${start}`;
  return end - start === 1 ? `line ${end}` : `lines ${start + 1}-${end}`;
}

async function applyEdits(objects: GitObjects, file: FileChange, edits: readonly Edit[]): Promise<FileEntry | null> {
  const { before, after } = file;
  const has = (kind: Edit["kind"]): boolean => edits.some((edit) => edit.kind === kind);
  if (!before || !after || has("whole")) return after;
  const place = { rawPath: (has("path") ? after : before).rawPath, mode: (has("mode") ? after : before).mode };
  if (!has("lines")) return { ...place, id: (has("content") ? after : before).id };

  const [oldLines, newLines] = [linesOf(await objects.read(before.id)), linesOf(await objects.read(after.id))];
  let [text, next] = ["", 0];
  for (const edit of edits) {
    if (edit.kind !== "lines") continue;
    text += oldLines.slice(next, edit.removed[0]).join("") + newLines.slice(...edit.added).join("");
    next = edit.removed[1];
  }
  return { ...place, id: await objects.write("blob", Buffer.from(text + oldLines.slice(next).join(""), "latin1")) };
}
