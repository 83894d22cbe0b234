import { type Experiment, type ProofOptions, termsOf, toVerdictCheck, UserError, type Verification } from "../contract";
import { CommitFailed, type TrialCheckout, withTrialCheckout } from "../evaluation";
import { countOf, shortHash } from "../present";
import {
  at,
  combineMeasurements,
  compareInPairs,
  DEFAULT_MAX_ROUNDS,
  type Design,
  fewestRounds,
  judgeMeasurement,
  type Measurement,
  metricOf,
  NO_FACTS,
  planLooks,
  Random,
  ROOT_ORDINAL,
  type Standings,
} from "../search";
import { submitRequest } from "../store";
import { type ReadExperiment, requireComparable } from "./comparable";

export const MAX_ROUNDS = 500;
const DEFAULT_CANDIDATES = 5;
/** The search has seen `command` repeat itself on the root, but it has never run the holdout. */
const EXACT_ROUNDS = { command: 3, holdout: 5 };

export interface VerifyOptions extends ProofOptions {
  /** The cap; fewer rounds are taken when they settle the question. */
  readonly maxRounds?: number | undefined;
  /** Under noise, exactly this many. */
  readonly rounds?: number | undefined;
}

interface Session {
  readonly experiment: Experiment;
  readonly isNoisy: boolean;
  readonly design: Design;
  readonly rootCheckout: TrialCheckout;
}

/** Measures each commit against the root, and stores each verdict as it is reached. No commits means the front's. */
export async function verifyCommits(
  source: ReadExperiment,
  commits: readonly string[],
  options: VerifyOptions = {},
): Promise<Verification[]> {
  const { experiment } = source;
  const standings = await requireComparable(source);
  const { isNoisy, root } = standings;
  if (experiment.config.evaluator.records && experiment.config.evaluator.holdout === undefined) {
    throw new UserError(
      "Scores from records cannot be measured again: the same records give the same estimate, which proves nothing.",
      'Serve the candidate with `loreley serve` and compare its outcomes, or set "evaluator.holdout".',
      "bad-call",
    );
  }
  const chosen = commits.length > 0 ? [...new Set(commits)] : defaultCandidates(standings);
  const design = designFor(chosen.length * experiment.config.search.objectives.length, options);
  options.onProgress?.(`Preparing the root ${shortHash(root.commit)}`);
  return withTrialCheckout(experiment, options, 0, async (rootCheckout) => {
    await rootCheckout.prepare(root.commit);
    const verifications: Verification[] = [];
    for (const [index, commit] of chosen.entries()) {
      const say = (text: string): void =>
        options.onProgress?.(`${shortHash(commit)} (${index + 1} of ${chosen.length}): ${text}`);
      const verification = await withTrialCheckout(experiment, options, 1, (checkout) =>
        verifyOne({ experiment, isNoisy, design, rootCheckout }, checkout, commit, say),
      );
      // Ctrl-C reaches git and the evaluator too, and what it breaks is no verdict.
      options.signal?.throwIfAborted();
      const { holdout, command } = experiment.config.evaluator;
      const terms = termsOf(experiment.config, source.state.header.evolution);
      const check = toVerdictCheck(verification, { terms, ran: holdout ?? command ?? null, timeMs: Date.now() });
      await submitRequest(experiment, { kind: "facts", facts: { ...NO_FACTS, checks: [check] } });
      verifications.push(verification);
    }
    return verifications;
  });
}

/** Spread evenly along the front, from the best on the first objective to the other end. */
function defaultCandidates(standings: Standings): string[] {
  const commits = standings.front().flatMap(({ commit, ordinal }) => (ordinal === ROOT_ORDINAL ? [] : [commit]));
  if (commits.length === 0) {
    throw new UserError(
      "No candidate has beaten the root, so there is nothing to verify.",
      "Search on with `loreley run --max-jobs N`, or name a commit.",
      "no-gain",
    );
  }
  if (commits.length <= DEFAULT_CANDIDATES) return commits;
  const step = (commits.length - 1) / (DEFAULT_CANDIDATES - 1);
  return Array.from({ length: DEFAULT_CANDIDATES }, (_, index) => at(commits, Math.round(index * step)));
}

function designFor(comparisons: number, { rounds, maxRounds = DEFAULT_MAX_ROUNDS }: VerifyOptions): Design {
  const fewest = fewestRounds(comparisons);
  if ((rounds ?? maxRounds) < fewest) {
    throw new UserError(
      `${countOf(rounds ?? maxRounds, "round")} cannot tell a gain from noise in ${countOf(comparisons, "comparison")}.`,
      `Allow at least ${fewest}. A deterministic evaluator stops sooner.`,
      "bad-call",
    );
  }
  return rounds === undefined ? planLooks(comparisons, maxRounds) : planLooks(comparisons, rounds, 1);
}

async function verifyOne(
  { experiment: { config }, isNoisy, design, rootCheckout }: Session,
  checkout: TrialCheckout,
  commit: string,
  say: (text: string) => void,
): Promise<Verification> {
  const { objectives, archive, seed } = config.search;
  const holdout = config.evaluator.holdout !== undefined;
  const taken: Measurement[] = [];
  const measure = async (side: TrialCheckout): Promise<number[]> => {
    const measurement = await side.measure(config.evaluator.holdout);
    if (side === checkout) taken.push(measurement);
    return objectives.map(({ name }) => metricOf(measurement.metrics, name) ?? Number.NaN);
  };
  try {
    say("setting up and checking");
    await checkout.prepare(commit);
    const { verdict, intervals, rounds, isExact } = await compareInPairs({
      objectives,
      epsilon: archive.epsilon,
      design,
      exactRounds: isNoisy ? null : EXACT_ROUNDS[holdout ? "holdout" : "command"],
      random: new Random(seed, "verify", commit),
      reference: () => measure(rootCheckout),
      candidate: () => measure(checkout),
      onRound: (round) => say(`round ${round} of at most ${design.looks.at(-1)}`),
    });
    const failure = judgeMeasurement(
      { ...config.search, measures: null },
      await withConstraints(config, checkout, taken),
    );
    if (failure) throw new CommitFailed(commit, failure);
    const compared = Object.fromEntries(objectives.map(({ name }, index) => [name, at(intervals, index)]));
    const method = isExact ? "exact" : "signed-rank";
    return { commit, verdict, objectives: compared, rounds, method, holdout, detail: null };
  } catch (error) {
    // A root that fails says nothing about the candidate.
    if (!(error instanceof CommitFailed) || error.commit !== commit) throw error;
    const { detail } = error.failure;
    return { commit, verdict: "failed", objectives: {}, rounds: taken.length, method: null, holdout, detail };
  }
}

/** The medians of the rounds. A constrained metric that the holdout does not report comes from `evaluator.command`. */
async function withConstraints(
  { search, evaluator }: Experiment["config"],
  checkout: TrialCheckout,
  taken: readonly Measurement[],
): Promise<Measurement> {
  const medians = combineMeasurements(taken);
  const isComplete = search.constraints.every(({ name }) => metricOf(medians.metrics, name) !== undefined);
  if (isComplete || evaluator.holdout === undefined) return medians;
  return { ...medians, metrics: { ...(await checkout.measure()).metrics, ...medians.metrics } };
}
