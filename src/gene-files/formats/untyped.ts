// What the formats share in which every value is just text.
import type { Scalar } from "../../search";
import type { ScalarNode, Span, ValueNode } from "../nodes";
import { hasControlCharacter, spellPlain, spellTruth, untypedReadings } from "../spelling";

/** Makes a text fit to stand in the file. Null if it cannot. */
export type Quote = (text: string) => string | null;

/** `content` is what the span means, without its quotes and escapes. */
export function untypedNode(content: string, { start, end }: Span, quote: Quote): ScalarNode {
  const spell = (value: Scalar, isFloat: boolean): string | null => quote(spellPlain(value, isFloat, content));
  return { kind: "scalar", start, end, readings: untypedReadings(content), untyped: content, spell };
}

/** The part of `raw`, which starts at `offset`, that lies before a comment and between white space. */
export function trimmedSpan(raw: string, offset: number, comment?: RegExp): Span {
  const code = comment ? (raw.split(comment, 1)[0] ?? "") : raw;
  const start = offset + code.indexOf(code.trim());
  return { start, end: start + code.trim().length };
}

/** Writes a text as it is, unless it holds one of the `forbidden` characters. */
export function bare(forbidden: RegExp): Quote {
  return (text) => (hasControlCharacter(text) || forbidden.test(text) || text !== text.trim() ? null : text);
}

/** A value that may stand between quotes, which then stay. Other values are written by `quote`. */
export function maybeQuotedNode(text: string, span: Span, quote: Quote): ScalarNode {
  const raw = text.slice(span.start, span.end);
  const [, mark, inner = ""] = /^(["'])((?:(?!\1).)*)\1$/.exec(raw) ?? [];
  if (!mark) return { ...untypedNode(joinLines(raw), span, quote), takesWords: true };
  const fits = (value: string): boolean =>
    !hasControlCharacter(value) && !value.includes(mark) && !value.includes("\\");
  return untypedNode(inner, span, (value) => (fits(value) ? mark + value + mark : null));
}

/** A backslash at the end of a line joins it to the next. */
function joinLines(raw: string): string {
  return raw
    .split(/\\\r?\n/)
    .map((line) => line.trim())
    .join(" ")
    .trim();
}

/** The text for a new key. A truth value takes the words that the file already uses, or else those of `truth`. */
export function spellNew(root: ValueNode, value: Scalar, truth: string): string {
  if (typeof value !== "boolean") return String(value);
  const present = root.kind === "map" ? [...root.entries.values()].flat() : [];
  const words = present.map((node) => (node.kind === "scalar" && node.untyped) || "");
  return spellTruth(value, words.find((word) => /^(?:true|false|yes|no|on|off)$/i.test(word)) ?? truth);
}
