// The change that a page in a browser puts forward, with its verdict and its diff.
import type { PatchFile, Proposal, Status } from "../../contract";
import { type ChangedFile, changedFiles, git, patchOfFile, TooMuchOutput } from "../../git";
import { countOf } from "../../present";
import { storedTwinOf } from "../report/report";
import { editsTitle, factOf } from "../report/wording";
import type { ExperimentWatch } from "../watch";

/** Nobody reads more than this, and a browser draws it at once. */
const MAX_LINES = 5000;
const MAX_READ_FILES = 100;
const MAX_FILE_BYTES = 512 * 1024;

/** What `finish` hands over: the best's shrunk form once that is verified, or else the best. */
export function proposedCommit({ best, root, shrunk }: Status): string | null {
  if (!best || best.commit === root) return null;
  const small = shrunk.find(({ original, verdict, refutation }) => original === best.commit && verdict && !refutation);
  return (small ?? best).commit;
}

/** Null for the root. */
export async function proposalOf(watch: ExperimentWatch, named: string): Promise<Proposal | null> {
  const standings = watch.standings();
  const commit = await storedTwinOf(watch, named);
  if (!standings || commit === standings.root.commit) return null;
  const { top } = watch.experiment.workspace;
  const fact = factOf(watch, commit);
  const shrunk = watch.status().shrunk.find((one) => one.commit === commit);
  return {
    commit,
    title:
      editsTitle(standings, fact) ??
      fact?.subject ??
      (await git(["rev-list", "--no-commit-header", "--format=%s", "-1", commit], { cwd: top })),
    ordinal: shrunk ? shrunk.originalOrdinal : (fact?.job ?? null),
    isShrunk: shrunk !== undefined,
    verification: watch.verification(commit),
    refutation: watch.refutation(commit),
    files: await readFiles(top, standings.root.commit, commit),
    isMasked: false,
  };
}

async function readFiles(top: string, root: string, commit: string): Promise<PatchFile[]> {
  const files: PatchFile[] = [];
  let room = MAX_LINES;
  for (const file of await changedFiles(top, root, commit)) {
    const patch =
      files.length >= MAX_READ_FILES
        ? null
        : await patchOfFile(root, commit, file, { cwd: top, maxBytes: MAX_FILE_BYTES }).catch((error: unknown) => {
            if (error instanceof TooMuchOutput) return null;
            throw error;
          });
    const read = toPatchFile(file, patch, room);
    room -= read.lines.length;
    files.push(read);
  }
  return files;
}

function toPatchFile(file: ChangedFile, patch: string | null, room: number): PatchFile {
  if (patch === null) return { ...file, added: 0, removed: 0, lines: [], note: "Left out: the change is too large." };
  // A file that became a link has two headers.
  const all = patch
    .split(/^diff --git /m)
    .flatMap((part) => /(?<=\n)@@ .*(?=\n$)/s.exec(part)?.[0].split("\n") ?? [])
    .map((line) => [line.slice(0, 1), line.startsWith("@") ? line : line.slice(1)] as const);
  const count = (wanted: string): number => all.filter(([sign]) => sign === wanted).length;
  const modes = /^old mode (\d+)\nnew mode (\d+)/m.exec(patch);
  const notes = [
    modes && `Its mode changed from ${modes[1]} to ${modes[2]}.`,
    all.length === 0 && /^Binary files /m.test(patch) && "A binary file.",
    all.length > room && `Left out: ${countOf(all.length - room, "more line")}.`,
  ];
  const note = notes.filter(Boolean).join(" ") || null;
  return { ...file, added: count("+"), removed: count("-"), lines: all.slice(0, room), note };
}
