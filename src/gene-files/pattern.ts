// Genes that are found by a regular expression, in a file of any format.
import { UserError } from "../contract";
import { bare, untypedNode } from "./formats/untyped";
import { type Format, mapNode } from "./nodes";
import { lineAt, type ParsedFile, type Place } from "./parsed-file";

const MAX_LINES_NAMED = 10;

/** Sees no structure, so that a pattern also works in a file that its own format would refuse. */
export const plainTextFormat: Format = { matches: () => true, parse: () => mapNode({ start: 0, end: 0 }) };

export function locatePattern(file: ParsedFile, key: string, pattern: string): Place {
  const { name, text } = file;
  // A pattern's \n must also match the line ends of Windows, so it runs on a copy without the carriage returns.
  const unix = text.replaceAll("\r", "");
  const spans: [number, number][] = [];
  for (const match of unix.matchAll(new RegExp(pattern, "dgm"))) {
    if (match.indices?.[1] && spans.push(match.indices[1]) === MAX_LINES_NAMED) break;
  }
  const [span] = spans;
  if (!span || spans.length > 1) {
    const lines = spans.map(([start]) => lineAt(unix, start)).join(", ");
    throw new UserError(
      `The pattern of "${key}" matches ${span ? `more than once in ${name}, on lines ${lines}` : `nothing in ${name}`}.`,
      span
        ? "Add some of the text around the value, so that it matches once. Comments count too."
        : "Correct the pattern. In JSON, each backslash is written twice.",
      "bad-gene",
    );
  }
  const original = (offset: number): number => {
    let shifted = offset;
    for (const { index } of text.matchAll(/\r/g)) if (index < shifted) shifted++;
    return shifted;
  };
  const node = untypedNode(unix.slice(...span), { start: original(span[0]), end: original(span[1]) }, bare(/(?!)/));
  return { file, key, node: { ...node, takesWords: true } };
}
