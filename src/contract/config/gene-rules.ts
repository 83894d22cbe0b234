// Checks what a config says about its genes: `rules`, each gene's `when`, and `startFrom`.
import * as z from "zod";
import {
  ConditionFault,
  compileCondition,
  findExcluded,
  type Gene,
  type GeneSpace,
  type NamedValues,
} from "../../search";
import { nearestName } from "../nearest-name";
import { identifier } from "./fields";
import { conditionText, type GenesByFile, normalFileName, toGeneSpace } from "./genes";

/** Values by file and key, or the name of an earlier experiment. */
export type Start = NamedValues | string;

type Fault = { readonly path: (string | number)[]; readonly message: string };

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const values = z.record(
  z.string(),
  z.record(z.string(), z.union([scalar, z.array(scalar), z.record(z.string(), scalar)])),
);

export const rulesSchema: z.ZodType<string[]> = z.array(conditionText).max(256);
export const startFromSchema: z.ZodType<Start[]> = z.array(z.union([identifier, values])).max(256);

export function findRuleFaults(config: {
  readonly genes: GenesByFile;
  readonly rules: readonly string[];
  readonly startFrom: readonly Start[];
}): Fault[] {
  const space = toGeneSpace(config.genes);
  const conditions = Object.entries(config.genes).flatMap(([file, keys]) =>
    Object.entries(keys).flatMap(([key, gene]) =>
      gene.when === undefined ? [] : conditionFaults(["genes", file, key, "when"], gene.when, space, gene),
    ),
  );
  return [
    ...conditions,
    ...config.rules.flatMap((rule, index) => conditionFaults(["rules", index], rule, space)),
    ...config.startFrom.flatMap((start, index) =>
      typeof start === "string" ? [] : startFaults(["startFrom", index], start, space),
    ),
  ];
}

/** With the files spelled as in the gene space. */
export function normalStart(start: Start): Start {
  if (typeof start === "string") return start;
  return Object.fromEntries(Object.entries(start).map(([file, keys]) => [normalFileName(file), keys]));
}

function conditionFaults(path: Fault["path"], text: string, space: GeneSpace, owner?: Gene): Fault[] {
  try {
    const { slots } = compileCondition(text, space);
    if (slots.length === 0) return [{ path, message: "names no gene" }];
    return slots.some((slot) => space[slot]?.gene === owner) ? [{ path, message: "must name other genes only" }] : [];
  } catch (error) {
    if (error instanceof ConditionFault) return [{ path, message: error.message }];
    throw error;
  }
}

function startFaults(path: Fault["path"], start: NamedValues, space: GeneSpace): Fault[] {
  return Object.entries(start).flatMap(([file, keys]) => {
    const slots = space.filter((slot) => slot.file === normalFileName(file));
    if (slots.length === 0) return [{ path: [...path, file], message: 'is no file under "genes"' }];
    return Object.entries(keys).flatMap(([key, value]) => {
      const gene = slots.find((slot) => slot.key === key)?.gene;
      const known = slots.map((slot) => slot.key);
      const message = gene ? valueFault(gene, value) : `is no gene; did you mean "${nearestName(key, known)}"?`;
      return message ? [{ path: [...path, file, key], message }] : [];
    });
  });
}

function valueFault(gene: Gene, value: NamedValues[string][string]): string | null {
  if (gene.type === "graph") return "is a graph, which cannot be given here";
  if ((gene.type === "list" || gene.type === "flags") && !Array.isArray(value)) return "must be a list";
  if (gene.type === "map") {
    const fits = typeof value === "object" && Object.keys(value).every((key) => gene.keys.includes(key));
    if (!fits) return "must be an object with keys of the map";
  }
  if (gene.type === "int" && !Number.isInteger(value)) return "must be a whole number";
  const clash =
    gene.type === "flags" &&
    gene.options.find((option) => [option].flat().filter((flag) => (value as string[]).includes(flag)).length > 1);
  if (clash) return `must hold at most one of ${[clash].flat().join(", ")}`;
  return findExcluded("", gene, value, undefined) && "must be a value that its gene allows";
}
