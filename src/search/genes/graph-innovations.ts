import type { Graph, GraphGene } from "./types";

/** Numbers by what they stand for: "SLOT link FROM TO" is an innovation number, "SLOT split INNOVATION" a node's id. */
export type InnovationEntries = Readonly<Record<string, number>>;

/** Gives the same piece of structure the same number, in whichever member, generation or island it arises. */
export class InnovationRegistry {
  private readonly numbers = new Map<string, number>();
  /** The next free number of each "SLOT KIND". */
  private readonly counters = new Map<string, number>();
  private fresh: Record<string, number> = {};

  constructor(saved: readonly InnovationEntries[]) {
    for (const [key, number] of saved.flatMap((entries) => Object.entries(entries))) this.note(key, number);
  }

  /** The numbering of the graph gene in one slot of the gene space. */
  of(slot: number, gene: GraphGene): Innovations {
    const numberOf = (kind: string, what: string, lowest: number): number => {
      const key = `${slot} ${kind} ${what}`;
      return this.numbers.get(key) ?? this.add(key, Math.max(lowest, this.counters.get(`${slot} ${kind}`) ?? 0));
    };
    const link = (from: number, to: number): number => numberOf("link", `${from} ${to}`, 0);
    return {
      link,
      split: (innovation) => numberOf("split", `${innovation}`, gene.inputs + 1 + gene.outputs),
      renumber: ({ nodes, connections }) => {
        const highest = nodes.reduce((id, node) => Math.max(id, node.id), 0);
        // Reserves the graph's ids, so that no later split is given one of them.
        if (highest >= (this.counters.get(`${slot} split`) ?? 0)) this.add(`${slot} split given ${highest}`, highest);
        return { nodes, connections: connections.map((c) => ({ ...c, innovation: link(c.from, c.to) })) };
      },
    };
  }

  /** The entries made since the last call; null when there are none. */
  takeFresh(): InnovationEntries | null {
    const entries = this.fresh;
    this.fresh = {};
    return Object.keys(entries).length > 0 ? entries : null;
  }

  private add(key: string, number: number): number {
    this.note(key, number);
    this.fresh[key] = number;
    return number;
  }

  private note(key: string, number: number): void {
    const counter = key.split(" ", 2).join(" ");
    this.numbers.set(key, number);
    this.counters.set(counter, Math.max(number + 1, this.counters.get(counter) ?? 0));
  }
}

export interface Innovations {
  /** The innovation number of the connection between two nodes. */
  link(from: number, to: number): number;
  /** The id of the node that splits a connection. */
  split(innovation: number): number;
  /** The same network under this registry's innovation numbers, for a graph that was made elsewhere. */
  renumber(graph: Graph): Graph;
}
