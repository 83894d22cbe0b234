import { at, clamp } from "../arrays";
import type { Random } from "../random";
import type { GraphSettings } from "../settings";
import type { Innovations } from "./graph-innovations";
import type { GeneValue, Graph, GraphConnection, GraphGene, GraphNode } from "./types";

const MAX_WEIGHT = 100;
const NEW_WEIGHT_RATE = 0.1;
const CONNECTION_ATTEMPTS = 20;

/** A cache: a species' representative is compared with every member, and graphs are immutable. */
const weightsByGraph = new WeakMap<Graph, Map<number, number>>();

/** Every input and the bias, connected to every output. */
export function minimalGraph(gene: GraphGene, innovations: Innovations, random: Random): Graph {
  const nodes = terminals(gene);
  const connections = nodes
    .filter(({ kind }) => kind === "output")
    .flatMap(({ id: to }) =>
      nodes.slice(0, gene.inputs + 1).map(({ id: from }) => connect(from, to, random.normal(), innovations)),
    );
  return { nodes, connections };
}

/** Whether a value from a commit is a graph that could have been bred for this gene. */
export function fitsGraphGene(value: GeneValue, gene: GraphGene): boolean {
  const { nodes, connections } = value as Partial<Graph>;
  if (!Array.isArray(nodes) || !Array.isArray(connections)) return false;
  const graph = value as Graph;
  const kinds = new Map(graph.nodes.map(({ id, kind }) => [id, kind]));
  const expected = terminals(gene);
  return (
    kinds.size === nodes.length &&
    graph.nodes.every(({ id }) => Number.isInteger(id) && id >= 0 && id < 2 ** 31) &&
    expected.every(({ id, kind }) => kinds.get(id) === kind) &&
    graph.nodes.filter(({ kind }) => kind !== "hidden").length === expected.length &&
    new Set(graph.connections.map(({ from, to }) => `${from} ${to}`)).size === connections.length &&
    graph.connections.every(({ from, to }) => kinds.has(from) && receives(kinds.get(to))) &&
    isAcyclic(graph.nodes, graph.connections)
  );
}

/**
 * Connections with the same innovation number take either parent's weight. The structure is the fitter parent's, so
 * the child has no cycle even where the two parents together would.
 */
export function crossGraphs(fitter: Graph, other: Graph, random: Random): Graph {
  const weights = weightsByInnovation(other);
  const connections = fitter.connections.map((connection) => {
    const weight = weights.get(connection.innovation);
    return weight !== undefined && random.chance(0.5) ? { ...connection, weight } : connection;
  });
  return { nodes: fitter.nodes, connections };
}

/** Each weight mutates alone, like a map's keys: by a step, or now and then to a new value. */
export function mutateWeights(graph: Graph, rate: number, step: number, random: Random): Graph {
  const connections = graph.connections.map((connection) => {
    if (!connection.enabled || !random.chance(rate)) return connection;
    const from = random.chance(NEW_WEIGHT_RATE) ? 0 : connection.weight;
    return { ...connection, weight: tidy(from + step * random.normal()) };
  });
  return { nodes: graph.nodes, connections };
}

export function mutateStructure(
  graph: Graph,
  settings: GraphSettings,
  innovations: Innovations,
  random: Random,
): Graph {
  const grown = random.chance(settings.addNodeRate) ? addNode(graph, innovations, random) : graph;
  return random.chance(settings.addConnectionRate) ? addConnection(grown, innovations, random) : grown;
}

/** The connections that only one of two graphs has, and the gaps between the weights of those that both have. */
export function alignGraphs(a: Graph, b: Graph): { unmatched: number; weightGaps: number[] } {
  const weights = weightsByInnovation(b);
  const weightGaps: number[] = [];
  for (const { innovation, weight } of a.connections) {
    const other = weights.get(innovation);
    if (other !== undefined) weightGaps.push(Math.abs(weight - other));
  }
  return { unmatched: a.connections.length + b.connections.length - 2 * weightGaps.length, weightGaps };
}

/** Splits a connection. A weight of 1 into the new node and the old weight out of it disturb the network least. */
function addNode(graph: Graph, innovations: Innovations, random: Random): Graph {
  const enabled = graph.connections.filter((connection) => connection.enabled);
  if (enabled.length === 0) return graph;
  const old = random.pick(enabled);
  const id = innovations.split(old.innovation);
  if (graph.nodes.some((node) => node.id === id)) return graph;
  return {
    nodes: [...graph.nodes, { id, kind: "hidden" }],
    connections: [
      ...graph.connections.map((connection) => (connection === old ? { ...old, enabled: false } : connection)),
      connect(old.from, id, 1, innovations),
      connect(id, old.to, old.weight, innovations),
    ],
  };
}

function addConnection(graph: Graph, innovations: Innovations, random: Random): Graph {
  const { nodes, connections } = graph;
  const sources = nodes.filter(({ kind }) => kind !== "output");
  const targets = nodes.filter(({ kind }) => receives(kind));
  for (let attempt = 0; attempt < CONNECTION_ATTEMPTS; attempt++) {
    const [from, to] = [random.pick(sources).id, random.pick(targets).id];
    const index = connections.findIndex((connection) => connection.from === from && connection.to === to);
    if (connections[index]?.enabled === false) {
      return { nodes, connections: connections.with(index, { ...at(connections, index), enabled: true }) };
    }
    // Disabled connections count towards a cycle, because they may be enabled again.
    if (index < 0 && isAcyclic(nodes, [...connections, { from, to }])) {
      return { nodes, connections: [...connections, connect(from, to, random.normal(), innovations)] };
    }
  }
  return graph;
}

/** Kahn's algorithm. */
function isAcyclic(nodes: readonly GraphNode[], links: readonly { from: number; to: number }[]): boolean {
  const targets = new Map(nodes.map(({ id }): [number, number[]] => [id, []]));
  const waiting = new Map<number, number>();
  for (const { from, to } of links) {
    targets.get(from)?.push(to);
    waiting.set(to, (waiting.get(to) ?? 0) + 1);
  }
  const ready = nodes.map(({ id }) => id).filter((id) => !waiting.has(id));
  for (const id of ready) {
    for (const to of targets.get(id) ?? []) {
      const left = (waiting.get(to) ?? 0) - 1;
      waiting.set(to, left);
      if (left === 0) ready.push(to);
    }
  }
  return ready.length === nodes.length;
}

function terminals({ inputs, outputs }: GraphGene): GraphNode[] {
  return Array.from({ length: inputs + 1 + outputs }, (_, id) => ({
    id,
    kind: id < inputs ? "input" : id === inputs ? "bias" : "output",
  }));
}

function receives(kind: GraphNode["kind"] | undefined): boolean {
  return kind === "hidden" || kind === "output";
}

function connect(from: number, to: number, weight: number, innovations: Innovations): GraphConnection {
  return { innovation: innovations.link(from, to), from, to, weight: tidy(weight), enabled: true };
}

function weightsByInnovation(graph: Graph): Map<number, number> {
  const weights = weightsByGraph.get(graph) ?? new Map(graph.connections.map((c) => [c.innovation, c.weight]));
  weightsByGraph.set(graph, weights);
  return weights;
}

/** Four decimals keep the file readable. Adding 0 turns -0, which JSON would lose, into 0. */
function tidy(weight: number): number {
  return Math.round(clamp(weight, -MAX_WEIGHT, MAX_WEIGHT) * 1e4) / 1e4 + 0;
}
