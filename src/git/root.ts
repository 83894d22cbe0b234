import { type Experiment, START_OVER, type StoredExperiment, UserError } from "../contract";
import { shortHash } from "../present";
import { findCommit } from "./repository";

/** The pinned root, or the commit that the config names when there is none yet. A branch that moves on changes nothing. */
export async function resolveRoot({ config, workspace }: Experiment, stored: StoredExperiment | null): Promise<string> {
  if (stored && !(await findCommit(workspace.top, stored.root))) {
    throw new UserError(
      `The experiment's root ${stored.root} is not in this repository.`,
      `Fetch it, ${START_OVER}.`,
      "missing-commit",
    );
  }
  if (stored?.rootName === config.root) return stored.root;
  const root = await findCommit(workspace.top, config.root);
  if (!root) {
    throw new UserError(
      `"root" is "${config.root}", which names no commit.`,
      'Commit your files, or set "root" to a branch, a tag or a hash.',
      "bad-config",
      { key: ["root"] },
    );
  }
  if (stored && stored.root !== root) {
    throw new UserError(
      `"root" now names ${shortHash(root)}, but the stored results were measured against ${shortHash(stored.root)}.`,
      `Put "root" back to "${stored.rootName}", ${START_OVER}.`,
      "results-do-not-fit",
      { key: ["root"] },
    );
  }
  return root;
}

/** For what exists only once the root has been measured. */
export function requireStarted<T>(experiment: Experiment, stored: T | null): T {
  if (stored) return stored;
  throw new UserError(
    `The experiment "${experiment.config.name}" has no results yet.`,
    "Start it with `loreley run`.",
    "no-results",
  );
}
