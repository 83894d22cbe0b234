// Text from an agent, an evaluator or a repository must start no markup, link, mention or table cell.
import { clip } from "../../present";

const ZERO_WIDTH_SPACE = "\u200b";
const MAX_TEXT_CHARS = 1500;

/** On one line. */
export function text(raw: string): string {
  const short = clip(oneLine(raw), MAX_TEXT_CHARS);
  return (
    short
      .replace(/[\\`*[\]<>|~&$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
      .replace(/^(\d*)([-+=.)])(?!\d)/, "$1\\$2")
      // Code hosts link addresses, users and issue numbers even when their punctuation is escaped.
      .replace(/:(?=\/\/)|www(?=\.)|@|#(?=\d)/gi, `$&${ZERO_WIDTH_SPACE}`)
  );
}

/** Not for a table's cell, where a bar would end it. */
export function code(raw: string): string {
  const line = oneLine(raw);
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export function codeBlock(language: string, raw: string): string {
  const fence = fenceFor(raw, 3);
  return `${fence}${language}\n${raw.trimEnd()}\n${fence}`;
}

/** The cells are Markdown already. */
export function table(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  return [titles, titles.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function oneLine(raw: string): string {
  return raw.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

function fenceFor(raw: string, minLength: number): string {
  return "`".repeat((raw.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), minLength));
}
