// A shrunk commit's message. It holds no measured value, so the same parts always give the same commit.

import { subjectOf } from "../../git";
import { countOf, joinTitles } from "../../present";
import type { Part } from "./parts";

const TRAILER = "Loreley-Shrunk-From";
const MAX_SUBJECT_CHARS = 72;
const MAX_PARTS_LISTED = 50;

/** `titles` are those of the edits that are left. The original's subject may name one that is gone. */
export function shrunkMessage(
  original: { commit: string; message: string },
  kept: readonly Part[],
  titles: readonly string[],
): string {
  const more = kept.length - MAX_PARTS_LISTED;
  const list = [
    ...kept.slice(0, MAX_PARTS_LISTED).map(({ path, description }) => `- ${path}, ${description}`.replace(/\s+/g, " ")),
    ...(more > 0 ? [`- and ${more} more`] : []),
  ];
  const trailer = `${TRAILER}: ${shrunkFrom(original.message) ?? original.commit}`;
  return [geneSubject(kept) ?? (joinTitles(titles) || subjectOf(original.message)), list.join("\n"), trailer].join(
    "\n\n",
  );
}

/** The commit of which this message's commit is the shrunk form, if it is one. */
export function shrunkFrom(message: string): string | null {
  return new RegExp(`\\n${TRAILER}: ([0-9a-f]{40,64})\\s*$`).exec(message)?.[1] ?? null;
}

/** A gene job's own subject names only its last step, which may be gone. */
function geneSubject(kept: readonly Part[]): string | null {
  if (!kept.every((part) => "slot" in part)) return null;
  const keys = [...new Set(kept.map(({ slot }) => slot.key))];
  const subject = `Tune ${keys.join(", ")}`.replace(/\s+/g, " ");
  return subject.length <= MAX_SUBJECT_CHARS ? subject : `Tune ${countOf(keys.length, "value")}`;
}
