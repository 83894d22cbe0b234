import { stripVTControlCharacters } from "node:util";
import type { ConfigPlace } from "../contract";
import { clip } from "../present";
import type { Fault } from "./fault";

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

/** A provider's error may quote the key that it refused. */
export function cleanFault(fault: Fault, mask: (text: string) => string, place: ConfigPlace): Fault {
  const clean = (text: string): string => cleanSummary(mask(text));
  if (fault.kind === "failed") return { ...fault, detail: clean(fault.detail) };
  return fault.kind === "fatal"
    ? { ...fault, problem: clean(fault.problem), place }
    : { ...fault, message: clean(fault.message) };
}
