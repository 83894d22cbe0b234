import { atConfigKey, UserError } from "../contract";
import { decodeText, encodeText } from "../host";
import { at, type GeneSlot, type GeneValue, type Scalar } from "../search";
import { type Edit, editsFor } from "./edits";
import { descendants, parseKey, printKey } from "./keys";
import type { ValueNode } from "./nodes";
import { locate, type ParsedFile, parseFile } from "./parsed-file";
import { readGene } from "./read";

/** The present value of each slot, which may lie outside its gene's range. `file`'s name decides the format. */
export function readGenes(file: string, bytes: Uint8Array, slots: readonly GeneSlot[]): GeneValue[] {
  const parsed = atConfigKey(["genes", file], () => parseFile(file, decodeText(bytes).text));
  return slots.map(({ key, gene }) => atConfigKey(["genes", file, key], () => readGene(parsed, parseKey(key), gene)));
}

/** The file with one new value for each slot, and every other byte as it was. */
export function writeGenes(
  file: string,
  bytes: Uint8Array,
  slots: readonly GeneSlot[],
  values: readonly GeneValue[],
): Uint8Array {
  const { text, encoding } = decodeText(bytes);
  const editsOf = (parsed: ParsedFile): Edit[][] =>
    slots.map(({ key, gene }, index) =>
      atConfigKey(["genes", file, key], () => editsFor(parsed, parseKey(key), gene, at(values, index))),
    );
  const edits = editsOf(parseFile(file, text)).flat();
  if (edits.length === 0) return bytes;
  const written = encodeText({ text: applyEdits(file, text, edits), encoding }, file);
  // A candidate must hold what its genome says, whatever the file's encoding, tags or escapes did to a value.
  const unwritten = editsOf(parseFile(file, decodeText(written).text)).findIndex((left) => left.length > 0);
  if (unwritten === -1) return written;
  throw new UserError(
    `${file} does not give back ${JSON.stringify(values[unwritten])} when that is written to "${at(slots, unwritten).key}".`,
    "Check that no other gene names the same value and that the file is UTF-8, or move the value to a JSON file.",
    "bad-gene",
    { key: ["genes", file, at(slots, unwritten).key] },
  );
}

function applyEdits(file: string, text: string, edits: readonly Edit[]): string {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  let [result, offset] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < offset)
      throw new UserError(`Two genes name the same value in ${file}.`, 'Keep one of them under "genes".', "bad-gene", {
        key: ["genes", file],
      });
    result += text.slice(offset, edit.start) + edit.text.replaceAll("\n", lineEnd);
    offset = edit.end;
  }
  return result + text.slice(offset);
}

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
