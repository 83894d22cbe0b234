import { basename } from "node:path";
import { CONFIG_FILE_NAME, type Config, UserError, type VerifyVerdict, type Workspace } from "../../contract";
import { GitObjects, readCommit, requireStarted, subjectOf } from "../../git";
import { shortHash } from "../../present";
import { shrunkFrom } from "../../proof";
import type { ExperimentWatch } from "../watch";
import { code, codeBlock, text } from "./markdown";
import { unverifiedResults, verifiedResults } from "./results";
import { changes, cost, lineageOf, reasons } from "./story";

export interface Report {
  readonly commit: string;
  /** Null when the commit is unverified. */
  readonly verdict: VerifyVerdict | null;
  readonly markdown: string;
}

/** A pull request's description of a commit; by default, of the best one that verification has not refuted. */
export async function writeReport(watch: ExperimentWatch, chosen: string | null): Promise<Report> {
  const { experiment, state } = watch;
  const { config, workspace } = experiment;
  const { root, config: measuredWith } = requireStarted(experiment, state.header.experiment);
  const commit = chosen ?? defaultCandidate(watch);
  if (commit === undefined || commit === root) {
    const problem = commit ? "That commit is the root" : "No candidate has beaten the root";
    throw new UserError(
      `${problem}, so there is nothing to report.`,
      "`loreley jobs` lists the candidates.",
      "no-gain",
    );
  }
  const objects = new GitObjects(workspace.top);
  const { message } = await readCommit(objects, commit).finally(() => objects.close());
  const original = shrunkFrom(message);
  const lineage = lineageOf(state.jobs, original ?? commit);
  const status = watch.status();
  const verification = watch.verification(commit);
  const metrics = lineage.at(-1)?.result?.measurement?.metrics ?? null;
  const warnings = lineage.flatMap(({ verdict }) => verdict?.suspicion ?? []).slice(0, 1);
  const refusal = lineage.at(-1)?.verdict?.failure;
  const holdout = verification?.holdout ? config.evaluator.holdout : undefined;

  const blocks = [
    `# ${text(subjectOf(message))}`,
    config.goal ? `Goal: ${text(config.goal)}` : "",
    "## Results",
    ...warnings.map((suspicion) => `**An implausible jump was flagged.** ${text(suspicion)}`),
    refusal && !verification ? `**The search refused this candidate** (${refusal.reason}).` : "",
    ...(verification
      ? verifiedResults(status.objectives, config.search.archive.epsilon, verification)
      : unverifiedResults(status.objectives, { baseline: status.baseline, metrics, isShrunk: original !== null })),
    "## What changed and why",
    ...(await changes(watch, root, commit)),
    original
      ? `This is ${code(shortHash(original))} shrunk to the parts that matter, so some of its steps may be gone.`
      : "",
    ...reasons(state.jobs, lineage),
    "## Cost",
    cost(status),
    "## How to reproduce",
    ...reproduction({ ...measuredWith.evaluator, holdout }, workspace, root, commit),
  ];
  return { commit, verdict: verification?.verdict ?? null, markdown: blocks.filter(Boolean).join("\n\n") };
}

function defaultCandidate(watch: ExperimentWatch): string | undefined {
  const candidates = watch.front().filter(({ ordinal }) => ordinal !== null);
  const standing = candidates.find(
    ({ verdict }) => verdict === null || verdict === "improved" || verdict === "trade-off",
  );
  return (standing ?? candidates[0])?.commit;
}

function reproduction(
  { setup, check, command, holdout }: Config["evaluator"],
  { configPath, prefix }: Workspace,
  root: string,
  commit: string,
): string[] {
  if ((holdout ?? command) === undefined) {
    return ["No command was measured: the values are estimates from a live system's records, and change with them."];
  }
  const configName = basename(configPath);
  const flag = configName === CONFIG_FILE_NAME ? "" : ` --config ${JSON.stringify(configName)}`;
  return [
    `Run this${prefix ? ` in ${code(prefix)}` : ""} on the root, ${code(root)}, and on this change, ${code(commit)}:`,
    codeBlock("sh", [setup, check, holdout ?? command].filter(Boolean).join("\n")),
    `Where the experiment is stored, ${code(`loreley verify ${commit.slice(0, 12)}${flag}`)} does so and compares the two.`,
  ];
}
