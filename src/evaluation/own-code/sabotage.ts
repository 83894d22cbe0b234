// An evaluator that measures the main checkout or an installed copy gives every candidate the root's score. To find
// out, the code is broken in a scratch checkout: the measuring command must then fail, or its objectives move.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { type Experiment, type Noise, UserError } from "../../contract";
import { deviationOf, type Measurement, median, metricOf, type SearchSettings } from "../../search";
import { commitBroken, commitWithout } from "../gates/altered-commits";
import { CommitFailed, type TrialCheckout } from "../trial-checkout";
import { isOnlyTimed, programsOf } from "./judges";
import { nameFiles, type RootFile } from "./root-files";

/** The noise is estimated from few rounds, so only a value far outside it counts, and only when it recurs. */
const NOTICED_DEVIATIONS = 4;
const NOISY_ROUNDS = 3;

export interface Sabotage {
  readonly experiment: Experiment;
  readonly root: string;
  /** It has been set up on the root, as a worker's checkout has when a candidate arrives. */
  readonly checkout: TrialCheckout;
  readonly noise: Readonly<Record<string, Pick<Noise, "median" | "deviation">>>;
  /** Lends a second checkout. Null where no two will be in use at a time. */
  readonly withSecond: (<T>(use: (second: TrialCheckout) => Promise<T>) => Promise<T>) | null;
}

/**
 * "cached": only the check noticed, and the command may have measured what an earlier check built in `keep`.
 * "rewarded": a command that is only timed took less, and did not fail.
 */
export type Reaction = "noticed" | "rewarded" | "cached" | "ignored";

/** Throws when the set-up of a second checkout makes the first run that one's code. */
export async function breakFiles(sabotage: Sabotage, files: readonly RootFile[]): Promise<Reaction> {
  const { experiment, root, checkout, withSecond } = sabotage;
  if (!withSecond || experiment.config.evaluator.setup === undefined) return reactionOf(sabotage, checkout, files);
  return withSecond(async (second) => {
    await second.prepare(root);
    const reaction = await reactionOf(sabotage, checkout, files);
    const isSeen = (seen: Reaction): boolean => seen === "noticed" || seen === "rewarded";
    if (isSeen(reaction) || !isSeen(await reactionOf(sabotage, second, files))) return reaction;
    throw new UserError(
      `The checkouts share something that "evaluator.setup" writes: once a second was set up, the first no longer ran its own ${nameFiles(files)}. Jobs would get each other's scores.`,
      'Make the set-up install into its working folder, as with "python3 -m venv --system-site-packages .venv && .venv/bin/pip install -e .", and run the commands from there.',
      "wrong-code",
      { key: ["evaluator", "setup"] },
    );
  });
}

/** Whether the command starts a program that the check builds: one that is missing after the set-up, until the check has run. */
export async function startsOwnBuild({ experiment, root, checkout, withSecond }: Sabotage): Promise<boolean> {
  const { config, workspace } = experiment;
  const kept = programsOf(config.evaluator.command ?? "").filter(
    (path) => checkout.inner.owns(posix.join(workspace.prefix, path)) && existsSync(join(checkout.inner.dir, path)),
  );
  if (kept.length === 0 || !withSecond) return false;
  return withSecond(async ({ inner, step }) => {
    const setupFailure = await inner.moveTo(root, step);
    const missing = kept.map((path) => join(inner.dir, path)).filter((path) => !existsSync(path));
    if (setupFailure || missing.length === 0) return false;
    await inner.check(step);
    return missing.some(existsSync);
  });
}

export function noiseOf({ objectives, archive }: SearchSettings, ofRoot: readonly Measurement[]): Sabotage["noise"] {
  return Object.fromEntries(
    objectives.map(({ name }) => {
      const values = ofRoot.flatMap(({ metrics }) => metricOf(metrics, name) ?? []);
      return [name, { median: median(values), deviation: deviationOf(values, archive.epsilon) }];
    }),
  );
}

export function ignoredError(files: readonly RootFile[]): UserError {
  return new UserError(
    `The evaluator ignores its worktree: with ${nameFiles(files)} broken there, "evaluator.command" still gave the root's values.`,
    "Make it build and read the files in its working folder, and fail when it cannot: no absolute path, " +
      '$LORELEY_WORKSPACE or installed copy. "evaluator.setup" does not run for each candidate, so it must not build or copy them. ' +
      'If the code to improve is in another file, name that one alone in "editable". ' +
      'If it is right to give those values, set "evaluator.selfCheck" to false.',
    "wrong-code",
    { key: ["evaluator", "command"] },
  );
}

export function rewardedError(files: readonly RootFile[]): UserError {
  return new UserError(
    `A candidate that crashes would win: with ${nameFiles(files)} broken, "evaluator.command" cost less and still exited with 0.`,
    'Make it fail when the program does: in a script, use "set -e", and write to a file in place of a pipe. If the program cannot crash there, set "evaluator.selfCheck" to false.',
    "wrong-code",
    { key: ["evaluator", "command"] },
  );
}

async function reactionOf(sabotage: Sabotage, checkout: TrialCheckout, files: readonly RootFile[]): Promise<Reaction> {
  let isCheckFailing = false;
  // An evaluator may count files without reading them.
  for (const damage of ["overwrite", "remove"] as const) {
    const failedStage = await stageThatFails(
      checkout,
      await (damage === "remove" ? commitWithout : commitBroken)(
        sabotage.experiment.workspace.top,
        sabotage.root,
        files,
      ),
    );
    // The check may test the worktree while the command measures something else, so its failure is not enough.
    const reaction = failedStage === "setup" ? "noticed" : await measureBroken(sabotage, checkout);
    if (reaction !== "ignored") return reaction;
    isCheckFailing ||= failedStage !== null;
  }
  return isCheckFailing && sabotage.experiment.config.evaluator.keep.length > 0 ? "cached" : "ignored";
}

async function measureBroken({ experiment, noise }: Sabotage, checkout: TrialCheckout): Promise<Reaction> {
  const { search } = experiment.config;
  const { epsilon } = search.archive;
  let moved = Object.entries(noise);
  let isCheaper = isOnlyTimed(search);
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
      isCheaper &&= moved.every(([name, { median }]) => (metricOf(metrics, name) ?? median) < median);
    }
  } catch (error) {
    if (error instanceof CommitFailed) return "noticed";
    throw error;
  }
  return moved.length === 0 ? "ignored" : isCheaper ? "rewarded" : "noticed";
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
