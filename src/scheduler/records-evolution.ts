import { createHash } from "node:crypto";
import { hostname } from "node:os";
import {
  type Budget,
  type Config,
  type Experiment,
  type Failure,
  type RecordsConfig,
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
  type Gathered,
  gatherRecords,
  RECORDS_FILE,
  type Scorer,
} from "../records";
import { at, type CandidateFact, type Genome, genomeKey, type MeasurementFact, traitsOf } from "../search";
import { evolutionBudget, folderDisk, replaceFile, type Store, spendOf } from "../store";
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
  const { layout, snapshot, score, rootGenome, warnings } = await readRecords(
    experiment,
    config.evaluator.records,
    root,
    env,
  );
  const { state } = store;
  const before = state.header.evolution;
  const fingerprint = fingerprintOf({ layout, snapshot });

  if (fingerprint !== before?.fingerprint || rebuilding) {
    const stored = state.header.experiment;
    const evolution = {
      fingerprint,
      number: (stored && before ? before.number : 0) + 1,
      jobsBefore: state.jobs.length,
      minutesBefore: spendOf(state).minutes,
    };
    const results = rebuilding ?? (stored && state);
    const jobsLeft = maxJobs === undefined ? config.budget.jobs : maxJobs - state.jobs.length;
    const additions = [
      ...state.header.additions.filter((addition) => "commit" in addition),
      ...suggest(
        config,
        bestRecorded(config.search, snapshot, score),
        [rootGenome, ...genomesOf(results?.jobs ?? [])],
        jobsLeft,
      ),
    ];
    const header = { evolution, additions };
    if (results) rebuildFrom(store, experiment, await scoreAgain(results, score), header);
    else store.commit({ kind: "header", header });
  }
  await replaceFile(folderDisk(workspace.stateDir), RECORDS_FILE, Buffer.from(JSON.stringify({ layout, snapshot })));
  const budget = evolutionBudget(config.budget, state.header.evolution);
  return { budget: { ...budget, jobs: maxJobs ?? budget.jobs }, warnings };
}

/** Reads the records and scores the root as a run would, but writes nothing. */
export async function checkRecords(
  experiment: Experiment,
  root: string,
  env: Variables,
): Promise<{ summary: string; warnings: string[] }> {
  const { records } = experiment.config.evaluator;
  if (!records) throw new RangeError("The experiment has no records");
  const { summary, warnings } = await readRecords(experiment, records, root, env);
  return { summary, warnings };
}

async function readRecords(
  experiment: Experiment,
  settings: RecordsConfig,
  root: string,
  env: Variables,
): Promise<Gathered & { score: Scorer; rootGenome: Genome }> {
  const gathered = await gatherRecords(experiment, settings, env);
  const score = createScorer(gathered.layout, gathered.snapshot);
  const rootGenome = await withGenomeReader(experiment, (read) => read(root));
  const { failure } = score(rootGenome);
  if (!failure) return { ...gathered, score, rootGenome };
  const looser = settings.maxAgeDays === undefined ? '"radius"' : '"radius" or "maxAgeDays"';
  throw new UserError(
    `The records say too little about the root's configuration (no-evidence). ${failure.detail} Read: ${gathered.summary}.`,
    `Add records of it, raise ${looser} or lower "minSupport" in "evaluator.records", or start from a commit with a configuration that has run.`,
    "records-unavailable",
    { key: ["evaluator", "records"] },
  );
}

/** The first jobs of an evolution: those of the best recorded configurations that are not stored yet. */
function suggest(
  { search }: Config,
  best: readonly Genome[],
  stored: readonly Genome[],
  jobsLeft: number,
): Suggestion[] {
  const known = new Set(stored.map(genomeKey));
  return best
    .slice(0, MAX_SUGGESTIONS)
    .filter((genome) => !known.has(genomeKey(genome)))
    .slice(0, Math.max(0, jobsLeft))
    .map((genome, index) => ({ genome, island: at(search.islands, index % search.islands.length) }));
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
