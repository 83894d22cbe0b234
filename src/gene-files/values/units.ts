// Numbers that are written as text: with a unit, or between quotes in a file that has types.
import type { ListGene, NumberGene, ScalarGene } from "../../search";
import type { ScalarNode, Spell, ValueNode } from "../nodes";
import { type Place, refusal } from "../parsed-file";
import { spellPlain, untypedReadings } from "../spelling";

/** A number and its unit, perhaps after a flag, as in -Xmx512m. */
const QUANTITY = /^((?:--?[a-z][^\s\d]*?)?)(-?\d+(?:\.\d+)?)( ?)([\p{L}%]*)$/iu;

const sizes = (suffix: string): Record<string, number> =>
  Object.fromEntries([["b", 1], ...[..."kmgt"].map((prefix, power) => [prefix + suffix, 1024 ** (power + 1)])]);

/** Units convert within one of these. Programs disagree on what 1k is beside 1kb, so those are not mixed. */
const SCALES: readonly Readonly<Record<string, number>>[] = [
  { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1e3, m: 6e4, min: 6e4, h: 36e5, d: 864e5 },
  ...["", "b", "i", "ib"].map(sizes),
];

export interface Quantity {
  readonly prefix: string;
  readonly number: number;
  readonly space: string;
  readonly unit: string;
}

export function parseQuantity(text: string): Quantity | null {
  const [, prefix = "", digits, space = "", unit = ""] = QUANTITY.exec(text) ?? [];
  return digits === undefined ? null : { prefix, number: Number(digits), space, unit };
}

export function isKnownUnit(unit: string): boolean {
  return unit === "%" || SCALES.some((scale) => Object.hasOwn(scale, unit.toLowerCase()));
}

/** The string that a node holds, if it holds one. */
export function textOf(node: ValueNode): string | undefined {
  if (node.kind !== "scalar" || node.isSymbol) return undefined;
  return node.untyped ?? node.readings.find((reading) => typeof reading === "string");
}

/** The place as the gene sees it: "8" or 8MB reads as the number 8, and a new number is written in the same way. */
export function asSeenBy(gene: ScalarGene | ListGene, place: Place): Place {
  const { node } = place;
  if (node.kind !== "scalar") return place;
  if ((gene.type === "int" || gene.type === "float") && gene.unit)
    return { ...place, node: withUnit(place, node, gene, gene.unit) };
  const text = textOf(node);
  const takesStrings = "values" in gene && gene.values.some((value) => typeof value === "string");
  if (text === undefined || takesStrings || node.readings.some((reading) => typeof reading !== "string")) return place;
  const spell: Spell = (value, isFloat) => node.spell(spellPlain(value, isFloat, text), false);
  return { ...place, node: { ...node, readings: untypedReadings(text), spell } };
}

function withUnit(place: Place, node: ScalarNode, gene: NumberGene, unit: string): ScalarNode {
  const text = textOf(node) ?? String(node.readings[0]);
  const present = parseQuantity(text);
  if (!present) return { ...node, readings: [] };
  const isSame = present.unit.toLowerCase() === unit.toLowerCase();
  const factor = isSame || present.number === 0 ? 1 : conversion(present.unit, unit);
  const number = factor === 1 ? present.number : Number((present.number * factor).toPrecision(15));
  if (Number.isNaN(number)) {
    const remedy = present.unit
      ? `Set "unit" to "${present.unit}", and give the range in that.`
      : `Remove "unit", or write the value with its unit and commit the file.`;
    throw refusal(place, `is ${text}, which cannot be converted to ${unit}`, remedy);
  }
  if (gene.type === "int" && !Number.isInteger(number)) {
    throw refusal(
      place,
      `is ${text}, which is no whole number of ${unit}`,
      'Give the gene a smaller "unit", or the type "float".',
    );
  }
  const suffix = present.space + (isSame ? present.unit : unit);
  return { ...node, readings: [number], spell: (value) => node.spell(`${present.prefix}${value}${suffix}`, false) };
}

/** NaN if the units are not on one scale. */
function conversion(from: string, to: string): number {
  const factors = SCALES.map(
    (scale) => (scale[from.toLowerCase()] ?? Number.NaN) / (scale[to.toLowerCase()] ?? Number.NaN),
  );
  return factors.find((factor) => !Number.isNaN(factor)) ?? Number.NaN;
}
