import { UserError } from "../contract/errors";
import { shortHash } from "../contract/format";
import type { ExperimentRecord } from "../contract/records";
import type { Experiment } from "../contract/workspace";
import { findCommit } from "../git/repository";
import { START_OVER } from "./compatibility";

/** The pinned root, or the commit that the config names when there is none yet. A branch that moves on changes nothing. */
export async function resolveRoot({ config, workspace }: Experiment, stored: ExperimentRecord | null): Promise<string> {
  if (stored && !(await findCommit(workspace.top, stored.root))) {
    throw new UserError(
      `The experiment's root ${stored.root} is not in this repository.`,
      `Fetch it, ${START_OVER}.`,
      1,
    );
  }
  if (stored?.config.root === config.root) return stored.root;
  const root = await findCommit(workspace.top, config.root);
  if (!root) {
    throw new UserError(
      `"root" is "${config.root}", which names no commit.`,
      'Commit your files, or set "root" to a branch, a tag or a hash.',
    );
  }
  if (stored && stored.root !== root) {
    throw new UserError(
      `"root" now names ${shortHash(root)}, but the stored results were measured against ${shortHash(stored.root)}.`,
      `Put "root" back to "${stored.config.root}", ${START_OVER}.`,
    );
  }
  return root;
}

export function requireStarted(experiment: Experiment, stored: ExperimentRecord | null): ExperimentRecord {
  if (stored) return stored;
  throw new UserError(
    `The experiment "${experiment.config.name}" has no results yet.`,
    "Start it with `loreley run`.",
    1,
  );
}
