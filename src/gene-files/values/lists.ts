// Lists: between brackets, one item on each line, or as one text in a file without types.
import { isDeepStrictEqual } from "node:util";
import { at, type ListGene, type Scalar } from "../../search";
import type { Edit, ScalarNode } from "../nodes";
import type { Place } from "../parsed-file";
import { untypedReadings } from "../spelling";
import { readScalar, scalarEdits, spelled, wrongType } from "./scalars";
import { asSeenBy } from "./units";

export function readList(place: Place, gene: ListGene): Scalar[] {
  const { node } = place;
  if (node.kind === "list") return node.items.map((item) => readScalar({ ...place, node: item }, gene));
  if (node.kind !== "scalar" || node.untyped === undefined) throw wrongType(place, "a list");
  const separator = separatorOf(node, node.untyped, gene);
  const items =
    node.untyped === "" ? [] : node.untyped.split(separator === " " ? /\s+/ : separator.trim() || separator);
  return items.map((item) =>
    readScalar({ ...place, node: { ...node, untyped: item.trim(), readings: untypedReadings(item.trim()) } }, gene),
  );
}

/** What the text has between its items. With fewer than two items, flags get spaces and others the format's own mark. */
function separatorOf({ separator = "," }: ScalarNode, text: string, { values }: ListGene): string {
  const isFree = (mark: string): boolean => !values.some((value) => String(value).includes(mark));
  const present = [", ", ",", separator, " "].find((mark) => text.includes(mark) && isFree(mark.trim() || mark));
  const areFlags = values.every((value) => typeof value === "string" && value.startsWith("-"));
  return present ?? (areFlags && separator !== "\n" && isFree(" ") ? " " : separator);
}

export function listEdits(place: Place, gene: ListGene, values: readonly Scalar[]): Edit[] {
  const { node } = place;
  if (isDeepStrictEqual(readList(place, gene), values)) return [];
  const { start, end } = node;
  if (node.kind === "scalar") {
    return [
      { start, end, text: spelled(place, node.spell, gene, values.join(separatorOf(node, node.untyped ?? "", gene))) },
    ];
  }
  if (node.kind !== "list") return [];
  const { items, separator } = node;
  const last = items.at(-1);
  const model = last && asSeenBy(gene, { ...place, node: last }).node;
  const spellItem = (value: Scalar): string =>
    spelled(place, model?.kind === "scalar" ? model.spell : node.spell, gene, value);
  if (!last || values.length === 0 || (separator === null && values.length !== items.length)) {
    return [{ start, end, text: node.rewrite(values.map(spellItem)) }];
  }
  const kept = items.slice(0, values.length);
  const added = values.slice(items.length).map((value) => separator + spellItem(value));
  return [
    ...kept.flatMap((item, index) => scalarEdits({ ...place, node: item }, gene, at(values, index))),
    { start: at(kept, kept.length - 1).end, end: last.end, text: added.join("") },
  ];
}
