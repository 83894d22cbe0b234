import { statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename } from "node:path";
import { checkAgents } from "../agents/installed";
import { type Config, isConfigFileName } from "../contract/config/config";
import { shortHash } from "../contract/format";
import type { Experiment } from "../contract/workspace";
import { checkRepository } from "../git/check-repository";
import { findCommit, listLocalEdits } from "../git/repository";
import { namePaths } from "./candidates";
import { withGenomeReader } from "./genomes";

const LOW_DISK_BYTES = 500 * 1024 * 1024;

export interface Circumstances {
  readonly processes: number;
  /** Laid over this process's environment. */
  readonly env: Readonly<Record<string, string>>;
  readonly hasEditorModel: boolean;
  /** False when no agent will be called here. */
  readonly usesAgents: boolean;
}

/** The quick checks before every run. It throws for what would make the run fail, and gives the warnings. */
export async function preflight(experiment: Experiment, root: string, circumstances: Circumstances): Promise<string[]> {
  const { config, workspace } = experiment;
  const { processes, env, hasEditorModel, usesAgents } = circumstances;
  const repositoryWarnings = await checkRepository(workspace, root);
  if (usesAgents) checkAgents(config, { env: { ...process.env, ...env }, hasEditorModel });
  await withGenomeReader(experiment, (read) => read(root));
  return [
    ...repositoryWarnings,
    ...(await checkoutWarnings(experiment, root)),
    ...diskWarnings([workspace.dir, tmpdir()]),
    ...windowWarnings(config, processes),
  ];
}

/** What the user sees in their checkout and the root does not hold. */
export async function checkoutWarnings({ config, workspace }: Experiment, root: string): Promise<string[]> {
  const warnings: string[] = [];
  const edits = (await listLocalEdits(workspace.top))
    .map(({ path }) => path)
    .filter((path) => !isConfigFileName(basename(path)));
  if (edits.length > 0) {
    warnings.push(
      `The root does not hold your uncommitted changes to ${namePaths(edits)}. If the evaluator needs them, commit them before the first run.`,
    );
  }
  if ((await findCommit(workspace.top, config.root)) !== root) {
    warnings.push(
      `${config.root} has moved, but this experiment stays on its root ${shortHash(root)}. To start from the new commit, give it a new "name".`,
    );
  }
  return warnings;
}

export function diskWarnings(dirs: readonly string[]): string[] {
  return dirs.flatMap((dir) => {
    const { bavail, bsize } = statfsSync(dir);
    const freeMegabytes = Math.floor((bavail * bsize) / 1024 / 1024);
    return bavail * bsize < LOW_DISK_BYTES
      ? [`Only ${freeMegabytes} MB are free in ${dir}. Free some space, or the run may stop early.`]
      : [];
  });
}

/** With ordinal ordering a slow job holds the window, so it takes about twice the processes to keep them busy. */
export function windowWarnings({ maxUnfinishedJobs, ordering }: Config, processes: number): string[] {
  const isOrdinal = ordering === "ordinal";
  if (maxUnfinishedJobs >= (isOrdinal ? 2 : 1) * processes || processes === 1) return [];
  const enough = (isOrdinal ? 4 : 1) * processes;
  return [
    `"maxUnfinishedJobs" is ${maxUnfinishedJobs}, which starves ${processes} processes. Raise it to ${enough} to keep them busy.`,
  ];
}
