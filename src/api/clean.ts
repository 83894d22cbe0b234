import { dirname, join } from "node:path";
import type { Experiment } from "../contract";
import { removeRefs } from "../git";
import { listFolder, removeTree, sweepScratch } from "../host";
import { assertNotDetached, lockExperiment } from "../store";

/** Removes the experiment's results, logs and refs. It reads none of them, so it also removes damaged ones. */
export async function cleanExperiment(experiment: Experiment): Promise<void> {
  const { stateDir, copyDir } = experiment.workspace;
  assertNotDetached(experiment);
  const lock = await lockExperiment(experiment, "edit");
  try {
    // The copy goes first, or it would be taken for a backup that was put there.
    if (copyDir !== stateDir) removeTree(copyDir);
    // Results go before their refs, so that no stored result is ever left without its commit.
    for (const name of listFolder(stateDir)
      .filter((name) => name !== "lock")
      .sort()
      .reverse()) {
      removeTree(join(stateDir, name));
    }
    await removeRefs(experiment);
  } finally {
    lock.release();
  }
  removeTree(stateDir);
  for (const parent of [dirname(stateDir), dirname(copyDir)])
    if (listFolder(parent).every((name) => name === ".gitignore")) removeTree(parent);
  sweepScratch();
}
