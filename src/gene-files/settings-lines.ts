import type { Scalar } from "../search";
import { addEntry, type Format, mapNode, type ScalarNode } from "./nodes";
import { hasControlCharacter, spellNumber, spellTruth, untypedReadings } from "./spelling";

/** A quoted value may span lines, so that a line inside it is not taken for a setting. */
const ENV_SETTING =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=(?:[ \t]*("[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^']*')(?=[ \t]*(?:#|$))|(.*))/dgm;

const INI_LINE = /^[ \t]*(?:\[([^\]\n]*)\]|([^\s#;![=:][^\n=:]*)[=:](.*))/dgm;

export const envFormat: Format = {
  parse: (text) => mapNode({ start: 0, end: text.length }, envSettings(text)),
};

/** The names and unquoted values of a .env file, in order. Nothing is expanded. */
export function readEnv(text: string): [string, string][] {
  return envSettings(text.replace(/\r\n?/g, "\n")).map(([name, { untyped = "" }]) => [name, untyped]);
}

function envSettings(text: string): [string, ScalarNode][] {
  return Array.from(text.matchAll(ENV_SETTING), (match) => {
    const [, name = "", quoted, bare = ""] = match;
    const start = (match.indices?.[2] ?? match.indices?.[3])?.[0] ?? 0;
    return [name, quoted ? quotedNode(quoted, start) : bareNode(bare, start, /\s#/, quoteForEnv)];
  });
}

/** INI and Java properties. A section's name is the first part of its keys. */
export const iniFormat: Format = {
  parse(text) {
    const root = mapNode({ start: 0, end: text.length });
    let section = "";
    for (const match of text.matchAll(INI_LINE)) {
      const [, header, name = "", value = ""] = match;
      if (header !== undefined) section = `${header.trim()}.`;
      else addEntry(root, section + name.trim(), bareNode(value, match.indices?.[3]?.[0] ?? 0, /\s[#;]/, bareOnly));
    }
    return root;
  },
};

function bareNode(rest: string, offset: number, comment: RegExp, quote: (text: string) => string | null): ScalarNode {
  const beforeComment = rest.split(comment, 1)[0] ?? "";
  const content = beforeComment.trim();
  const start = offset + beforeComment.indexOf(content);
  return untypedNode(content, start, start + content.length, quote);
}

function quotedNode(quoted: string, start: number): ScalarNode {
  const inner = quoted.slice(1, -1);
  const isDouble = quoted.startsWith('"');
  const content = isDouble ? inner.replace(/\\([n"\\])/g, (_, letter) => (letter === "n" ? "\n" : letter)) : inner;
  return untypedNode(content, start, start + quoted.length, (text) => quoteForEnv(text, isDouble ? '"' : "'"));
}

function untypedNode(content: string, start: number, end: number, quote: (text: string) => string | null): ScalarNode {
  const plain = (value: Scalar, isFloat: boolean): string => {
    if (typeof value === "number") return spellNumber(value, isFloat, content);
    return typeof value === "boolean" ? spellTruth(value, content) : value;
  };
  const spell = (value: Scalar, isFloat: boolean): string | null => quote(plain(value, isFloat));
  return { kind: "scalar", start, end, readings: untypedReadings(content), untyped: content, spell };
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

function bareOnly(text: string): string | null {
  return hasControlCharacter(text) || /[#;\\]/.test(text) || text !== text.trim() ? null : text;
}
