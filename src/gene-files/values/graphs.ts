// The value of a graph gene, which is always written whole.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Graph } from "../../search";
import type { Edit, ValueNode } from "../nodes";
import { type Place, refusal } from "../parsed-file";

const graphSchema = z.object({
  nodes: z.array(z.object({ id: z.int(), kind: z.enum(["input", "bias", "hidden", "output"]) })),
  connections: z.array(
    z.object({ innovation: z.int(), from: z.int(), to: z.int(), weight: z.number(), enabled: z.boolean() }),
  ),
});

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

export function graphEdits(place: Place, graph: Graph): Edit[] {
  const { file, node } = place;
  if (isDeepStrictEqual(readGraph(place), graph) || !file.format.spellGraph) return [];
  const line = file.text.slice(file.text.lastIndexOf("\n", node.start - 1) + 1, node.start);
  const text = file.format.spellGraph(graph, /^[ \t]*/.exec(line)?.[0] ?? "");
  // YAML's null can be no text at all, between the colon and a comment.
  const padded = `${line.endsWith(":") ? " " : ""}${text}${file.text[node.end] === "#" ? " " : ""}`;
  return [{ start: node.start, end: node.end, text: padded }];
}
