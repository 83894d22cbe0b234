import * as z from "zod";
import type { UserError } from "../contract";
import type { Gene, GeneValue, Graph, ListGene, Scalar, ScalarGene } from "../search";
import type { KeyPath } from "./keys";
import type { ValueNode } from "./nodes";
import { locate, type ParsedFile, type Place, refusal } from "./parsed-file";
import { untypedReadings } from "./spelling";

const graphSchema = z.object({
  nodes: z.array(z.object({ id: z.int(), kind: z.enum(["input", "bias", "hidden", "output"]) })),
  connections: z.array(
    z.object({ innovation: z.int(), from: z.int(), to: z.int(), weight: z.number(), enabled: z.boolean() }),
  ),
});

export function readGene(file: ParsedFile, path: KeyPath, gene: Gene): GeneValue {
  switch (gene.type) {
    case "map":
      return Object.fromEntries(gene.keys.map((key) => [key, readScalar(locateEntry(file, path, key), gene.of)]));
    case "list":
      return readList(locate(file, path), gene);
    case "graph":
      return readGraph(locate(file, path));
    default:
      return readScalar(locate(file, path), gene);
  }
}

export function locateEntry(file: ParsedFile, path: KeyPath, key: string): Place {
  return locate(file, { ...path, parts: [...path.parts, key] });
}

export function readScalar(place: Place, gene: ScalarGene | ListGene): Scalar {
  const { node } = place;
  const value = node.kind === "scalar" ? pickReading(node.readings, gene) : undefined;
  const isExpression = node.kind === "scalar" && node.isSymbol && !choosesAmongNames(gene, value);
  if (value === undefined || isExpression) throw wrongType(place, expected(gene));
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

export function readList(place: Place, gene: ListGene): Scalar[] {
  const { node } = place;
  if (node.kind === "list") return node.items.map((item) => readScalar({ ...place, node: item }, gene));
  if (node.kind !== "scalar" || node.untyped === undefined) throw wrongType(place, "a list");
  const items = node.untyped === "" ? [] : node.untyped.split(",");
  return items.map((item) => readScalar({ ...place, node: { ...node, readings: untypedReadings(item.trim()) } }, gene));
}

export function readGraph(place: Place): Graph {
  const { node, file } = place;
  if (
    !file.format.spellGraph ||
    (node.kind === "map" && node.isScattered) ||
    (node.kind === "other" && node.what !== "null")
  ) {
    throw refusal(place, "cannot hold a graph", "Give the gene a key of a JSON, YAML or TOML file whose value is {}.");
  }
  if (node.kind !== "map" || !node.entries.has("nodes")) return { nodes: [], connections: [] };
  const graph = graphSchema.safeParse(plainValue(node));
  if (graph.success) return graph.data;
  throw refusal(
    place,
    `is not a valid graph at ${graph.error.issues[0]?.path.join(".")}`,
    "Correct it, or start afresh from {}.",
  );
}

function plainValue(node: ValueNode | undefined): unknown {
  if (node?.kind === "map")
    return Object.fromEntries([...node.entries].map(([key, [value]]) => [key, plainValue(value)]));
  if (node?.kind === "list") return node.items.map(plainValue);
  return node?.kind === "scalar" ? node.readings[0] : null;
}

function expected(gene: ScalarGene | ListGene): string {
  if ("values" in gene) return `a value such as ${JSON.stringify(gene.values[0])}`;
  return { int: "a whole number", float: "a number", bool: "true or false" }[gene.type];
}

function wrongType(place: Place, wanted: string): UserError {
  const { node, file } = place;
  const shown = file.text.slice(node.start, Math.min(node.end, node.start + 60)) || "empty";
  const scalar = node.kind === "scalar" && node.isSymbol ? `the expression ${shown}` : shown;
  const found = node.kind === "other" ? node.what : node.kind === "scalar" ? scalar : `a ${node.kind}`;
  return refusal(
    place,
    `is ${found}, but its gene needs ${wanted}`,
    `Write ${wanted} there and commit the file, or change the gene.`,
  );
}
