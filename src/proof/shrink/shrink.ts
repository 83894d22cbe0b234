import { type KeptPart, type ProofOptions, type Shrunk, UserError } from "../../contract";
import { withTrialCheckout } from "../../evaluation";
import { GitObjects, readCommit, subjectOf, writeCommit } from "../../git";
import { countOf, shortHash } from "../../present";
import { at, fromScores, minimize, type Objective } from "../../search";
import { type ReadExperiment, requireComparable } from "../comparable";
import { shrunkMessage } from "./message";
import { type Part, splitChange } from "./parts";
import { storeShrunk } from "./store";
import { pilotEvaluations, Trials } from "./trials";

export const DEFAULT_MAX_EVALUATIONS = 300;

export interface ShrinkOptions extends ProofOptions {
  readonly maxEvaluations?: number | undefined;
}

/** A commit on the root with only these parts; one tree has one commit. Null when they leave a gene unreadable. */
type CommitWith = (parts: readonly Part[]) => Promise<string | null>;

/** Finds a small part of the change from the root to `original` that is as good, and commits it on the root. */
export async function shrinkCommit(
  source: ReadExperiment,
  original: string,
  options: ShrinkOptions = {},
): Promise<Shrunk> {
  const { experiment } = source;
  const { search } = experiment.config;
  const { maxEvaluations = DEFAULT_MAX_EVALUATIONS, onProgress } = options;
  const standings = await requireComparable(source);
  const { isNoisy } = standings;
  const root = standings.root.commit;
  assertBudget(maxEvaluations, isNoisy);
  const objects = new GitObjects(experiment.workspace.top);
  try {
    const [base, whole] = await Promise.all([readCommit(objects, root), readCommit(objects, original)]);
    if (base.tree === whole.tree) {
      throw new UserError(`${shortHash(original)} does not differ from the root.`, "Name another commit.", "no-gain");
    }
    const { files, treeWith } = await splitChange(objects, experiment, base.tree, whole.tree);
    const hunksBefore = files.flat().length;
    const commitTree = (tree: string, message: string): Promise<string> =>
      writeCommit(objects, { tree, parents: [root], seconds: Math.max(base.seconds, whole.seconds) + 1, message });
    const commitWith: CommitWith = async (parts) => {
      const tree = await treeWith(parts);
      if (tree === base.tree || tree === whole.tree) return tree === base.tree ? root : original;
      return tree && commitTree(tree, "Try a part of a change");
    };

    onProgress?.(`Measuring the root and ${shortHash(original)}, which has ${countOf(hunksBefore, "hunk")}`);
    return await withTrialCheckout(experiment, options, 0, (wholeCheckout) =>
      withTrialCheckout(experiment, options, 1, async (trialCheckout) => {
        const trials = await Trials.start({
          search,
          isNoisy,
          yardstick: standings.of(root)?.measured ?? undefined,
          maxEvaluations,
          root,
          whole: original,
          wholeCheckout,
          trialCheckout,
        });
        if (await trials.isAsGood(root)) throw nothingToKeep(original);
        const { kept, isMinimal } = await minimize(files, async (parts) => {
          const spent = `${trials.evaluations} of at most ${maxEvaluations} evaluations`;
          onProgress?.(`Trying ${parts.length} of ${hunksBefore} hunks (${spent})`);
          const commit = await commitWith(parts);
          return commit !== null && trials.isAsGood(commit);
        });

        onProgress?.("Measuring what each kept hunk contributes");
        const best = (await commitWith(kept)) ?? original;
        const measured = await measureParts(search.objectives, trials, commitWith, { root, best, kept });
        options.signal?.throwIfAborted();
        const message = shrunkMessage({ commit: original, message: whole.message }, kept);
        const { tree } = await readCommit(objects, best);
        const commit = await commitTree(tree, message);
        const { evaluations } = trials;
        const shrunk = { commit, original, hunksBefore, hunksAfter: kept.length, evaluations, isMinimal, ...measured };
        await storeShrunk(experiment, standings, shrunk, { tree, subject: subjectOf(message) });
        return shrunk;
      }),
    );
  } finally {
    await objects.close();
  }
}

/** A part's contribution is what is lost when it alone is left out. */
async function measureParts(
  objectives: readonly Objective[],
  trials: Trials,
  commitWith: CommitWith,
  { root, best, kept }: { root: string; best: string; kept: readonly Part[] },
): Promise<Pick<Shrunk, "baseline" | "objectives" | "parts">> {
  const scores = (await trials.scoresOf(best)) ?? [];
  const parts: KeptPart[] = [];
  for (const part of kept) {
    const rest = await commitWith(kept.filter((other) => other !== part));
    const without = rest === null ? null : await trials.scoresOf(rest);
    const gains = without?.map((score, objective) => at(scores, objective) - score);
    parts.push({
      path: part.path,
      description: part.description,
      contribution: gains ? fromScores(objectives, gains) : null,
      failureWithout: rest === null ? "conflict" : trials.failureOf(rest),
    });
  }
  const baseline = fromScores(objectives, (await trials.scoresOf(root)) ?? []);
  return { baseline, objectives: fromScores(objectives, scores), parts };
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
