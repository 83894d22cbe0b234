import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Experiment } from "../contract";
import { removeRefs } from "../git";
import { listFolder, sweepScratch } from "../host";
import { lockExperiment } from "../store";

/** Removes the experiment's results, logs and refs. It reads none of them, so it also removes damaged ones. */
export async function cleanExperiment(experiment: Experiment): Promise<void> {
  const { stateDir } = experiment.workspace;
  const lock = await lockExperiment(experiment, "edit");
  try {
    // Results go before their refs, so that no stored result is ever left without its commit.
    for (const name of listFolder(stateDir)
      .filter((name) => name !== "lock")
      .sort()
      .reverse()) {
      rmSync(join(stateDir, name), { recursive: true, force: true });
    }
    await removeRefs(experiment);
  } finally {
    lock.release();
  }
  rmSync(stateDir, { recursive: true, force: true });
  if (listFolder(dirname(stateDir)).every((name) => name === ".gitignore"))
    rmSync(dirname(stateDir), { recursive: true, force: true });
  sweepScratch();
}
