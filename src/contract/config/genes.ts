import * as z from "zod";
import type { Gene, GeneSpace } from "../../search";
import { allDifferent, innerPath, text } from "./fields";

const values = z
  .array(z.union([z.string(), z.number(), z.boolean()], "must be a string, a number or a boolean"))
  .min(1)
  .max(1000)
  .refine(allDifferent, "must not hold a value twice")
  .describe("The values to choose from.");

function numberGene<Type extends "int" | "float">(type: Type, number: z.ZodNumber) {
  return z
    .strictObject({
      type: z.literal(type),
      min: number.describe("The lowest value."),
      max: number.describe("The highest value."),
      log: z
        .boolean()
        .optional()
        .describe("Search on a logarithmic scale, for a range that spans orders of magnitude."),
      step: number.positive().optional().describe('Only "min" plus a multiple of this.'),
    })
    .refine((gene) => gene.min <= gene.max, { path: ["max"], message: 'must not be less than "min"' })
    .refine((gene) => !gene.log || gene.min > 0, { path: ["min"], message: 'must be above 0 when "log" is true' });
}

const scalarGenes = [
  numberGene("int", z.number().int()),
  numberGene("float", z.number()),
  z.strictObject({ type: z.literal("bool") }),
  z.strictObject({ type: z.literal("choice"), values }),
] as const;

const listGene = z
  .strictObject({
    type: z.literal("list"),
    values,
    minLength: z.number().int().min(0).max(1000).default(1).describe("The fewest items."),
    maxLength: z.number().int().min(1).max(1000).optional().describe("The most items. Default: the number of values."),
    unique: z.boolean().default(false).describe("No value twice."),
  })
  .transform((gene) => ({
    ...gene,
    maxLength: Math.min(gene.maxLength ?? gene.values.length, gene.unique ? gene.values.length : Infinity),
  }))
  .refine((gene) => gene.minLength <= gene.maxLength, {
    path: ["minLength"],
    message: 'must not exceed "maxLength", nor the number of values in a unique list',
  });

const mapGene = z.strictObject({
  type: z.literal("map"),
  keys: z.array(text).min(1).max(1000).refine(allDifferent, "must not hold a key twice").describe("The keys to tune."),
  of: z.discriminatedUnion("type", scalarGenes).describe("The gene of each key's value."),
});

const graphGene = z.strictObject({
  type: z.literal("graph"),
  inputs: z.number().int().min(1).max(100).describe("The number of input nodes."),
  outputs: z.number().int().min(1).max(100).describe("The number of output nodes."),
});

export type GenesByFile = Record<string, Record<string, Gene>>;

export const genesSchema: z.ZodType<GenesByFile> = z.record(
  innerPath,
  z.record(text, z.discriminatedUnion("type", [...scalarGenes, listGene, mapGene, graphGene])),
);

/** Sorted, so that moving a gene within the config changes nothing. */
export function toGeneSpace(genes: GenesByFile): GeneSpace {
  const byName = <T>(record: Record<string, T>): [string, T][] =>
    Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
  return byName(genes).flatMap(([file, keys]) =>
    byName(keys).map(([key, gene]) => ({ file: file.replaceAll("\\", "/").replace(/^(\.\/)+/, ""), key, gene })),
  );
}
