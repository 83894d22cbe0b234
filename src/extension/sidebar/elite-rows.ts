import { metricOf, ROOT_ORDINAL } from "../../api";
import type {
  EliteView,
  FrontMember,
  IslandView,
  PassedOverView,
  ShrunkView,
  Status,
  Verification,
} from "../../contract";
import {
  changesText,
  countOf,
  estimateOf,
  formatValue,
  refutationText,
  refutedWord,
  resultText,
  shortHash,
  shownText,
  shrunkVerdict,
  slowerCasesText,
  verdictLabel,
  verdictTitle,
} from "../../present";
import { describeChanges, markdownTable, nameOf, objectivesTable, paragraphs, verdictIcon } from "../describe";
import { markdownText } from "../plain-text";
import { editRows } from "./edit-rows";
import { highlights } from "./highlights";
import { bannedRows, notebookRows } from "./notebook-rows";
import type { Row } from "./row-tree";
import type { SidebarSource } from "./source";
import { bounded, MAX_CHILDREN } from "./source";

const CHOSEN = {
  continued: {
    label: "Continuing from",
    icon: "debug-continue",
    tooltip: "The next tries start from here. After a finished run, extend the budget to get them.",
  },
  pinned: {
    label: "Pinned",
    icon: "pinned",
    tooltip: "The search keeps starting jobs from these, whatever beats them.",
  },
} as const;

export function eliteRows(shown: SidebarSource): Row[] {
  return [
    baselineRow(shown),
    ...shrunkRows(shown),
    frontRow(shown),
    ...chosenRows(shown, "continued"),
    ...chosenRows(shown, "pinned"),
    ...passedOverRows(shown),
    ...bannedRows(shown),
    ...editRows(shown),
    ...notebookRows(shown),
    ...shown.watch.islands().map((island) => islandRow(shown, island)),
  ];
}

/** The ids of the rows that lead to a commit's row: on the front if it is there, else in its cell. */
export function pathToCommit({ watch, status }: SidebarSource, commit: string): string[] | null {
  if (commit === status.root) return ["baseline"];
  if (status.passedOver.some((refuted) => refuted.commit === commit)) return ["passed-over", `passed-over/${commit}`];
  const front = watch.front();
  const isIt = (member: FrontMember): boolean => member.commit === commit;
  if (highlights(front, status).some(isIt)) return ["front", `front/${commit}`];
  if (front.slice(0, MAX_CHILDREN).some(isIt)) return ["front", "front/rest", `front/${commit}`];
  const elite = watch
    .islands()
    .flatMap(({ elites }) => elites)
    .find(isIt);
  return elite ? [`island/${elite.island}`, cellId(elite), `${cellId(elite)}/${commit}`] : null;
}

function baselineRow({ experiment, status }: SidebarSource): Row {
  const { baseline, objectives, root, noisy } = status;
  const values = objectives.map(({ name }) => `${name} ${formatValue(metricOf(baseline, name) ?? Number.NaN)}`);
  const metrics = Object.entries(baseline).map(([name, value]) => [name, formatValue(value)]);
  return {
    id: "baseline",
    label: "Baseline",
    description: values.join(" · "),
    icon: ["target"],
    kinds: ["root", "job"],
    command: "loreley.showLog",
    target: { experiment, commit: root ?? undefined, ordinal: ROOT_ORDINAL },
    tooltip: () =>
      paragraphs(
        `**The root commit** ${shortHash(root ?? "")}`,
        markdownTable(["Metric", "Value"], metrics.slice(0, 30)),
        noisy && "Repeated measurements of it differ, so verify a gain before you trust it.",
      ),
  };
}

function shrunkRows(shown: SidebarSource): Row[] {
  const { shrunk } = shown.status;
  const children = (): Row[] => bounded(shown, "shrunk", shrunk, (patch) => shrunkRow(shown, patch));
  const tooltip = (): string => "Candidates cut down to the parts that matter, the latest first.";
  return shrunk.length > 0
    ? [{ id: "shrunk", label: "Shrunk", icon: ["fold"], expanded: true, tooltip, children }]
    : [];
}

function shrunkRow({ experiment, status, watch }: SidebarSource, shrunk: ShrunkView): Row {
  const { commit, subject, baseline } = shrunk;
  const judged = shrunkVerdict(shrunk);
  const scale = { ...status, baseline };
  const original = nameOf({ commit: shrunk.original, ordinal: shrunk.originalOrdinal });
  return {
    id: `shrunk/${commit}`,
    label: describeChanges(scale, shrunk),
    description: [judged?.label, `from ${original}`, subject].filter(Boolean).join(" · "),
    icon: judged ? verdictIcon(judged.verdict, shrunk.warnings) : ["git-commit"],
    kinds: ["candidate"],
    command: "loreley.diff",
    target: { experiment, commit },
    tooltip: () =>
      paragraphs(
        markdownText(subject),
        objectivesTable(scale, shrunk),
        verdictText(watch.verification(commit)),
        markdownText(`${shortHash(commit)} · shrunk from ${original}`),
      ),
  };
}

/** The bases that the user has chosen. */
function chosenRows(shown: SidebarSource, kind: keyof typeof CHOSEN): Row[] {
  const members = shown.watch[kind]();
  const toRow = (member: FrontMember): Row => {
    const row = memberRow(shown, kind, member);
    return { ...row, kinds: [...(row.kinds ?? []), kind] };
  };
  const children = (): Row[] => bounded(shown, kind, members, toRow);
  const { label, icon, tooltip } = CHOSEN[kind];
  return members.length > 0
    ? [{ id: kind, label, icon: [icon], expanded: true, tooltip: () => tooltip, children }]
    : [];
}

function passedOverRows(shown: SidebarSource): Row[] {
  const { experiment, status, watch } = shown;
  const toRow = (refuted: PassedOverView): Row => {
    const { commit, ordinal, verdict } = refuted;
    return {
      id: `passed-over/${commit}`,
      label: `${nameOf(refuted)} ${refutationText(refuted)}`,
      description: watch.job(ordinal ?? ROOT_ORDINAL)?.subject ?? "",
      icon: verdictIcon(verdict ?? "failed"),
      kinds: ["candidate", "job"],
      command: "loreley.diff",
      target: { experiment, commit, ordinal: ordinal ?? undefined },
      tooltip: () => candidateTooltip(shown, ordinal ?? ROOT_ORDINAL),
    };
  };
  const group: Row = {
    id: "passed-over",
    label: "Passed over",
    description: `${status.passedOver.length} ${refutedWord(status.passedOver)}`,
    icon: ["debug-step-over"],
    expanded: true,
    tooltip: () => "These measured better than the best in the search, but failed a check, or you ruled them out.",
    children: () => bounded(shown, "passed-over", status.passedOver, toRow),
  };
  return status.passedOver.length > 0 ? [group] : [];
}

function frontRow(shown: SidebarSource): Row {
  const front = shown.watch.front();
  const toRow = (member: FrontMember): Row => memberRow(shown, "front", member);
  const first = highlights(front, shown.status);
  const rest = front.filter((member) => !first.includes(member));
  const restRow: Row = {
    id: "front/rest",
    label: `${rest.length} more`,
    icon: ["ellipsis"],
    children: () => bounded(shown, "front", rest, toRow),
  };
  return {
    id: "front",
    label: "Front",
    description: shown.status.objectives.length === 1 ? "the best so far" : countOf(front.length, "best trade-off"),
    icon: ["milestone"],
    kinds: ["front"],
    target: { experiment: shown.experiment },
    expanded: true,
    tooltip: () => "The candidates that no other beats on every objective, best on the first objective first.",
    children: () => [...first.map(toRow), ...(rest.length > 0 ? [restRow] : [])],
  };
}

function islandRow(shown: SidebarSource, island: IslandView): Row {
  const cells = new Map<number, EliteView[]>();
  for (const elite of island.elites) cells.set(elite.cell, [...(cells.get(elite.cell) ?? []), elite]);
  const id = `island/${island.id}`;
  const counts = `${countOf(cells.size, "cell")} · ${countOf(island.elites.length, "elite")}`;
  const generation = shown.status.generations.find((progress) => progress.island === island.id)?.generation;
  const toRow = ([cell, elites]: [number, EliteView[]]): Row => cellRow(shown, island, cell, elites);
  return {
    id,
    label: island.id,
    description: `${generation === undefined ? "" : `generation ${generation} · `}${island.fitted ? counts : "warming up"}`,
    icon: ["globe"],
    expanded: shown.status.islands.length === 1,
    tooltip: () =>
      island.fitted
        ? `An island: one separate search. Its axes stand for ${island.axes.map(({ label }) => `*${markdownText(label)}*`).join(" and ")}.`
        : "An island: one separate search. It gets its grid once its first jobs have shown how candidates differ.",
    children: () => bounded(shown, id, bestFirst(shown.status, [...cells]), toRow),
  };
}

function bestFirst({ objectives: [first] }: Status, cells: [number, EliteView[]][]): [number, EliteView[]][] {
  const sign = first?.direction === "min" ? -1 : 1;
  const score = ([, [best]]: [number, EliteView[]]): number => sign * (best?.objectives[first?.name ?? ""] ?? 0);
  return cells.sort((a, b) => score(b) - score(a));
}

function cellRow(shown: SidebarSource, island: IslandView, cell: number, elites: readonly EliteView[]): Row {
  const { axes, cellsPerDimension } = island;
  const coordinates = cellCoordinates(cell, axes.length, cellsPerDimension);
  const id = cellId({ island: island.id, cell });
  const best = describeChanges(shown.status, elites[0] ?? { objectives: {}, intervals: null }).split(" · ")[0];
  const ranges = axes.map(({ label, min, max }, axis) => {
    const edge = (step: number): number => min + ((max - min) * ((coordinates[axis] ?? 0) + step)) / cellsPerDimension;
    return [label, formatValue(edge(0)), formatValue(edge(1))];
  });
  return {
    id,
    label: `Cell ${cell}`,
    description: `${best} · ${countOf(elites.length, "elite")}`,
    icon: ["primitive-square"],
    tooltip: () =>
      paragraphs(
        `${countOf(island.visits[cell] ?? elites.length, "candidate")} fell into this cell.`,
        markdownTable(["Axis", "From", "To"], ranges),
      ),
    children: () => bounded(shown, id, elites, (elite) => memberRow(shown, id, elite)),
  };
}

function memberRow(shown: SidebarSource, parentId: string, member: FrontMember): Row {
  const { experiment, status, watch } = shown;
  const { commit, ordinal, change, verdict, warnings } = member;
  const id = `${parentId}/${commit}`;
  if (ordinal === null) return { ...baselineRow(shown), id, description: "the root, unchanged" };

  const isFlagged = Boolean(watch.job(ordinal)?.suspicion);
  const plainIcon =
    commit === status.best?.commit
      ? (["star-full", "extensionIcon.starForeground"] as const)
      : (["git-commit"] as const);
  return {
    id,
    label: describeChanges(status, member),
    description: [verdict && verdictLabel(verdict, warnings), `#${ordinal} ${change}`].filter(Boolean).join(" · "),
    icon: verdict ? verdictIcon(verdict, warnings) : isFlagged ? ["warning", "list.warningForeground"] : plainIcon,
    kinds: ["candidate", "job"],
    command: "loreley.diff",
    target: { experiment, commit, ordinal },
    tooltip: () => candidateTooltip(shown, ordinal),
  };
}

export function candidateTooltip({ status, watch }: SidebarSource, ordinal: number): string {
  const job = watch.job(ordinal);
  if (!job?.commit) return "";
  return paragraphs(
    `**\\#${ordinal}** ${markdownText(job.subject ?? "")}`,
    job.metrics && objectivesTable(status, estimateOf(job)),
    job.estimate && "Estimated from all measurements together; ± gives the 95% interval.",
    job.edits.length > 1 && markdownText(`It holds the edits ${job.edits.map((edit) => `#${edit}`).join(", ")}.`),
    verdictText(watch.verification(job.commit)),
    job.suspicion && `**Looks too good:** ${markdownText(job.suspicion)}`,
    job.evaluatorSummary && markdownText(job.evaluatorSummary),
    markdownText(`${shortHash(job.commit)} · ${job.operator} on ${job.island} · ${job.files.join(", ")}`, 200),
  );
}

function verdictText(verification: Verification | null): string {
  if (!verification) return "Not verified yet.";
  const evidence =
    verification.detail ??
    [changesText(verification), shownText(verification), slowerCasesText(verification.cases)]
      .filter(Boolean)
      .join("; ");
  const checks = (verification.checks ?? []).map((check) =>
    check.result === "warning"
      ? `- ${check.name}: **warning.** ${markdownText(check.detail, 300)}`
      : `- ${check.name}: ${resultText(check)}`,
  );
  return [`**${verdictTitle(verification)}:** ${markdownText(evidence)}`, ...checks].join("\n");
}

function cellId({ island, cell }: Pick<EliteView, "island" | "cell">): string {
  return `island/${island}/${cell}`;
}

function cellCoordinates(cell: number, dimensions: number, cellsPerDimension: number): number[] {
  return Array.from(
    { length: dimensions },
    (_, axis) => Math.floor(cell / cellsPerDimension ** (dimensions - 1 - axis)) % cellsPerDimension,
  );
}
