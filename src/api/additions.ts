import { type Experiment, UserError } from "../contract";
import { findCommit, keepSingle, resolveRoot } from "../git";
import { shortHash } from "../present";
import { assertResumable, submitRequest } from "../store";
import type { ExperimentWatch } from "../views";
import type { RunOptions } from "./run";

/** The island with this id; without one, the first. */
export function chooseIsland({ experiment }: ExperimentWatch, id: string | undefined): string {
  const { islands } = experiment.config.search;
  const island = id === undefined ? islands[0] : islands.find((island) => island === id);
  if (island !== undefined) return island;
  throw new UserError(`There is no island "${id}".`, `Choose one of: ${islands.join(", ")}.`, "bad-call");
}

/** Enters the user's commit as a candidate. When no run is going on, `start` starts one that evaluates only that. */
export async function addCommit<Started>(
  watch: ExperimentWatch,
  revision: string,
  { island, ...options }: RunOptions & { readonly island?: string | undefined },
  start: (experiment: Experiment, options: RunOptions) => Promise<Started>,
): Promise<{ readonly commit: string; readonly run: Started | null }> {
  const { experiment, state } = watch;
  assertResumable(state, experiment.config);
  const root = await resolveRoot(experiment, state.header.experiment);
  const commit = await findCommit(experiment.workspace.top, revision);
  if (!commit) throw new UserError(`"${revision}" names no commit.`, "Pass a hash, a branch or HEAD.", "bad-call");
  if (commit === root) {
    throw new UserError(
      `${shortHash(commit)} is the root, which is already the baseline.`,
      state.header.experiment
        ? "Commit your change first."
        : 'Name another commit, or set "root" to the commit before your change.',
      "bad-call",
    );
  }
  const request = { kind: "add", commit, island: chooseIsland(watch, island) } as const;
  await keepSingle(experiment, commit);
  const { isRunning } = await submitRequest(experiment, request);
  return {
    commit,
    run: isRunning ? null : await start(experiment, { ...options, processes: 1, onlyAdditions: true }),
  };
}
