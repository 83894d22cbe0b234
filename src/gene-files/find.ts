// Finds the values of a file that could become genes.
import type { Scalar } from "../search";
import { descendants, parseKey, printKey } from "./keys";
import type { ValueNode } from "./nodes";
import { candidates, locate, parseFile } from "./parsed-file";
import { untypedReadings } from "./spelling";
import { isKnownUnit, parseQuantity } from "./values/units";

export interface FoundGene {
  readonly key: string;
  readonly value: Scalar | readonly Scalar[];
  /** Of a number that is written with one. */
  readonly unit?: string;
}

/** Every value that a key can name alone, in the file's order. Throws if the file cannot be parsed. */
export function findGenes(file: string, text: string): FoundGene[] {
  const parsed = parseFile(file, text);
  const found = [...descendants(parsed.root)]
    .sort(([, a], [, b]) => a.start - b.start)
    .flatMap(([parts, node]) => {
      const value = tunableValue(node);
      const isAlone = value !== undefined && candidates(parsed, parseKey(keyOf(parts))).length === 1;
      return isAlone ? [foundGene(parts, value)] : [];
    });
  // A list is offered whole, without its items.
  const lists = new Set(found.filter(({ value }) => Array.isArray(value)).map(({ key }) => key));
  return found.filter(({ key }) => !/[./]\d+$/.test(key) || !lists.has(key.replace(/[./]\d+$/, "")));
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
  locate(parsed, parseKey(keyOf(parts)));
  return foundGene(parts, value);
}

function keyOf(parts: readonly string[]): string {
  return parts.length === 1 && !parts[0]?.startsWith("/") ? parts.join() : printKey(parts);
}

/** A number with a unit or between quotes counts as a number. */
function foundGene(parts: readonly string[], value: FoundGene["value"]): FoundGene {
  const key = keyOf(parts);
  if (typeof value !== "string") return { key, value };
  const quantity = parseQuantity(value);
  if (quantity && isKnownUnit(quantity.unit)) return { key, value: quantity.number, unit: quantity.unit };
  return { key, value: untypedReadings(value)[0] ?? value };
}

function tunableValue(node: ValueNode): FoundGene["value"] | undefined {
  const scalarOf = (item: ValueNode): Scalar | undefined =>
    item.kind === "scalar" && !item.isSymbol ? item.readings[0] : undefined;
  if (node.kind !== "list") return scalarOf(node);
  const items = node.items.map(scalarOf);
  return items.length > 0 && items.every((item) => item !== undefined) ? items : undefined;
}
