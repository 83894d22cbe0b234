// The views as people read them.

import { type Metrics, metricOf } from "../api";
import type { EliteView, FrontMember, JobView, Status } from "../contract";
import {
  countOf,
  formatChange,
  formatDuration,
  formatObjective,
  formatUsd,
  formatValue,
  shortHash,
  VERDICTS,
} from "../present";
import { table } from "./output";

export function statusText(status: Status): string {
  const { name, state, root, jobs, budget, spend, best, objectives, baseline } = status;
  if (!root) {
    const what =
      state === "running" ? "is measuring its baseline." : "has no results yet. Start it with `loreley run`.";
    return [`The experiment "${name}" ${what}`, status.note ?? []].flat().join("\n");
  }
  const values = (metrics: Metrics, against: Metrics): string =>
    objectives.map((objective) => formatObjective(objective, metrics, against)).join(", ");
  const counts = [
    `${jobs.succeeded} succeeded`,
    `${jobs.failed - jobs.skipped} failed`,
    `${jobs.skipped} duplicate or unchanged`,
    `${jobs.unfinished} unfinished`,
  ];
  const rows: [string, string | false | null][] = [
    ["experiment", `${name}, ${state}${status.note ? `. ${status.note}` : ""}`],
    ["root", `${shortHash(root)}  ${values(baseline, {})}${status.noisy ? " (noisy)" : ""}`],
    [
      "best",
      best &&
        `${shortHash(best.commit)}  ${values(best.objectives, baseline)}${best.verdict ? `, ${VERDICTS[best.verdict].label}` : ""}`,
    ],
    ["jobs", `${jobs.total} of ${budget.jobs}: ${counts.join(", ")}`],
    ["time", formatDuration(spend.minutes * 60_000) + (budget.minutes === null ? "" : ` of ${budget.minutes} min`)],
    ["agents", (budget.agentCalls !== null || spend.agentCalls > 0) && spendText(status)],
    ...status.islands.map(({ id, cells, elites }): [string, string] => [
      "island",
      `${id}: ${countOf(elites, "elite")} in ${countOf(cells, "cell")}`,
    ]),
    ...status.generations.map((progress): [string, string] => ["population", generationText(progress)]),
    ...status.workers.map(({ host, worker, job, stage, startedAt }): [string, string] => [
      "worker",
      `${host} #${worker}: job ${job}, ${stage}, ${formatDuration(Math.max(0, Date.now() - startedAt))}`,
    ]),
    ...status.warnings.map((warning): [string, string] => ["warning", warning]),
  ];
  return rows.flatMap(([label, text]) => (text ? [`${label.padEnd(12)}${text}`] : [])).join("\n");
}

function spendText({ spend, budget }: Status): string {
  const calls = `${spend.agentCalls}${budget.agentCalls === null ? "" : ` of ${budget.agentCalls}`} calls`;
  const money = formatUsd(spend.usd) + (budget.usd === null ? "" : ` of ${formatUsd(budget.usd)}`);
  const unknown = spend.unpricedCalls === 0 ? "" : `, and ${countOf(spend.unpricedCalls, "call")} of unknown cost`;
  return `${calls}, ${spend.inputTokens + spend.outputTokens} tokens, ${money}${unknown}`;
}

function generationText({
  island,
  generation,
  converged,
  diversityCollapsed,
  history,
}: Status["generations"][number]): string {
  const last = history.at(-1);
  const figures = {
    best: last?.best,
    mean: last?.mean,
    "improvement rate": last?.improvementRate,
    diversity: last?.diversity,
    elites: last?.eliteCount,
  };
  const parts = [
    `generation ${generation}`,
    ...Object.entries(figures).flatMap(([name, value]) =>
      typeof value === "number" ? [`${name} ${formatValue(value)}`] : [],
    ),
    ...(converged ? ["converged"] : []),
    ...(diversityCollapsed ? ['diversity has collapsed (try a higher "mutationRate")'] : []),
  ];
  return `${island}: ${parts.join(", ")}`;
}

export function frontText(status: Status, front: readonly FrontMember[]): string {
  if (front.length === 0) return "The front is empty: no valid candidate has been measured yet.";
  return table([memberTitles(status), ...front.map((member) => memberCells(status, member))]);
}

export function elitesText(status: Status, elites: readonly EliteView[]): string {
  if (elites.length === 0) return "No elites yet: an island gets its first when its warm-up ends.";
  const rows = elites.map((elite) => [elite.island, String(elite.cell), ...memberCells(status, elite)]);
  return table([["island", "cell", ...memberTitles(status)], ...rows]);
}

export function jobsText(status: Status, jobs: readonly JobView[]): string {
  if (jobs.length === 0) return "No jobs yet.";
  const rows = jobs.map((job) => [
    String(job.ordinal),
    job.island,
    job.operator,
    job.reason ?? job.activity?.stage ?? job.state,
    shortHash(job.commit ?? ""),
    ...objectiveCells(status, job.metrics ?? {}),
    job.detail ?? job.subject ?? "",
  ]);
  return table([
    ["job", "island", "operator", "state", "commit", ...status.objectives.map(({ name }) => name), ""],
    ...rows,
  ]);
}

function memberTitles({ objectives }: Status): string[] {
  return ["commit", ...objectives.map(({ name, direction }) => `${name} (${direction})`), "change"];
}

function memberCells(status: Status, { commit, objectives, subject, verdict }: FrontMember): string[] {
  return [
    shortHash(commit),
    ...objectiveCells(status, objectives),
    verdict ? `[${VERDICTS[verdict].label}] ${subject}` : subject,
  ];
}

function objectiveCells({ objectives, baseline }: Status, metrics: Metrics): string[] {
  return objectives.map(({ name }) => {
    const value = metricOf(metrics, name);
    return value === undefined
      ? ""
      : `${formatValue(value)} (${formatChange(value, metricOf(baseline, name) ?? value)})`;
  });
}
