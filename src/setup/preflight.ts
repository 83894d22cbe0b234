import { statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename } from "node:path";
import { assertCostIsKnown, checkAgents } from "../agents";
import {
  type Config,
  type Experiment,
  type Finding,
  isConfigFileName,
  sandboxOf,
  type Topic,
  warning,
} from "../contract";
import { checkRepository, findCommit, listLocalEdits } from "../git";
import { namePaths, shortHash } from "../present";
import { findSandboxProblem } from "../shell";
import { findRootGeneFaults } from "./genes/faults";

const LOW_DISK_BYTES = 500 * 1024 * 1024;

export interface Circumstances {
  readonly processes: number;
  /** Laid over this process's environment. */
  readonly env: Readonly<Record<string, string>>;
  readonly hasEditorModel: boolean;
  /** False when no agent will be called here. */
  readonly usesAgents: boolean;
  /** No agent will be called elsewhere either. */
  readonly onlyAdditions?: boolean | undefined;
  /** The faults of genes come as findings, where otherwise the first is thrown. */
  readonly listsEveryFault?: boolean;
}

export interface Check {
  readonly topic: Topic;
  /** What it means that the check finds nothing; null when there was nothing to check. */
  readonly passed: string | null;
  /** Gives the warnings, and throws a `UserError` for what would make a run fail. */
  run(): Promise<readonly Finding[]>;
}

/** The quick checks before every run. It throws for what would make the run fail, and gives the warnings. */
export async function preflight(experiment: Experiment, root: string, circumstances: Circumstances): Promise<string[]> {
  const findings: Finding[] = [];
  for (const check of quickChecks(experiment, root, circumstances)) findings.push(...(await check.run()));
  return findings.map(({ problem, remedy }) => `${problem} ${remedy}`);
}

/** None of them runs the evaluator or an agent. */
export function quickChecks(experiment: Experiment, root: string, circumstances: Circumstances): Check[] {
  const { config, workspace } = experiment;
  const { processes, env, hasEditorModel, usesAgents, onlyAdditions } = circumstances;
  return [
    {
      topic: "git",
      passed: `Git can check out the root ${shortHash(root)}.`,
      run: () => checkRepository(workspace, root),
    },
    {
      topic: "agents",
      passed: config.agents.length > 0 ? "No agent lacks a program or key that can be seen without calling it." : null,
      async run() {
        if (!onlyAdditions) assertCostIsKnown(config);
        if (usesAgents) checkAgents(config, { env: { ...process.env, ...env }, hasEditorModel });
        return [];
      },
    },
    {
      topic: "evaluator",
      passed: sandboxOf(config) && "Candidates' code runs in the sandbox.",
      async run() {
        const problem = sandboxOf(config) && processes > 0 ? await findSandboxProblem() : null;
        if (problem) throw problem;
        return [];
      },
    },
    {
      topic: "genes",
      passed: config.search.genes.length > 0 ? "The root holds every gene." : null,
      async run() {
        const faults = await findRootGeneFaults(experiment, root);
        if (faults[0] && !circumstances.listsEveryFault) throw faults[0];
        return faults.map(({ problem, remedy }) => ({ topic: "genes", level: "error", problem, remedy }));
      },
    },
    {
      topic: "git",
      passed: "The root holds all that is in your checkout.",
      run: () => checkCheckout(experiment, root),
    },
    { topic: "disk", passed: "There is free disk space.", run: async () => checkDisk([workspace.dir, tmpdir()]) },
    { topic: "config", passed: null, run: async () => checkWindow(config, processes) },
  ];
}

/** What the user sees in their checkout and the root does not hold. */
async function checkCheckout({ config, workspace }: Experiment, root: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  const edits = (await listLocalEdits(workspace.top))
    .map(({ path }) => path)
    .filter((path) => !isConfigFileName(basename(path)));
  if (edits.length > 0) {
    const problem = `The root does not hold your uncommitted changes to ${namePaths(edits)}.`;
    findings.push(warning("git", problem, "If the evaluator needs them, commit them before the first run."));
  }
  if ((await findCommit(workspace.top, config.root)) !== root) {
    const problem = `${config.root} has moved, but this experiment stays on its root ${shortHash(root)}.`;
    findings.push(warning("git", problem, 'To start from the new commit, give it a new "name".'));
  }
  return findings;
}

function checkDisk(dirs: readonly string[]): Finding[] {
  return dirs.flatMap((dir) => {
    const { bavail, bsize } = statfsSync(dir);
    if (bavail * bsize >= LOW_DISK_BYTES) return [];
    const problem = `Only ${Math.floor((bavail * bsize) / 1024 / 1024)} MB are free in ${dir}.`;
    return [warning("disk", problem, "Free some space, or the run may stop early.")];
  });
}

/** With ordinal ordering a slow job holds the window, so it takes about twice the processes to keep them busy. */
function checkWindow({ maxUnfinishedJobs, ordering }: Config, processes: number): Finding[] {
  const isOrdinal = ordering === "ordinal";
  if (maxUnfinishedJobs >= (isOrdinal ? 2 : 1) * processes || processes === 1) return [];
  const problem = `"maxUnfinishedJobs" is ${maxUnfinishedJobs}, which starves ${processes} processes.`;
  return [warning("config", problem, `Raise it to ${(isOrdinal ? 4 : 1) * processes} to keep them busy.`)];
}
