import { type ProofOptions, ProofStopped, type Shrunk, UserError } from "../../contract";
import { withSameCopies, withTrialCheckout } from "../../evaluation";
import { GitObjects } from "../../git";
import { countOf, shortHash } from "../../present";
import { type ExperimentStandings, gatesOf } from "../../store";
import { type ReadExperiment, requireComparable } from "../comparable";
import { KnownNoise } from "../known-noise";
import { Notebook } from "../notebook";
import { Pace } from "../pace";
import { Judge, pilotEvaluations } from "./judge";
import { contrastsOf, type Division, FEW_HUNKS, mostSingleHunks, Variants } from "./levels";
import { expectedEvaluations, prune } from "./prune";
import { type Outcome, storeResult } from "./result";
import { OutOfEvaluations, Trials } from "./trials";

export const DEFAULT_MAX_EVALUATIONS = 300;
/** A second call goes on from the first one's measurements, unless the machine has had this long to change. */
const REUSE_MS = 24 * 60 * 60 * 1000;

export interface ShrinkOptions extends ProofOptions {
  readonly maxEvaluations?: number | undefined;
}

/**
 * Finds a small part of the change from the root to `original` that is as good, and commits it on the root. When it is
 * stopped after it has removed something, it gives what it has.
 */
export async function shrinkCommit(
  source: ReadExperiment,
  original: string,
  options: ShrinkOptions = {},
): Promise<Shrunk> {
  const { experiment } = source;
  const standings = await requireComparable(source);
  const notebook = new Notebook(experiment, "shrink");
  // Ctrl-C ends git too, so the result is stored through a git process of its own.
  const withVariants = async <T>(use: (variants: Variants) => Promise<T>): Promise<T> => {
    const objects = new GitObjects(experiment.workspace.top);
    return use(new Variants(objects, experiment, standings.root.commit, original)).finally(() => objects.close());
  };
  try {
    const outcome = await withVariants((variants) =>
      reduce({ source, standings, notebook, variants, original }, options),
    );
    return await withVariants((variants) => storeResult(source, variants, notebook, outcome));
  } catch (error) {
    if (!options.signal?.aborted) throw error;
    throw new ProofStopped(
      "Interrupted before anything could be removed. The measurements so far are kept.",
      "Shrink it again to go on from there.",
    );
  } finally {
    await notebook.save();
  }
}

interface Work {
  readonly source: ReadExperiment;
  readonly standings: ExperimentStandings;
  readonly notebook: Notebook;
  readonly variants: Variants;
  readonly original: string;
}

async function reduce(
  { source, standings, notebook, variants, original }: Work,
  options: ShrinkOptions,
): Promise<Outcome> {
  const { experiment, state } = source;
  const { search } = experiment.config;
  const { maxEvaluations = DEFAULT_MAX_EVALUATIONS, onProgress, signal } = options;
  const root = standings.root.commit;
  const { isNoisy } = new KnownNoise(search, state.facts.measurements);
  assertBudget(maxEvaluations, isNoisy);
  const before = await variants.divide(original, mostSingleHunks(isNoisy));
  const [hunksBefore, unitsBefore] = [before.parts.length, before.units.length];
  if (hunksBefore === 0) {
    throw new UserError(`${shortHash(original)} does not differ from the root.`, "Name another commit.", "no-gain");
  }
  const held = state.facts.candidates.find(({ commit }) => commit === original)?.edits ?? [];
  const edits = standings.edits.filter(({ job }) => held.includes(job)).sort((a, b) => a.job - b.job);
  const byEdit = variants.byEdit(edits, contrastsOf(standings));

  const pace = new Pace(standings);
  let step = `Measuring the root and ${shortHash(original)} with its ${countOf(hunksBefore, "hunk")}`;
  let expected = pilotEvaluations(isNoisy) + (isNoisy ? 12 : 2) * unitsBefore;
  const report = (done: number): void => {
    // A guess that has run out grows with the work, so the time that is left never reads as none.
    const left = Math.min(maxEvaluations - done, Math.max(expected - done, Math.ceil(done / 5)));
    const spent = `${done} of at most ${maxEvaluations} evaluations`;
    onProgress?.(`${step}: ${spent}${pace.leftText(left)}`, done / (done + left));
  };
  report(0);

  const pinned = await withSameCopies(experiment, root);
  return withTrialCheckout(pinned, options, 0, (first) =>
    withTrialCheckout(pinned, options, 1, async (second) => {
      const trials: Trials = new Trials({
        root,
        whole: original,
        gates: gatesOf(standings),
        search,
        isNoisy,
        maxEvaluations,
        yardstick: standings.of(root)?.measured ?? undefined,
        checkouts: [first, second],
        stored: notebook
          .ownAmong(state.facts.measurements)
          .filter(({ timeMs }) => Date.now() - (timeMs ?? 0) < REUSE_MS),
        async onMeasured(taken) {
          notebook.note(taken.commit, taken, taken.reference);
          await notebook.saveIfDue();
        },
        onEvaluation() {
          if (trials.evaluations === 0) return pace.restart();
          pace.tick();
          report(trials.evaluations);
        },
      });
      const judge = await Judge.start(trials);
      if (!judge) throw nothingToKeep(original);
      const outcome = { judge, hunksBefore, edits, droppedEdits: byEdit.dropped };
      try {
        if (edits.length > 1) {
          step = `Trying to leave out each of ${countOf(edits.length, "edit")}`;
          const later = hunksBefore > edits.length ? expectedEvaluations(judge, unitsBefore) : 0;
          expected = trials.evaluations + expectedEvaluations(judge, edits.length) + later;
          await prune(judge, byEdit);
        }
        const pruneUnits = (division: Division): Promise<void> => {
          const { length } = division.units;
          step = `Trying to leave out each of ${countOf(length, isBundled(division) ? "bundle" : "hunk")}`;
          expected = trials.evaluations + expectedEvaluations(judge, length);
          return prune(judge, division);
        };
        const coarse = await variants.divide(judge.smallest, FEW_HUNKS);
        await pruneUnits(coarse);
        if (isBundled(coarse)) {
          const fine = await variants.divide(judge.smallest, mostSingleHunks(isNoisy));
          if (!isBundled(fine) && fine.units.length > coarse.units.length - coarse.dropped.size) await pruneUnits(fine);
        }
        signal?.throwIfAborted();
        return { ...outcome, ending: "minimal" };
      } catch (error) {
        if (signal?.aborted && judge.smallest !== original) return { ...outcome, ending: "stopped" };
        if (error instanceof OutOfEvaluations) return { ...outcome, ending: "budget" };
        throw error;
      }
    }),
  );
}

function isBundled({ units, parts }: Division): boolean {
  return units.length < parts.length;
}

function assertBudget(maxEvaluations: number, isNoisy: boolean): void {
  const needed = pilotEvaluations(isNoisy);
  if (maxEvaluations >= needed) return;
  throw new UserError(
    `Comparing the whole change with the root takes ${needed} evaluations, and only ${maxEvaluations} are allowed.`,
    "Raise --max-evaluations.",
    "bad-call",
  );
}

function nothingToKeep(original: string): UserError {
  return new UserError(
    `The root is as good as ${shortHash(original)} in every objective, within noise, so no part of the change is worth keeping.`,
    `\`loreley verify ${shortHash(original)}\` measures the difference more closely.`,
    "no-gain",
  );
}
