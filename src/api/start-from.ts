// Queues the genomes of the config's `startFrom` that have not been tried.

import { type Experiment, type Start, UserError } from "../contract";
import { withGenomeReader } from "../gene-files";
import { findCheckout } from "../git";
import {
  at,
  byScores,
  carriedGenome,
  GeneRules,
  type Genome,
  genomeKey,
  namedGenome,
  thinned,
  traitsOf,
} from "../search";
import type { ExperimentStandings } from "../store";
import { folderDisk, placeExperiment, readStandings, type Store, StoreReader, settleHome } from "../store";

/** Of an earlier experiment. Each costs a job, since scores on another root do not compare. */
const CARRIED_GENOMES = 8;

export async function queueStarts(experiment: Experiment, store: Store, root: string): Promise<void> {
  const { search, startFrom } = experiment.config;
  if (startFrom.length === 0 || search.genes.length === 0) return;
  const { header, jobs } = store.state;
  const rules = new GeneRules(search, await withGenomeReader(experiment, (read) => read(root)));
  const known = [
    rules.root,
    ...jobs.flatMap(({ plan }) => [traitsOf(plan).genome ?? []]),
    ...header.additions.flatMap((addition) => ("genome" in addition ? [addition.genome] : [])),
  ];
  const seen = new Set(known.map(genomeKey));
  const fresh: Genome[] = [];
  for (const [index, start] of startFrom.entries()) {
    // An earlier experiment may be cleaned away once it has served.
    if (typeof start === "string" && header.experiment && jobs.length > 0 && !(await readEarlier(experiment, start)))
      continue;
    const genomes = await genomesOf(experiment, rules, start, index);
    fresh.push(...genomes.filter((genome) => seen.size < seen.add(genomeKey(genome)).size));
  }
  if (fresh.length === 0) return;
  const queued = fresh.map((genome, index) => ({
    genome,
    island: at(search.islands, index % search.islands.length),
    operator: "start",
  }));
  store.commit({ kind: "header", header: { additions: [...header.additions, ...queued] } });
}

async function genomesOf(experiment: Experiment, rules: GeneRules, start: Start, index: number): Promise<Genome[]> {
  const { config } = experiment;
  const { genes } = config.search;
  const refuse = (problem: string, remedy: string): UserError =>
    new UserError(problem, remedy, "bad-config", { key: ["startFrom", index] });
  if (typeof start !== "string") {
    const genome = rules.normalised(namedGenome(genes, rules.root, start));
    const [broken] = rules.broken(genome);
    if (!broken) return [genome];
    throw refuse(
      `"startFrom[${index}]" breaks the rule ${broken.text}.`,
      "Change its values. The genes that it leaves out have the root's.",
    );
  }
  const earlier = await readEarlier(experiment, start);
  if (!earlier) {
    throw refuse(
      `"startFrom" names "${start}", but no other experiment of that name has results in this folder.`,
      'Give the earlier experiment\'s "name", which is "default" if it had none.',
    );
  }
  const { settings, root } = earlier;
  const front = earlier.front();
  const others = [...earlier.all()].flatMap(({ fact }) => earlier.candidate(fact.commit) ?? []).sort(byScores);
  const carried = [...thinned(front, CARRIED_GENOMES), ...others]
    .map(({ genome }) =>
      rules.normalised(carriedGenome(genes, rules.root, { space: settings.genes, root: root.genome, genome })),
    )
    .filter((genome) => rules.broken(genome).length === 0);
  return [...new Map(carried.map((genome) => [genomeKey(genome), genome])).values()].slice(0, CARRIED_GENOMES);
}

/** Null when no such experiment has started. */
async function readEarlier({ config, workspace }: Experiment, name: string): Promise<ExperimentStandings | null> {
  if (name === config.name) return null;
  const checkout = await findCheckout(workspace.dir);
  if (!checkout) return null;
  const { stateDir } = await settleHome(placeExperiment(workspace.configPath, checkout, name));
  const reader = new StoreReader(folderDisk(stateDir));
  await reader.refresh();
  const search = reader.state.header.experiment?.search;
  return search ? readStandings(reader.state, search, { ...config, search }) : null;
}
