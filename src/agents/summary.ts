import { stripVTControlCharacters } from "node:util";
import { clip } from "../present";

const MAX_SUBJECT_CHARS = 72;
const MAX_SUMMARY_CHARS = 4000;

/** An agent's words, bounded and safe to print in a terminal. */
export function cleanSummary(text: string): string {
  const visible = stripVTControlCharacters(text).replace(/\r\n?/g, "\n");
  return clip(visible.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "").trim(), MAX_SUMMARY_CHARS);
}

/** The first line of a clean summary that says something, without Markdown's dressing; null when there is none. */
export function headlineOf(summary: string): string | null {
  const lines = summary.split("\n").filter((line) => !line.startsWith("```"));
  const subject = lines.map(undress).find((line) => /[\p{L}\p{N}]/u.test(line));
  return subject === undefined ? null : clip(subject, MAX_SUBJECT_CHARS);
}

function undress(line: string): string {
  return line
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^(#+|[-*>]) /, "")
    .replace(/^\*\*(.+?)\*\*/, "$1")
    .replace(/^(summary|subject)(: ?|$)/i, "")
    .replace(/^([`"])([^`"]*)\1$/, "$2");
}
