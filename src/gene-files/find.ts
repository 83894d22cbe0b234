// Finds the values of a file that could become genes.
import type { Scalar } from "../search";
import { descendants, parseKey, printKey } from "./keys";
import type { ValueNode } from "./nodes";
import { locate, parseFile } from "./parsed-file";

export interface FoundGene {
  readonly key: string;
  readonly value: Scalar | readonly Scalar[];
}

/**
 * The value under the cursor or, failing that, the next or last on its line. Throws if the file cannot be parsed or
 * sets that key twice.
 */
export function findGeneAt(file: string, text: string, offset: number): FoundGene | null {
  const parsed = parseFile(file, text);
  const lineStart = parsed.text.slice(0, offset).lastIndexOf("\n") + 1;
  const lineEnd = `${parsed.text}\n`.indexOf("\n", offset);
  const onLine = [...descendants(parsed.root)]
    .filter(([, node]) => node.end > lineStart && node.start <= lineEnd && tunableValue(node) !== undefined)
    .sort(([, a], [, b]) => a.start - b.start);
  const nearest =
    onLine.findLast(([, { start, end }]) => start <= offset && offset <= end) ??
    onLine.find(([, { start }]) => start > offset) ??
    onLine.at(-1);
  const value = nearest && tunableValue(nearest[1]);
  if (!nearest || value === undefined) return null;
  const [parts] = nearest;
  const key = parts.length === 1 && !parts[0]?.startsWith("/") ? parts.join() : printKey(parts);
  locate(parsed, parseKey(key));
  return { key, value };
}

function tunableValue(node: ValueNode): FoundGene["value"] | undefined {
  const scalarOf = (item: ValueNode): Scalar | undefined =>
    item.kind === "scalar" && !item.isSymbol ? item.readings[0] : undefined;
  if (node.kind !== "list") return scalarOf(node);
  const items = node.items.map(scalarOf);
  return items.length > 0 && items.every((item) => item !== undefined) ? items : undefined;
}
