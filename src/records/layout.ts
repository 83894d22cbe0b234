import { type Config, FITNESS, type RecordsConfig, SUPPORT, UserError } from "../contract";
import {
  asList,
  entryOf,
  type GeneSlot,
  type GeneSpace,
  type Genome,
  type Leaf,
  type LeafGene,
  type Scalar,
  type SearchSettings,
} from "../search";

/** A gene, or one key of a map gene. */
export interface GeneColumn {
  readonly name: string;
  readonly gene: LeafGene;
  /** The gene's place in a genome. */
  readonly slot: number;
  readonly inMap: { readonly name: string; readonly key: string } | null;
}

/** What a config reads from each record. */
export interface Layout {
  readonly settings: RecordsConfig;
  readonly genes: readonly GeneColumn[];
  readonly metrics: readonly string[];
  readonly search: Pick<SearchSettings, "genes" | "objectives" | "constraints">;
}

/** A gene's key, with its file where the key alone would not tell. */
export function geneName(
  space: readonly Pick<GeneSlot, "file" | "key">[],
  { file, key }: Omit<GeneSlot, "gene">,
): string {
  return space.some((other) => other.key === key && other.file !== file) ? `${file}:${key}` : key;
}

/** Makes "Timeout (ms)", "timeoutMs" and "timeout_ms" one name. */
export function plainName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Throws for a config that records cannot judge. */
export function layoutOf({ search, agents }: Config, settings: RecordsConfig): Layout {
  if (agents.length > 0) {
    throw new UserError(
      "Records cannot judge an agent's edit.",
      'Remove "agents", or use "evaluator.command".',
      "bad-config",
      { key: ["agents"] },
    );
  }
  const genes = geneColumns(search.genes);
  const named = [...search.objectives, ...search.constraints, ...(search.measures ?? [])].map(({ name }) => name);
  const weighted = Object.keys(settings.weights);
  const computed = [SUPPORT, ...(weighted.length > 0 ? [FITNESS] : []), ...Object.keys(settings.diversity)];
  const metrics = [...new Set([...named, ...weighted, ...Object.keys(settings.metrics)])]
    .filter((name) => !computed.includes(name))
    .sort();
  const unweighable = weighted.find((name) => name === SUPPORT || name === FITNESS);
  if (unweighable) {
    throw new UserError(
      `"${unweighable}" cannot have a weight.`,
      'Remove it from "evaluator.records.weights".',
      "bad-config",
      { key: ["evaluator", "records", "weights", unweighable] },
    );
  }
  for (const [metric, { gene }] of Object.entries(settings.diversity)) {
    if (genes.some((column) => column.name === gene && column.gene.type === "list")) continue;
    throw new UserError(
      `The metric "${metric}" counts the groups in "${gene}", which is not a list gene.`,
      'Name a list gene in "evaluator.records.diversity".',
      "bad-config",
      { key: ["evaluator", "records", "diversity", metric] },
    );
  }
  refuseTwins([...genes.map(({ name }) => name), ...metrics]);
  return { settings, genes, metrics, search };
}

/** A genome's value for each column, as it is: one outside its gene's range is not brought into it. */
export function leavesOf(genes: readonly GeneColumn[], genome: Genome): Leaf[] {
  return genes.map(({ gene, slot, inMap }) => {
    const value = inMap ? entryOf(genome[slot], inMap.key) : genome[slot];
    if (gene.type === "list") return asList(value);
    return typeof value === "object" || value === undefined ? JSON.stringify(value ?? null) : (value satisfies Scalar);
  });
}

export function geneColumns(space: GeneSpace): GeneColumn[] {
  return space.flatMap((place, slot): GeneColumn[] => {
    const { gene } = place;
    const name = geneName(space, place);
    if (gene.type === "graph" || gene.type === "flags") {
      throw new UserError(
        `Records cannot judge the ${gene.type} gene "${name}".`,
        'Use "evaluator.command" for it.',
        "bad-config",
        { key: ["genes", place.file, place.key] },
      );
    }
    if (gene.type !== "map") return [{ name, gene, slot, inMap: null }];
    return gene.keys.map((key) => ({ name: `${name}.${key}`, gene: gene.of, slot, inMap: { name, key } }));
  });
}

function refuseTwins(names: readonly string[]): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const twin = seen.get(plainName(name));
    if (twin !== undefined) {
      throw new UserError(
        `"${twin}" and "${name}" would be the same column of the records.`,
        "Rename one: names of genes and metrics must differ in their letters or digits.",
        "bad-config",
        { key: ["genes"] },
      );
    }
    seen.set(plainName(name), name);
  }
}
