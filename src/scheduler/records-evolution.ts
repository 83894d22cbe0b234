import { createHash } from "node:crypto";
import { hostname } from "node:os";
import type { ExperimentFacts } from "../contract";
import {
  type Budget,
  type Config,
  type Experiment,
  type Failure,
  type StoredJob,
  type Suggestion,
  UserError,
} from "../contract";
import { withGenomeReader } from "../gene-files";
import type { Variables } from "../host";
import {
  bestRecorded,
  createScorer,
  type Evidence,
  gatherRecords,
  MAX_TRIALS,
  planTrials,
  rangesOf,
  type Scorer,
  saveEvidence,
} from "../records";
import { at, type CandidateFact, GeneRules, type Genome, genomeKey, type MeasurementFact, traitsOf } from "../search";
import { evolutionBudget, folderDisk, type Store, StoreReader, spendOf } from "../store";
import { type Results, rebuildFrom } from "./rebuild-from";

const MAX_SUGGESTIONS = 8;

export interface RecordsOptions {
  readonly root: string;
  /** Laid over this process's environment. */
  readonly env: Variables;
  /** A total that the user named, which no evolution raises. */
  readonly maxJobs?: number | undefined;
  /** What to store in place of the experiment's results, even if the records are the same. */
  readonly rebuilding?: Results;
}

/**
 * Takes the snapshot of the records that a run will see, under the lock and before the first job. When it is a new one,
 * every stored result is scored again and a new evolution begins. Gives the budget that the run must keep.
 */
export async function prepareRecords(
  experiment: Experiment,
  store: Store,
  { root, env, maxJobs, rebuilding }: RecordsOptions,
): Promise<{ budget: Budget; warnings: string[] }> {
  const { config, workspace } = experiment;
  if (!config.evaluator.records) return { budget: config.budget, warnings: [] };
  const { state } = store;
  const { facts } = rebuilding ?? state;
  const { evidence, score, rootGenome, warnings } = await readRecords(experiment, root, env, facts);
  const before = state.header.evolution;
  const fingerprint = fingerprintOf(evidence);
  const commits = state.header.additions.filter((addition) => "commit" in addition);
  const suggestions = state.header.additions.filter((addition) => "genome" in addition);
  const jobsLeft = Math.max(0, maxJobs === undefined ? config.budget.jobs : maxJobs - state.jobs.length);

  if (fingerprint !== before?.fingerprint || rebuilding) {
    const stored = state.header.experiment;
    const number = (stored && before ? before.number : 0) + 1;
    const count = Math.min(MAX_TRIALS, Math.ceil(jobsLeft / 2));
    const trials = planTrials(config.search, rootGenome, evidence, number, count);
    const evolution = {
      fingerprint,
      number,
      jobsBefore: state.jobs.length,
      minutesBefore: spendOf(state).minutes,
      trials,
      ranges: rangesOf(evidence.layout, evidence.snapshot),
    };
    const results = rebuilding ?? (stored && state);
    const rules = new GeneRules(config.search, rootGenome);
    const best = bestRecorded(config.search, evidence, score).filter((genome) => rules.broken(genome).length === 0);
    const known = [rootGenome, ...genomesOf(results?.jobs ?? [])];
    const header = { evolution, additions: [...commits, ...suggest(config, best, trials, known, jobsLeft)] };
    if (results) rebuildFrom(store, experiment, await scoreAgain(results, score), header);
    else store.commit({ kind: "header", header });
  } else if (suggestions.length > jobsLeft) {
    // Additions wait for no budget, and a rebuild may have left more of them than this run may use.
    store.commit({ kind: "header", header: { additions: [...commits, ...suggestions.slice(0, jobsLeft)] } });
  }
  await saveEvidence(workspace.stateDir, evidence);
  const budget = evolutionBudget(config.budget, state.header.evolution);
  return { budget: { ...budget, jobs: maxJobs ?? budget.jobs }, warnings };
}

/** Reads the records and scores the root as a run would, but writes nothing. */
export async function checkRecords(
  experiment: Experiment,
  root: string,
  env: Variables,
): Promise<{ summary: string; warnings: string[] }> {
  const reader = new StoreReader(folderDisk(experiment.workspace.stateDir));
  await reader.refresh();
  const { summary, warnings } = await readRecords(experiment, root, env, reader.state.facts);
  return { summary, warnings };
}

async function readRecords(
  experiment: Experiment,
  root: string,
  env: Variables,
  { measurements }: ExperimentFacts,
): Promise<{ evidence: Evidence; score: Scorer; rootGenome: Genome; summary: string; warnings: string[] }> {
  const settings = experiment.config.evaluator.records;
  if (!settings) throw new RangeError("The experiment has no records");
  const rootGenome = await withGenomeReader(experiment, (read) => read(root));
  const { layout, snapshot, summary, warnings } = await gatherRecords(experiment, settings, env, rootGenome);
  const last = measurements.findLast(({ commit, purpose }) => commit === root && purpose === "search");
  const evidence = { layout, snapshot, lastRoot: last && { genomeKey: genomeKey(rootGenome), metrics: last.metrics } };
  const score = createScorer(evidence);
  const { failure } = score(rootGenome);
  if (!failure) return { evidence, score, rootGenome, summary, warnings };
  const looser = settings.maxAgeDays === undefined ? '"radius"' : '"radius" or "maxAgeDays"';
  throw new UserError(
    `The records say too little about the root's configuration (no-evidence). ${failure.detail} Read: ${summary}.`,
    `Add records of it, raise ${looser} or lower "minSupport" in "evaluator.records", or start from a commit with a configuration that has run.`,
    "records-unavailable",
    { key: ["evaluator", "records"] },
  );
}

/** The first jobs of an evolution: those of the best recorded configurations and of the trials that are not stored yet. */
function suggest(
  { search }: Config,
  best: readonly Genome[],
  trials: readonly Genome[],
  stored: readonly Genome[],
  jobsLeft: number,
): Suggestion[] {
  const known = new Set(stored.map(genomeKey));
  const isNew = (genome: Genome): boolean => !known.has(genomeKey(genome));
  const recorded = best
    .slice(0, MAX_SUGGESTIONS)
    .filter(isNew)
    .slice(0, Math.max(1, jobsLeft - trials.length));
  for (const genome of recorded) known.add(genomeKey(genome));
  return [
    ...recorded.map((genome) => ({ genome })),
    ...trials.filter(isNew).map((genome) => ({ genome, operator: "trial" })),
  ]
    .slice(0, jobsLeft)
    .map((suggestion, index) => ({ ...suggestion, island: at(search.islands, index % search.islands.length) }));
}

function genomesOf(jobs: readonly StoredJob[]): Genome[] {
  return jobs.map(({ plan }) => traitsOf(plan).genome).filter((genome) => genome !== null);
}

/** Where the records came from does not change a score. */
function fingerprintOf({ layout, snapshot }: Evidence): string {
  const { metrics, diversity, weights, radius, neighbors, minSupport } = layout.settings;
  const parts = [layout.genes, layout.metrics, metrics, diversity, weights, radius, neighbors, minSupport, snapshot];
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
}

/** A score from records is an estimate and no measurement, so a new snapshot replaces it. */
async function scoreAgain({ jobs, facts }: Results, score: Scorer): Promise<Results> {
  const [first] = facts.measurements;
  const scored = new Set(facts.measurements.filter(({ purpose }) => purpose === "search").map(({ commit }) => commit));
  const again = ({
    commit,
    job,
    genome,
  }: CandidateFact): { failure: Failure | null; measurements: MeasurementFact[] } => {
    const { measurement, failure } = score(genome);
    const taken = { commit, job, timeMs: Date.now(), host: hostname(), commands: first?.commands ?? "" };
    const fact = measurement && {
      ...measurement,
      ...taken,
      purpose: "search" as const,
      inputSeed: null,
      reference: null,
    };
    return { failure, measurements: fact ? [fact] : [] };
  };

  const candidates = new Map(facts.candidates.map((fact) => [fact.job, fact]));
  const measurements = [
    ...facts.candidates.filter(({ origin }) => origin === "root").flatMap((root) => again(root).measurements),
    ...facts.measurements.filter(({ purpose }) => purpose !== "search"),
  ];
  const rescored: StoredJob[] = [];
  for (const job of jobs) {
    const { result, ingestion } = job;
    const candidate = result?.facts?.candidates[0] ?? candidates.get(job.ordinal);
    // What failed its check, or had the files of another, never met the records.
    const hasMeasured = ingestion ? scored.has(candidate?.commit ?? "") : Boolean(result?.facts?.measurements.length);
    const wasScored =
      ingestion?.failure?.reason !== "duplicate" && (hasMeasured || result?.failure?.reason === "no-evidence");
    if (!result || !candidate || !wasScored) {
      rescored.push(job);
      continue;
    }
    const { failure, measurements: own } = again(candidate);
    if (ingestion) measurements.push(...own);
    const waiting = result.facts && { facts: { ...result.facts, measurements: own } };
    rescored.push({ ...job, result: { ...result, failure, ...waiting } });
    // The editor runs this in the process that answers the user.
    await new Promise(setImmediate);
  }
  return { jobs: rescored, facts: { ...facts, measurements } };
}
