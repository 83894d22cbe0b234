// The report's sections on what changed, why, and at what cost.

import type { Status } from "../../contract";
import { countChangedLines, diffStat } from "../../git";
import { countOf, effectText, formatDuration, formatUsd } from "../../present";
import { at, type CandidateFact, metricOf, type Standings, traitsOf } from "../../search";
import type { ExperimentWatch } from "../watch";
import { codeBlock, table, text } from "./markdown";
import { reasonsOf } from "./wording";

const MAX_LISTED = 30;
const MAX_EDITS_LISTED = 100;

/** The jobs that led from the root to a candidate, oldest first. */
export function lineageOf(standings: Standings, candidate: CandidateFact | undefined): number[] {
  const jobs: number[] = [];
  for (let fact = candidate; fact && fact.job !== null; fact = standings.of(fact.parent ?? "")?.fact)
    jobs.push(fact.job);
  return jobs.reverse();
}

export async function changes({ experiment }: ExperimentWatch, root: string, commit: string): Promise<string[]> {
  const files = (await diffStat(experiment.workspace.top, root, commit)).split("\n");
  // The last line holds the totals.
  const stat = files.length > MAX_LISTED + 1 ? [...files.slice(0, MAX_LISTED), " …", ...files.slice(-1)] : files;
  return [codeBlock("text", stat.join("\n"))];
}

/** What each of a candidate's edits buys, how much code that takes, and what its author said of it. */
export async function reasons(
  watch: ExperimentWatch,
  standings: Standings,
  candidate: CandidateFact | undefined,
  lineage: readonly number[],
  { quotesAuthors }: { quotesAuthors: boolean },
): Promise<string[]> {
  const edits = standings.edits.filter(({ job }) => candidate?.edits.includes(job));
  const words = (quotesAuthors ? edits : []).map((edit) =>
    [`**${text(edit.title)}**`, text(reasonsOf(edit))].filter(Boolean).join(": "),
  );
  const rows: string[][] = [];
  for (const { job, title, effects } of watch.edits()) {
    const edit = edits.find((one) => one.job === job);
    if (!edit || rows.length === MAX_EDITS_LISTED) continue;
    const lines = await countChangedLines(watch.experiment.workspace.top, edit.base, edit.commit);
    const cells = Object.entries(effects).map(([name, effect]) =>
      effectText(effect, metricOf(standings.root.metrics, name) ?? 0),
    );
    rows.push([text(title), ...cells, lines ? `+${lines.added} -${lines.removed}` : ""]);
  }
  const titles = ["Edit", ...standings.settings.objectives.map(({ name }) => text(name)), "Lines as written"];
  const how = standings.isNoisy ? ", as the search estimated it, with 95% intervals" : "";
  const geneSteps = lineage.filter((job) => traitsOf(at(watch.state.jobs, job).plan).genome !== null).length;
  return [
    ...(rows.length > 0 ? [`What each edit changes${how}:`, table(titles, rows)] : []),
    words.length > 0 ? `The edits, in their authors' words:\n\n${list(words)}` : "",
    geneSteps > 0 ? `The values were found by search, ${countOf(geneSteps, "step")} from the root.` : "",
  ];
}

export function cost({ jobs, spend }: Status): string {
  const search = `The whole search ran ${countOf(jobs.total - jobs.unfinished, "job")} in ${formatDuration(spend.minutes * 60_000)}`;
  if (spend.agentCalls === 0) return `${search}, and called no agent.`;
  const calls = `${search}, with ${countOf(spend.agentCalls, "agent call")}`;
  if (spend.unpricedCalls === spend.agentCalls) return `${calls} of unknown cost.`;
  const unknown = spend.unpricedCalls > 0 ? ` The cost of ${countOf(spend.unpricedCalls, "call")} is unknown.` : "";
  return `${calls}, ${countOf(spend.inputTokens + spend.outputTokens, "token")} and ${formatUsd(spend.usd)}.${unknown}`;
}

function list(items: readonly string[]): string {
  const more = items.length - MAX_LISTED;
  return [...items.slice(0, MAX_LISTED), ...(more > 0 ? [`and ${more} more`] : [])]
    .map((item) => `- ${item}`)
    .join("\n");
}
