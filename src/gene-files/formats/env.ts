import { type Format, lastLine, mapNode, type ScalarNode, type Span } from "../nodes";
import { hasControlCharacter } from "../spelling";
import { spellNew, trimmedSpan, untypedNode } from "./untyped";

/** A quoted value may span lines, so that a line inside it is not taken for a setting. */
const SETTING =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=(?:[ \t]*("[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^']*')(?=[ \t]*(?:#|$))|((?:.*\\\r?\n(?![ \t]*(?:export[ \t]+)?\w+=))*.*))/dgm;

export const envFormat: Format = {
  matches: (name) => /(?:^|\.)env$|^\.env\./.test(name),
  parse: (text) => mapNode({ start: 0, end: text.length }, envSettings(text)),
  add({ text, root, parts, value }) {
    const spelled = quoteForEnv(spellNew(root, value, "true"));
    return spelled === null ? null : lastLine(text, `${parts.join(".")}=${spelled}`);
  },
};

/** The names and unquoted values of a .env file, in order. Nothing is expanded. */
export function readEnv(text: string): [string, string][] {
  return envSettings(text.replace(/\r\n?/g, "\n")).map(([name, { untyped = "" }]) => [name, untyped]);
}

function envSettings(text: string): [string, ScalarNode][] {
  return Array.from(text.matchAll(SETTING), (match) => {
    const [, name = "", quoted, unquoted = ""] = match;
    const start = (match.indices?.[2] ?? match.indices?.[3])?.[0] ?? 0;
    const span = quoted ? { start, end: start + quoted.length } : trimmedSpan(unquoted, start, /\s#/);
    return [name, envValue(text, span)];
  });
}

/** A value as a shell reads it: bare, or between single or double quotes. */
export function envValue(text: string, span: Span): ScalarNode {
  const raw = text.slice(span.start, span.end);
  const [, mark = "", inner = raw] = /^(["'])([\s\S]*)\1$/.exec(raw) ?? [];
  const joined = mark === "'" ? inner : inner.replace(/\\\r?\n/g, "");
  const content =
    mark === '"' ? joined.replace(/\\([n"\\])/g, (_, letter) => (letter === "n" ? "\n" : letter)) : joined;
  // A reader that took spaces without quotes will take more of them.
  const takesWords = mark === "" && /\s/.test(raw);
  // Flags that join $BASE must leave it a variable, which single quotes would not.
  const keepsVariable = (value: string): boolean =>
    mark === "" && raw.includes("$") && value.startsWith(`${raw} `) && !/["`\\\n]/.test(value);
  const quote = (value: string): string | null => (keepsVariable(value) ? `"${value}"` : quoteForEnv(value, mark));
  return { ...untypedNode(content, span, quote), takesWords };
}

/** Readers of .env files disagree on escapes, so only what needs none is written. */
function quoteForEnv(text: string, preferred = ""): string | null {
  if (hasControlCharacter(text)) return null;
  const fits: Record<string, boolean> = {
    "": /^[\w./:,@+=%-]*$/.test(text),
    "'": !text.includes("'") && !text.endsWith("\\"),
    '"': !/["$`\\]/.test(text),
  };
  const quote = [preferred, "'", '"'].find((candidate) => fits[candidate]);
  return quote === undefined ? null : `${quote}${text}${quote}`;
}
