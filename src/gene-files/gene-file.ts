import { isDeepStrictEqual } from "node:util";
import { atConfigKey, UserError } from "../contract";
import { decodeText, encodeText } from "../host";
import {
  at,
  entryOf,
  type Gene,
  type GeneSlot,
  type GeneValue,
  type Graph,
  type MapGene,
  type Scalar,
} from "../search";
import { addKey } from "./absent-keys";
import { type KeyPath, parseKey } from "./keys";
import type { Edit } from "./nodes";
import { candidates, locate, type ParsedFile, type Place, parseFile } from "./parsed-file";
import { locatePattern, plainTextFormat } from "./pattern";
import { flagEdits, flagsIn, readFlags } from "./values/flags";
import { graphEdits, readGraph } from "./values/graphs";
import { listEdits, readList } from "./values/lists";
import { readScalar, scalarEdits } from "./values/scalars";

/** One value in a file: a gene, or one key of a map gene. */
interface Target {
  readonly key: string;
  readonly path: KeyPath;
  readonly configKey: readonly string[];
  readonly gene: Exclude<Gene, MapGene>;
}

type Assignment = readonly [Target, GeneValue];

/** The present value of each slot, which may lie outside its gene's range. `file`'s name decides the format. */
export function readGenes(file: string, bytes: Uint8Array, slots: readonly GeneSlot[]): GeneValue[] {
  const read = readerOf(file, decodeText(bytes).text);
  return slots.map((slot) => {
    const values = targetsOf(slot).map(read);
    const { gene } = slot;
    return gene.type === "map"
      ? Object.fromEntries(gene.keys.map((key, index) => [key, at(values, index) as Scalar]))
      : at(values, 0);
  });
}

/** The file with one new value for each slot, and every other byte as it was. */
export function writeGenes(
  file: string,
  bytes: Uint8Array,
  slots: readonly GeneSlot[],
  values: readonly GeneValue[],
): Uint8Array {
  const { text, encoding } = decodeText(bytes);
  const assignments = slots.flatMap((slot, index) => {
    const [{ gene }, value] = [slot, at(values, index)];
    return targetsOf(slot).map(
      (target, part): Assignment => [
        target,
        gene.type === "map" ? (entryOf(value, at(gene.keys, part)) as Scalar) : value,
      ],
    );
  });
  const unwrittenIn = (present: string): Assignment[] => {
    const read = readerOf(file, present);
    return assignments.filter(([target, value]) => !isSame(read(target), value));
  };
  const changes = unwrittenIn(text);
  if (changes.length === 0) return bytes;
  // A pattern may lie inside another gene's value, as a number does in a set of flags, so the two kinds go in turn.
  const byPattern = changes.filter(([target]) => patternOf(target));
  const byKey = changes.filter(([target]) => !patternOf(target));
  const written = encodeText({ text: write(file, write(file, text, byPattern), byKey), encoding }, file);
  // A candidate must hold what its genome says, whatever the file's encoding, tags or escapes did to a value.
  const [unwritten] = unwrittenIn(decodeText(written).text);
  if (!unwritten) return written;
  throw new UserError(
    `${file} does not give back ${JSON.stringify(unwritten[1])} when that is written to "${unwritten[0].key}".`,
    "Check that no other gene names the same value and that the file is UTF-8, or move the value to a JSON file.",
    "bad-gene",
    { key: unwritten[0].configKey },
  );
}

function targetsOf({ file, key, gene }: GeneSlot): Target[] {
  const [path, configKey] = [parseKey(key), ["genes", file, key]];
  if (gene.type !== "map") return [{ key, path, configKey, gene }];
  return gene.keys.map((name) => ({
    key: `${key}.${name}`,
    path: { ...path, parts: [...path.parts, name] },
    configKey,
    gene: gene.of,
  }));
}

function patternOf({ gene }: Target): string | undefined {
  return gene.type === "graph" ? undefined : gene.pattern;
}

/** The default of a gene whose key the file does not set. */
function defaultIn(file: ParsedFile, target: Target): Scalar | undefined {
  const { gene, path } = target;
  const given = gene.type === "graph" || gene.pattern ? undefined : gene.default;
  return given !== undefined && candidates(file, path).length === 0 ? given : undefined;
}

/** Parses the text when it is first needed, and not at all for genes with a pattern. */
function parserOf(name: string, text: string): (target: Target) => ParsedFile {
  let parsed: ParsedFile | undefined;
  return (target) => {
    if (patternOf(target)) return parseFile(name, text, plainTextFormat);
    parsed ??= atConfigKey(["genes", name], () => parseFile(name, text));
    return parsed;
  };
}

function placeOf(file: ParsedFile, target: Target): Place {
  const pattern = patternOf(target);
  return pattern ? locatePattern(file, target.key, pattern) : locate(file, target.path);
}

function readerOf(name: string, text: string): (target: Target) => GeneValue {
  const fileFor = parserOf(name, text);
  return (target) => atConfigKey(target.configKey, () => readValue(fileFor(target), target));
}

function readValue(file: ParsedFile, target: Target): GeneValue {
  const { gene } = target;
  const absent = defaultIn(file, target);
  if (absent !== undefined) return gene.type === "flags" ? flagsIn(String(absent), gene) : absent;
  const place = placeOf(file, target);
  if (gene.type === "flags") return readFlags(place, gene);
  if (gene.type === "graph") return readGraph(place);
  return gene.type === "list" ? readList(place, gene) : readScalar(place, gene);
}

/** -0 is written as 0. */
function isSame(a: GeneValue, b: GeneValue): boolean {
  return a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b)) || isDeepStrictEqual(a, b);
}

function write(name: string, original: string, changes: readonly Assignment[]): string {
  let [text, fileFor] = [original, parserOf(name, original)];
  for (const [target] of changes) {
    const { gene, path } = target;
    const absent = defaultIn(fileFor(target), target);
    if (absent === undefined || gene.type === "graph" || gene.type === "list") continue;
    text = applyEdits(name, text, [atConfigKey(target.configKey, () => addKey(fileFor(target), path, gene, absent))]);
    fileFor = parserOf(name, text);
  }
  const edits = changes.flatMap(([target, value]) =>
    atConfigKey(target.configKey, () => editsFor(placeOf(fileFor(target), target), target.gene, value)),
  );
  return applyEdits(name, text, edits);
}

/** The smallest edits that give a gene its value, which must be of the gene's type. */
function editsFor(place: Place, gene: Target["gene"], value: GeneValue): Edit[] {
  if (gene.type === "flags") return flagEdits(place, gene, value as string[]);
  if (gene.type === "graph") return graphEdits(place, value as Graph);
  return gene.type === "list" ? listEdits(place, gene, value as Scalar[]) : scalarEdits(place, gene, value as Scalar);
}

function applyEdits(file: string, text: string, edits: readonly Edit[]): string {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  let [result, offset] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < offset)
      throw new UserError(`Two genes name the same value in ${file}.`, 'Keep one of them under "genes".', "bad-gene", {
        key: ["genes", file],
      });
    // A value that fills `NAME =` gets the space that the other side of the sign has.
    const space =
      edit.start === edit.end &&
      edit.text !== "" &&
      / [:?+]?=$/.test(text.slice(Math.max(0, edit.start - 3), edit.start)) &&
      !edit.text.startsWith("\n")
        ? " "
        : "";
    result += text.slice(offset, edit.start) + space + edit.text.replaceAll("\n", lineEnd);
    offset = edit.end;
  }
  return result + text.slice(offset);
}
