// The user's uncommitted work, compared as `verify` compares a candidate. It needs no run, and stores nothing.
import { randomInt } from "node:crypto";
import { type Experiment, UserError, type Verification } from "../contract";
import { CommitFailed, sortRootFiles, type TrialMeasuring, withSameCopies, withTrialCheckout } from "../evaluation";
import { checkRepository, findCommit, fromRaw, resolveRoot, snapshotWorkingTree } from "../git";
import { leftOutText, shortHash } from "../present";
import { at, type Compared, freshInputSeed, type Measurement, NO_FACTS, PROBE, Random } from "../search";
import { readStandings } from "../store";
import type { ReadExperiment } from "./comparable";
import { KnownNoise } from "./known-noise";
import { Notebook } from "./notebook";
import { assertApart } from "./verify/apart";
import type { Evidence, PreparedSide } from "./verify/checks/check";
import { measureInRounds, type Round } from "./verify/rounds";
import { concludeFrom, concludeFromFailure } from "./verify/verdict";
import { designFor, type VerifyOptions } from "./verify/verify";

/** No search need have seen the benchmark repeat itself, so it must agree more often than in `verify`. */
const EXACT_ROUNDS = 5;
/** Of the base alone, for its units, cases and noise. */
const FIRST_MEASUREMENTS = 2;

export interface WorkingTree {
  readonly base: string;
  readonly commit: string;
  /** Changed paths that are measured as the base has them, each with the reason. */
  readonly leftOut: ReadonlyMap<string, string>;
}

/**
 * The working tree as it is now, less what an agent may not change: both sides must have the same tests and benchmark.
 * `against` is a revision to take in place of the root.
 */
export async function captureWorkingTree(source: ReadExperiment, against?: string): Promise<WorkingTree> {
  const { experiment, state } = source;
  const { config, workspace } = experiment;
  if (config.evaluator.records) {
    const remedy = "Commit it, and serve it with `loreley serve`.";
    throw new UserError("An experiment that scores from records cannot measure a change.", remedy, "bad-call");
  }
  const base =
    against === undefined
      ? await resolveRoot(experiment, state.header.experiment)
      : await findCommit(workspace.top, against);
  if (!base) throw new UserError(`"${against}" names no commit.`, 'Name one such as "HEAD".', "bad-call");
  await checkRepository(workspace, base);
  const { genes, scope } = await sortRootFiles(experiment, base, true);
  const genePaths = new Set(genes.map(({ rawPath }) => fromRaw(rawPath)));
  const snapshot = await snapshotWorkingTree(workspace.top, base, (path) => (genePaths.has(path) ? null : scope(path)));
  // The config is often uncommitted, and is in force all the same.
  const configPath = workspace.prefix + workspace.configPath.slice(workspace.dir.length + 1);
  const leftOut = new Map([...snapshot.leftOut].filter(([path]) => path !== configPath));
  if (snapshot.commit) return { base, commit: snapshot.commit, leftOut };
  throw new UserError(
    `The working tree holds no change from ${shortHash(base)} that can be measured. ${leftOutText(leftOut)}`.trim(),
    "Edit the code and save it, then measure again.",
    "no-gain",
  );
}

export async function measureWorkingTree(
  source: ReadExperiment,
  { base, commit }: WorkingTree,
  options: VerifyOptions = {},
): Promise<Verification> {
  // Whoever tries change after change would fit them to the holdout, so that is kept for `verify`.
  const { config } = source.experiment;
  const evaluator = { ...config.evaluator, holdout: undefined };
  const plain = { ...source.experiment, config: { ...config, evaluator, challenger: null } };
  const experiment = await withSameCopies(plain, base);
  options.onProgress?.(`Setting up and checking ${shortHash(base)}`);
  return withTrialCheckout(experiment, options, 0, async (ofBase) => {
    const root = { commit: base, checkout: ofBase, stages: await ofBase.prepare(base) };
    options.onProgress?.("Setting up and checking the working tree");
    return withTrialCheckout(experiment, options, 1, async (checkout) => {
      const rounds: Round[] = [];
      try {
        const candidate = { commit, checkout, stages: await checkout.prepare(commit) };
        return await compare({ experiment, root, candidate, rounds, options }, source);
      } catch (error) {
        options.signal?.throwIfAborted();
        if (!(error instanceof CommitFailed) || error.commit !== commit) throw error;
        return concludeFromFailure(experiment, error, rounds.length);
      }
    });
  });
}

interface Pairing {
  readonly experiment: Experiment;
  readonly root: PreparedSide;
  readonly candidate: PreparedSide;
  readonly rounds: Round[];
  readonly options: VerifyOptions;
}

async function compare(pairing: Pairing, { state }: ReadExperiment): Promise<Verification> {
  const { experiment, root, candidate, rounds, options } = pairing;
  const { config } = experiment;
  const { objectives, archive, seed } = config.search;
  const design = designFor(objectives.length, options);
  // It is never saved: it only makes the facts by which noise is recognised.
  const notebook = new Notebook(experiment, "verify");
  const noise = new KnownNoise(config.search, state.facts.measurements);
  const first: Measurement[] = [];
  while (first.length < FIRST_MEASUREMENTS) first.push(await root.checkout.measure());
  for (const measurement of first) noise.add(notebook.note(root.commit, measurement, null));
  await assertApart(experiment, first, root, candidate);

  // No stored fact counts the calls, and a second one must not repeat the first one's inputs and order.
  const call = randomInt(2 ** 31);
  const freshSeed: Evidence["freshSeed"] = (...purpose) => freshInputSeed(seed, call, ...purpose);
  let measuring: TrialMeasuring = {};
  let ofRoot: Measurement | null = null;
  const measure = ({ checkout }: PreparedSide): Promise<Measurement> =>
    checkout.measure(undefined, first[0], measuring);
  const outcomes: (Compared | CommitFailed)[] = [];
  await measureInRounds([{ commit: candidate.commit, rounds, measure: () => measure(candidate) }], {
    rules: {
      objectives,
      epsilon: archive.epsilon,
      design,
      exactRounds: EXACT_ROUNDS,
      isKnownToVary: ({ name }) => noise.varies(name),
    },
    random: new Random(seed, "working-tree", call),
    async measureRoot() {
      ofRoot = await measure(root);
      return ofRoot;
    },
    async beforeRound() {
      measuring = { inputSeed: freshSeed("round", rounds.length), withMemory: rounds.length === 0 };
      options.onProgress?.(`Round ${rounds.length + 1} of at most ${design.looks.at(-1)}`);
    },
    onRound: ({ commit }, round) =>
      noise.add(notebook.note(commit, round.candidate, { commit: root.commit, metrics: round.root })),
    onEnd: async (_, outcome) => void outcomes.push(outcome),
  });
  const compared = at(outcomes, 0);
  if (compared instanceof CommitFailed) throw compared;

  const standings = readStandings({ facts: NO_FACTS }, config.search, config);
  const evidence = { ...pairing, standings, storedChecks: [], compared, ofRoot, freshSeed, store: async () => {} };
  const verification = await concludeFrom(evidence);
  options.signal?.throwIfAborted();
  // No challenger is called, as each try would cost an agent's call.
  return { ...verification, checks: verification.checks?.filter(({ name }) => name !== PROBE) };
}
