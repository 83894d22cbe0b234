// An evaluator that measures the main checkout or an installed copy gives every candidate the root's score.
import { type Experiment, type Finding, type Noise, warning } from "../../contract";
import { CommitFailed, type TrialCheckout } from "../../evaluation";
import { editTree, GitObjects, readCommit, writeCommit } from "../../git";
import { metricOf } from "../../search";
import { nameFiles, type RootFile } from "./files";

/** A syntax error in about every language and data format. */
const RUBBISH = ")(][ \"' broken on purpose by loreley doctor\n";
/** The noise is estimated from few rounds, so only a value far outside it counts, and only when it recurs. */
const NOTICED_DEVIATIONS = 4;
const NOISY_ROUNDS = 3;

export interface Sabotage {
  readonly experiment: Experiment;
  readonly root: string;
  /** It has been set up on the root, as a worker's checkout has when a candidate arrives. */
  readonly checkout: TrialCheckout;
  readonly noise: Readonly<Record<string, Noise>>;
}

/** Overwrites the files in the checkout, and finds fault unless the measuring command fails or its objectives move. */
export async function checkBreakageIsNoticed(sabotage: Sabotage, files: readonly RootFile[]): Promise<Finding[]> {
  const { experiment, root, checkout } = sabotage;
  const broken = await commitBroken(experiment, root, files);
  const failedStage = await stageThatFails(checkout, broken);
  if (failedStage === "setup") return [];
  // The check may test the worktree while the command measures something else, so its failure is not enough.
  const isCheckFailing = failedStage !== null;
  if (await movesAnObjective(sabotage)) return [];

  const problem = `The evaluator ignores its worktree: with ${nameFiles(files)} broken there, "evaluator.command" still gave the root's values.`;
  if (isCheckFailing && experiment.config.evaluator.keep.length > 0) {
    const remedy =
      'If it measured what an earlier check built in "evaluator.keep", all is well. Else use relative paths in it.';
    return [
      warning(
        "evaluator",
        `With ${nameFiles(files)} broken, the check failed but the measurement did not change.`,
        remedy,
      ),
    ];
  }
  const remedy =
    "Make it build and read the files in its working folder, and fail when it cannot: no absolute path, " +
    '$LORELEY_WORKSPACE or installed copy. "evaluator.setup" does not run for each candidate, so it must not build or copy them.';
  return [{ topic: "evaluator", level: "error", problem, remedy }];
}

async function movesAnObjective({ experiment, checkout, noise }: Sabotage): Promise<boolean> {
  const { epsilon } = experiment.config.search.archive;
  let moved = Object.entries(noise);
  try {
    for (
      let round = 0;
      round < NOISY_ROUNDS && moved.some(([, { deviation }]) => round === 0 || deviation > 0);
      round++
    ) {
      const { metrics } = await checkout.measure();
      moved = moved.filter(
        ([name, { median, deviation }]) =>
          Math.abs((metricOf(metrics, name) ?? median) - median) > epsilon + NOTICED_DEVIATIONS * deviation,
      );
    }
  } catch (error) {
    if (error instanceof CommitFailed) return true;
    throw error;
  }
  return moved.length > 0;
}

async function stageThatFails(checkout: TrialCheckout, commit: string): Promise<string | null> {
  try {
    await checkout.prepare(commit);
    return null;
  } catch (error) {
    if (error instanceof CommitFailed) return error.stage;
    throw error;
  }
}

/** No ref points at the commit, so git collects it in time. */
async function commitBroken({ workspace }: Experiment, root: string, files: readonly RootFile[]): Promise<string> {
  const objects = new GitObjects(workspace.top);
  try {
    const [{ seconds }, id] = await Promise.all([readCommit(objects, root), objects.write("blob", RUBBISH)]);
    const tree = await editTree(workspace.top, root, { added: files.map((file) => ({ ...file, id })) });
    return await writeCommit(objects, { tree, parents: [root], seconds, message: "Break the code on purpose" });
  } finally {
    await objects.close();
  }
}
