// The report's sections on what changed, why, and at what cost.

import type { Status, StoredJob } from "../../contract";
import { unlessGeneFault, withGenomeReader } from "../../gene-files";
import { diffStat } from "../../git";
import { countOf, formatDuration, formatUsd } from "../../present";
import { changedGenes } from "../../proof";
import type { ExperimentWatch } from "../watch";
import { code, codeBlock, text } from "./markdown";

const MAX_LISTED = 30;

/** The jobs that led from the root to a commit, oldest first. Empty when no job made it. */
export function lineageOf(jobs: readonly StoredJob[], commit: string): StoredJob[] {
  const makers = new Map(jobs.toReversed().map((job) => [job.result?.candidate?.commit, job]));
  const lineage = new Set<StoredJob>();
  for (let job = makers.get(commit); job && !lineage.has(job); job = makers.get(job.plan.base)) lineage.add(job);
  return [...lineage].reverse();
}

export async function changes({ experiment }: ExperimentWatch, root: string, commit: string): Promise<string[]> {
  const genes = await unlessGeneFault(
    withGenomeReader(experiment, async (read) => changedGenes(experiment, await read(root), await read(commit))),
  );
  const files = (await diffStat(experiment.workspace.top, root, commit)).split("\n");
  // The last line holds the totals.
  const stat = files.length > MAX_LISTED + 1 ? [...files.slice(0, MAX_LISTED), " …", ...files.slice(-1)] : files;
  const values = (genes ?? []).map(({ path, description }) => `${code(description)} in ${code(path)}`);
  return [codeBlock("text", stat.join("\n")), list(values)];
}

/** What the agents said of each step. A grafted step has the words of the job that first made it. */
export function reasons(jobs: readonly StoredJob[], lineage: readonly StoredJob[]): string[] {
  const steps = lineage.flatMap(({ plan: { variation }, result }) => {
    if (variation.kind === "genes") return [];
    const subject = result?.candidate?.subject ?? "";
    const summary = (variation.kind === "graft" ? jobs[variation.step]?.result : result)?.summary ?? "";
    return [summary.includes(subject) ? text(summary) : [subject, summary].filter(Boolean).map(text).join(": ")];
  });
  const geneSteps = lineage.length - steps.length;
  return [
    steps.length > 0 ? `The steps that led here, in their authors' words:\n\n${list(steps)}` : "",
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
