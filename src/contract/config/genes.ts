import * as z from "zod";
import type { Gene, GeneSpace } from "../../search";
import { allDifferent, innerPath, text } from "./fields";

const scalar = z.union([z.string(), z.number(), z.boolean()], "must be a string, a number or a boolean");

const pattern = text
  .max(1000)
  .superRefine((source, context) => {
    const message = patternFault(source);
    if (message) context.addIssue({ code: "custom", message });
  })
  .optional()
  .describe("A regular expression whose first group is the value, for any text. The key is then only a label.");

function patternFault(source: string): string | null {
  try {
    // With an empty alternative it matches the empty text, and the match has one item for each group.
    const groups = (new RegExp(`${new RegExp(source).source}|`).exec("")?.length ?? 1) - 1;
    return groups > 0 ? null : "needs a group in parentheses around the value, as in -Xmx(\\\\d+)m";
  } catch (error) {
    if (error instanceof SyntaxError) return `is not a valid regular expression: ${error.message.split(": ").at(-1)}`;
    throw error;
  }
}

export const conditionText: z.ZodString = text.max(1000);

const when = conditionText
  .optional()
  .describe("Tune this gene only while a condition over others holds, such as codec == 'zstd'.");

/** The fields that say how a value is written in its file, and when it counts. */
function written<Value extends z.ZodType>(value: Value) {
  const description = "The value while the file does not set the key. Another value adds the key.";
  return { when, pattern, default: value.optional().describe(description) };
}

const values = z
  .array(scalar)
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
      unit: z
        .string()
        .regex(/^[\p{L}%]{1,16}$/u, 'must be letters or "%", such as "MB" or "ms"')
        .optional()
        .describe('Follows the number in the file, such as "MB" or "ms". The range is in this unit.'),
      ...written(number),
    })
    .refine((gene) => gene.min <= gene.max, { path: ["max"], message: 'must not be less than "min"' })
    .refine((gene) => !gene.log || gene.min > 0, { path: ["min"], message: 'must be above 0 when "log" is true' });
}

const scalarGenes = [
  numberGene("int", z.number().int()),
  numberGene("float", z.number()),
  z.strictObject({ type: z.literal("bool"), ...written(z.boolean()) }),
  z.strictObject({ type: z.literal("choice"), values, ...written(scalar) }),
] as const;

const listGene = z
  .strictObject({
    type: z.literal("list"),
    values,
    minLength: z.number().int().min(0).max(1000).default(1).describe("The fewest items."),
    maxLength: z.number().int().min(1).max(1000).optional().describe("The most items. Default: the number of values."),
    unique: z.boolean().default(false).describe("No value twice."),
    when,
    pattern,
  })
  .transform((gene) => ({
    ...gene,
    maxLength: Math.min(gene.maxLength ?? gene.values.length, gene.unique ? gene.values.length : Infinity),
  }))
  .refine((gene) => gene.minLength <= gene.maxLength, {
    path: ["minLength"],
    message: 'must not exceed "maxLength", nor the number of values in a unique list',
  });

const flag = z
  .string()
  .regex(/^(?:[^\s"'`\\$#;<>&]+(?: [^\s"'`\\$#;<>&]+)*)?$/, "must be a flag without quotes or any of \\ $ # ; < > &");

const flagsGene = z.strictObject({
  type: z.literal("flags"),
  options: z
    .array(z.union([flag.min(1, "must not be empty"), z.array(flag).min(2, "must hold at least two flags")]))
    .min(1)
    .max(1000)
    .refine((options) => allDifferent(options.flat().filter(Boolean)), "must not hold a flag twice")
    .describe('A flag is on or off. Of a list of flags exactly one is on; "" in it stands for none.'),
  ...written(z.string()),
});

const mapGene = z.strictObject({
  type: z.literal("map"),
  keys: z.array(text).min(1).max(1000).refine(allDifferent, "must not hold a key twice").describe("The keys to tune."),
  of: z
    .discriminatedUnion("type", scalarGenes)
    .refine((gene) => gene.pattern === undefined, { path: ["pattern"], message: "cannot serve the keys of a map" })
    .refine((gene) => gene.when === undefined, { path: ["when"], message: 'belongs beside "of"' })
    .describe("The gene of each key's value."),
  when,
});

const graphGene = z.strictObject({
  type: z.literal("graph"),
  inputs: z.number().int().min(1).max(100).describe("The number of input nodes."),
  outputs: z.number().int().min(1).max(100).describe("The number of output nodes."),
});

export type GenesByFile = Record<string, Record<string, Gene>>;

export const genesSchema: z.ZodType<GenesByFile> = z.record(
  innerPath,
  z.record(text, z.discriminatedUnion("type", [...scalarGenes, listGene, flagsGene, mapGene, graphGene])),
);

/** Sorted, so that moving a gene within the config changes nothing. */
export function toGeneSpace(genes: GenesByFile): GeneSpace {
  const byName = <T>(record: Record<string, T>): [string, T][] =>
    Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
  return byName(genes).flatMap(([file, keys]) =>
    byName(keys).map(([key, gene]) => ({ file: normalFileName(file), key, gene })),
  );
}

export function normalFileName(file: string): string {
  return file.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
}
