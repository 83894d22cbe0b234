import type { NotebookEntry } from "../../contract";
import { countOf, entryOutcome } from "../../present";
import { nameOf, paragraphs } from "../describe";
import { markdownText } from "../plain-text";
import type { Row } from "./row-tree";
import { bounded, type SidebarSource } from "./source";

const ICONS: Record<NotebookEntry["state"], Row["icon"]> = {
  running: ["loading~spin"],
  measured: ["dash", "descriptionForeground"],
  failed: ["close", "testing.iconFailed"],
  refuted: ["error", "testing.iconFailed"],
  "struck-out": ["circle-slash", "descriptionForeground"],
};

/** One group with every idea, the newest first, as the agents read it. */
export function notebookRows(shown: SidebarSource): Row[] {
  const entries = shown.watch.notebook().reverse();
  const group: Row = {
    id: "notebook",
    label: "Notebook",
    description: `${countOf(entries.length, "idea")} · ${countOf(entries.filter(({ gains }) => gains).length, "gain")}`,
    icon: ["notebook"],
    tooltip: () => "Every idea that was tried, on any base and island. Each agent reads this before it starts.",
    children: () => bounded(shown, "notebook", entries, (entry) => entryRow(shown, entry)),
  };
  return entries.length > 0 ? [group] : [];
}

export function bannedRows(shown: SidebarSource): Row[] {
  const { experiment, watch } = shown;
  const banned = watch.banned();
  const toRow = (commit: string): Row => {
    const fact = watch.standings()?.of(commit)?.fact;
    return {
      id: `banned/${commit}`,
      label: nameOf({ commit, ordinal: fact?.job ?? null }),
      description: fact?.subject ?? "",
      icon: ["git-commit"],
      kinds: ["commit", "banned"],
      command: "loreley.diff",
      target: { experiment, commit },
    };
  };
  const children = (): Row[] => bounded(shown, "banned", banned, toRow);
  const group: Row = {
    id: "banned",
    label: "Banned",
    description: `${banned.length}`,
    icon: ["circle-slash"],
    children,
  };
  return banned.length > 0 ? [group] : [];
}

function entryRow({ experiment, status }: SidebarSource, entry: NotebookEntry): Row {
  const { job, idea, places, commit, state, gains, island } = entry;
  const outcome = entryOutcome(entry, status.baseline);
  return {
    id: `notebook/${job}`,
    label: `#${job} ${idea}`,
    description: outcome,
    icon: gains && state === "measured" ? ["check", "testing.iconPassed"] : ICONS[state],
    kinds: commit ? ["commit", "job", state === "struck-out" ? "struck" : "idea"] : ["job"],
    command: commit ? "loreley.diffParent" : "loreley.showLog",
    target: { experiment, commit: commit ?? undefined, ordinal: job },
    tooltip: () =>
      paragraphs(
        `**\\#${job}** ${markdownText(idea)}`,
        markdownText(outcome),
        markdownText([...places, `on ${island}`].join(" · ")),
      ),
  };
}
