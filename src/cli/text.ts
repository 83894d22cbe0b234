// The views as people read them.

import { type Metrics, MIN_EVALUATED, metricOf } from "../api";
import type {
  EditView,
  EliteView,
  Estimate,
  FrontMember,
  ImportanceView,
  JobView,
  ShrunkView,
  Status,
} from "../contract";
import {
  countOf,
  effectText,
  estimateOf,
  estimateText,
  extremesOf,
  formatDuration,
  formatUsd,
  formatValue,
  jobSubject,
  leadingParts,
  passedOverText,
  percentText,
  shortHash,
  shrunkVerdict,
  verdictLabel,
} from "../present";
import { table } from "./output";

const MAX_SHRUNK_LISTED = 5;
const BAR_WIDTH = 16;
const MARGIN_NOTE =
  "The benchmark is noisy: values are estimates from all measurements, and ± gives their 95% interval.";

export function statusText(status: Status): string {
  const { name, state, root, jobs, budget, spend, best, objectives, baseline } = status;
  if (!root) {
    const what =
      state === "running" || state === "stopping"
        ? "is measuring its baseline."
        : "has no results yet. Start it with `loreley run`.";
    return [`The experiment "${name}" ${what}`, status.note ?? []].flat().join("\n");
  }
  const values = (estimate: Estimate, against: Metrics): string =>
    objectives.map(({ name }) => `${name} ${estimateText(estimate, name, against)}`).join(", ");
  const judged = (candidate: FrontMember | ShrunkView, against: Metrics, verdict?: string | null): string =>
    `${shortHash(candidate.commit)}  ${values(candidate, against)}${verdict ? `, ${verdict}` : ""}`;
  const counts = [
    `${jobs.succeeded} succeeded`,
    `${jobs.failed - jobs.skipped} failed`,
    `${jobs.skipped} skipped`,
    `${jobs.unfinished} unfinished`,
  ];
  const rows: [string, string | false | null][] = [
    ["experiment", `${name}, ${state}${status.note ? `. ${status.note}` : ""}`],
    [
      "root",
      `${shortHash(root)}  ${values({ objectives: baseline, intervals: null }, {})}${status.noisy ? " (noisy)" : ""}`,
    ],
    ["best", best && judged(best, baseline, best.verdict && verdictLabel(best.verdict, best.warnings))],
    ["note", passedOverText(status.passedOver)],
    ...status.shrunk
      .slice(0, MAX_SHRUNK_LISTED)
      .map((shrunk): [string, string] => [
        "shrunk",
        `${judged(shrunk, shrunk.baseline, shrunkVerdict(shrunk)?.label)}, from ${shortHash(shrunk.original)}`,
      ]),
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

/** What a reader of the front or the elites must know besides the table. */
export function withNotes({ noisy, passedOver }: Status, text: string): string {
  return [text, noisy && MARGIN_NOTE, passedOverText(passedOver)].filter(Boolean).join("\n\n");
}

export function editsText({ objectives, baseline, noisy }: Status, edits: readonly EditView[]): string {
  if (edits.length === 0)
    return "No edit has been measured yet. Edits come from agents and from `loreley add`; tuned genes are none.";
  const rows = edits.map(({ job, inBest, refuted, struckOut, effects, title }) => [
    String(job),
    inBest ? "yes" : struckOut ? "struck out" : refuted ? "refuted" : "no",
    ...objectives.map(({ name }) => (effects[name] ? effectText(effects[name], metricOf(baseline, name) ?? 0) : "")),
    title,
  ]);
  const titles = ["job", "in best", ...objectives.map(({ name, direction }) => `${name} (${direction})`), "edit"];
  const held = `Best holds ${edits.filter(({ inBest }) => inBest).length} of ${countOf(edits.length, "edit")}.`;
  const how = noisy ? "\nThe effects are estimated from all measurements together, with 95% intervals." : "";
  return `${table([titles, ...rows])}\n\n${held} An effect is what the edit adds to the code that it was made on.${how}`;
}

export function importanceText({ objectives, baseline }: Status, genes: readonly ImportanceView[]): string {
  if (genes.length === 0) {
    return `Nothing to rank yet. It takes genes, and ${MIN_EVALUATED} evaluations of them on the same code whose results differ.`;
  }
  const sections = objectives.map(({ name, direction }) => {
    const { parts, note } = leadingParts(genes, name, Infinity);
    if (parts.length === 0) return `No gene has changed ${name}.`;
    const rows = parts.map((part) => [
      part.name,
      percentText(part.share).padStart(4),
      "█".repeat(Math.ceil(part.share * BAR_WIDTH)),
      ...extremesOf(part, direction, metricOf(baseline, name) ?? 0),
    ]);
    const titles = ["gene", "share", "", "root", "best value", "worst value"];
    return `${name} (${direction})\n${table([titles, ...rows])}\n${note}`;
  });
  return sections.join("\n\n");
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
    ...objectiveCells(status, estimateOf(job)),
    job.detail ?? jobSubject(job),
  ]);
  return table([
    ["job", "island", "operator", "state", "commit", ...status.objectives.map(({ name }) => name), ""],
    ...rows,
  ]);
}

function memberTitles({ objectives }: Status): string[] {
  return ["commit", ...objectives.map(({ name, direction }) => `${name} (${direction})`), "change"];
}

function memberCells(status: Status, member: FrontMember): string[] {
  const { commit, change, verdict, warnings } = member;
  return [
    shortHash(commit),
    ...objectiveCells(status, member),
    verdict ? `[${verdictLabel(verdict, warnings)}] ${change}` : change,
  ];
}

function objectiveCells({ objectives, baseline }: Status, estimate: Estimate): string[] {
  return objectives.map(({ name }) => estimateText(estimate, name, baseline));
}
