import { basename } from "node:path";
import { CONFIG_FILE_NAME, type Config, UserError, type VerifyVerdict, type Workspace } from "../../contract";
import { secretMask } from "../../evaluation";
import { GitObjects, readCommit, requireStarted, subjectOf, treeOf } from "../../git";
import { countOf, passedOverText } from "../../present";
import { shrunkFrom } from "../../proof";
import { ROOT_ORDINAL, type Terms } from "../../search";
import { profileView, type State } from "../../store";
import { intervalsOf } from "../candidate-views";
import type { ExperimentWatch } from "../watch";
import { changedValues, importance } from "./genes";
import { machineText } from "./machine";
import { code, codeBlock, text } from "./markdown";
import { withoutPrivatePaths } from "./private-paths";
import { whereTimeWent } from "./profile";
import { unverifiedResults, verifiedResults } from "./results";
import { changes, cost, lineageOf, reasons } from "./story";
import { type Description, editsTitle, factOf } from "./wording";

export interface Report {
  readonly commit: string;
  /** Null when the commit is unverified. */
  readonly verdict: VerifyVerdict | null;
  readonly markdown: string;
}

/**
 * A pull request's description of a commit; by default, of the best one that verification has not refuted. Without
 * `description`, the title is made of the edits' own.
 */
export async function writeReport(
  watch: ExperimentWatch,
  chosen: string | null,
  description: Description | null = null,
): Promise<Report> {
  const { experiment, state } = watch;
  const { config, workspace } = experiment;
  const { root, identity } = requireStarted(experiment, state.header.experiment);
  const standings = requireStarted(experiment, watch.standings());
  const named = chosen ?? watch.requireBest().commit;
  const commit = await storedTwinOf(watch, named);
  if (commit === root) {
    const problem = chosen ? "That commit is the root" : "No candidate has beaten the root";
    throw new UserError(
      `${problem}, so there is nothing to report.`,
      "`loreley jobs` lists the candidates.",
      "no-gain",
    );
  }
  const objects = new GitObjects(workspace.top);
  const { message } = await readCommit(objects, commit).finally(() => objects.close());
  const original = shrunkFrom(message);
  const searched = standings.of(original ?? commit);
  const kept = state.facts.candidates.findLast((fact) => fact.origin === "shrink" && fact.commit === commit);
  const own = state.jobs[searched?.fact.job ?? ROOT_ORDINAL];
  const lineage = lineageOf(standings, searched?.fact);
  const status = watch.status();
  const verification = watch.verification(commit);
  const estimated = standings.estimate(original ?? commit);
  const estimate = {
    objectives: (estimated ?? searched?.measured)?.metrics ?? {},
    intervals: estimated && standings.isNoisy ? intervalsOf(standings, estimated) : null,
  };
  const suspicion = suspicionOf(watch, original ?? commit);
  const isCut = original !== null && (kept === undefined || kept.tree !== searched?.fact.tree);
  const refusal = own?.ingestion?.failure;
  const holdout = verification?.holdout ? config.evaluator.holdout : undefined;

  const fact = kept ?? searched?.fact;
  const title = editsTitle(standings, fact) ?? subjectOf(message);
  const alternatives = watch.front().filter((member) => ![root, commit, original].includes(member.commit)).length;

  const blocks = [
    `# ${text(description?.title ?? title)}`,
    text(description?.summary ?? ""),
    "## Results",
    commit === status.best?.commit ? text(passedOverText(status.passedOver)) : "",
    earlierVerdicts(state, commit),
    suspicion && `**An implausible jump was flagged.** ${text(suspicion)}`,
    refusal && !verification ? `**The search refused this candidate** (${refusal.reason}).` : "",
    ...(verification
      ? verifiedResults(status.objectives, config.search.archive.epsilon, verification)
      : unverifiedResults(status.objectives, { baseline: status.baseline, estimate, isShrunk: original !== null })),
    alternatives > 0 && status.objectives.length > 1
      ? `The search also found ${countOf(alternatives, "other candidate")} with another balance of the objectives.`
      : "",
    "## What changed and why",
    ...(await changes(watch, root, commit)),
    ...(await changedValues(watch, root, commit)),
    isCut ? "The change was shrunk to the parts that matter, so some of what its authors describe may be gone." : "",
    // A description is of the code that is left.
    ...(await reasons(watch, standings, fact, lineage, { quotesAuthors: !(isCut && description) })),
    ...whereTimeWent(profileView(state, config, standings, original ?? commit), isCut ? null : (own?.ordinal ?? null)),
    ...importance(watch),
    "## Cost",
    cost(status),
    "## How to reproduce",
    await machineText(watch, commit),
    ...reproduction({ ...commandsIn(identity), holdout }, workspace, root, named),
  ];
  const markdown = withoutPrivatePaths(secretMask(config, process.env)(blocks.filter(Boolean).join("\n\n")), workspace);
  return { commit: named, verdict: verification?.verdict ?? null, markdown };
}

/** An implausible jump that the search flagged on the way to this commit, or to the one that it was shrunk from. */
export function suspicionOf(watch: ExperimentWatch, commit: string): string | null {
  const standings = requireStarted(watch.experiment, watch.standings());
  const searched = (standings.of(commit) ?? standings.of(factOf(watch, commit)?.parent ?? ""))?.fact;
  const jobs = [...lineageOf(standings, searched), ...(searched?.edits ?? [])];
  return jobs.flatMap((job) => watch.state.jobs[job]?.ingestion?.suspicion ?? [])[0] ?? null;
}

/** The branch that `finish` makes ends in a commit of its own, with the files of the candidate that was verified. */
export async function storedTwinOf(watch: ExperimentWatch, commit: string): Promise<string> {
  if (factOf(watch, commit) || watch.verification(commit)) return commit;
  const tree = await treeOf(watch.experiment.workspace.top, commit);
  const twin = watch.state.facts.candidates.findLast((fact) => fact.tree === tree && watch.verification(fact.commit));
  return twin?.commit ?? commit;
}

/** Verifying until the answer pleases would void the confidence, so a reader is told of every attempt. */
function earlierVerdicts({ facts }: State, commit: string): string {
  const verdicts = facts.checks.flatMap((check) =>
    check.commit === commit ? (check.verification?.verdict ?? []) : [],
  );
  return verdicts.length > 1 ? `This commit was verified ${verdicts.length} times: ${verdicts.join(", then ")}.` : "";
}

type Commands = Pick<Config["evaluator"], "setup" | "check" | "command" | "holdout">;

/** The commands that measured the results. The config may have changed since. */
function commandsIn(identity: Terms): Commands {
  const read = (key: string): string | undefined => JSON.parse(identity[`evaluator.${key}`] ?? "null") ?? undefined;
  return { setup: read("setup"), check: read("check"), command: read("command") };
}

function reproduction(
  { setup, check, command, holdout }: Commands,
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
