// Single values: which reading of the text a gene takes, and how a new value is written.
import type { UserError } from "../../contract";
import type { ListGene, Scalar, ScalarGene } from "../../search";
import type { Edit, Spell } from "../nodes";
import { type Place, refusal } from "../parsed-file";
import { asSeenBy, parseQuantity, textOf } from "./units";

export function readScalar(place: Place, gene: ScalarGene | ListGene): Scalar {
  const { node } = asSeenBy(gene, place);
  const value = node.kind === "scalar" ? pickReading(node.readings, gene) : undefined;
  const isExpression = node.kind === "scalar" && node.isSymbol && !choosesAmongNames(gene, value);
  if (value === undefined || isExpression) throw wrongType(place, expected(gene), betterGene(place, gene));
  return value;
}

/** With a number among the values, a later job could not tell that the strings are to be written bare. */
function choosesAmongNames(gene: ScalarGene | ListGene, present: Scalar | undefined): boolean {
  const values = "values" in gene ? gene.values : [];
  return values.every((value) => typeof value === "string") && values.some((value) => value === present);
}

function pickReading(readings: readonly Scalar[], gene: ScalarGene | ListGene): Scalar | undefined {
  switch (gene.type) {
    case "int":
      return readings.find(Number.isSafeInteger);
    case "float":
      return readings.find(Number.isFinite);
    case "bool":
      return readings.find((reading) => typeof reading === "boolean");
    default:
      return (
        readings.find((reading) => gene.values.includes(reading)) ??
        readings.find((reading) => gene.values.some((value) => typeof value === typeof reading))
      );
  }
}

export function scalarEdits(place: Place, gene: ScalarGene | ListGene, value: Scalar): Edit[] {
  const { node } = asSeenBy(gene, place);
  if (readScalar(place, gene) === value || node.kind !== "scalar") return [];
  return [{ start: node.start, end: node.end, text: spelled(place, node.spell, gene, value) }];
}

export function spelled(place: Place, spell: Spell, gene: ScalarGene | ListGene, value: Scalar): string {
  const isFloat =
    gene.type === "float" ||
    ("values" in gene && gene.values.every(Number.isFinite) && !gene.values.every(Number.isInteger));
  const text = spell(value, isFloat);
  if (text !== null) return text;
  throw refusal(
    place,
    `is a kind of literal that cannot safely hold ${JSON.stringify(value)}`,
    'Change the gene, or give it a "pattern", which writes values as they are.',
  );
}

function expected(gene: ScalarGene | ListGene): string {
  if ("values" in gene) return `a value such as ${JSON.stringify(gene.values[0])}`;
  if ("unit" in gene && gene.unit) return `a value such as ${gene.min}${gene.unit}`;
  return { int: "a whole number", float: "a number", bool: "true or false" }[gene.type];
}

/** A remedy for a value that is fine as it stands, when only the gene is declared wrongly. */
function betterGene({ node }: Place, gene: ScalarGene | ListGene): string | undefined {
  const text = textOf(node) ?? "";
  const isNumber = gene.type === "int" || gene.type === "float";
  const unit = parseQuantity(text)?.unit;
  if (isNumber && unit) return `Add "unit": "${unit}" to the gene, and give its range in that unit.`;
  if (!/(?:^|\s)--?[a-z]/i.test(text)) return undefined;
  return `Use the type "flags" for flags that are on or off, or a "pattern" for a number inside one, such as -O(\\\\d).`;
}

export function wrongType(place: Place, wanted: string, remedy?: string): UserError {
  const { node, file } = place;
  const shown = file.text.slice(node.start, Math.min(node.end, node.start + 60)) || "empty";
  const scalar = node.kind === "scalar" && node.isSymbol ? `the expression ${shown}` : shown;
  const found = node.kind === "other" ? node.what : node.kind === "scalar" ? scalar : `a ${node.kind}`;
  return refusal(
    place,
    `is ${found}, but its gene needs ${wanted}`,
    remedy ??
      `Change the gene, give it a "pattern" around the part to tune, or write ${wanted} there and commit the file.`,
  );
}
