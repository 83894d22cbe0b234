import { metricOf } from "../../api";
import type { EditView } from "../../contract";
import { effectText, formatMagnitude, formatShare } from "../../present";
import { markdownTable, paragraphs } from "../describe";
import { markdownText } from "../plain-text";
import type { Row } from "./row-tree";
import { bounded, type SidebarSource } from "./source";

/** One group with what each edit buys. The edits that the best holds come first. */
export function editRows(shown: SidebarSource): Row[] {
  const edits = shown.watch.edits().sort((a, b) => Number(b.inBest) - Number(a.inBest));
  const group: Row = {
    id: "edits",
    label: "Edits",
    description: `${edits.filter(({ inBest }) => inBest).length} of ${edits.length} in the best`,
    icon: ["edit"],
    tooltip: () => "Each change by an agent or by you, with its own effect. The search combines the good ones.",
    children: () => bounded(shown, "edits", edits, (edit) => editRow(shown, edit)),
  };
  return edits.length > 0 ? [group] : [];
}

function editRow(
  { experiment, status }: SidebarSource,
  { job, commit, title, inBest, refuted, struckOut, effects }: EditView,
): Row {
  const byObjective = Object.entries(effects).map(([name, effect]) => ({
    name,
    effect,
    root: metricOf(status.baseline, name) ?? 0,
  }));
  const changes = byObjective.map(({ name, effect: { change, low, high }, root }) => {
    const margin = low === high ? "" : ` ± ${formatMagnitude((high - low) / 2, root === 0 ? 0 : 1)}`;
    return `${name} ${formatShare(change, root)}${margin}`;
  });
  return {
    id: `edits/${job}`,
    label: changes.join(" · "),
    description: `#${job} ${title}${inBest ? "" : struckOut ? " · struck out" : refuted ? " · refuted" : " · left out"}`,
    icon: inBest ? ["check", "testing.iconPassed"] : ["dash", "descriptionForeground"],
    kinds: ["commit", "job", ...(refuted ? [] : ([struckOut ? "struck" : "idea"] as const))],
    command: "loreley.diffParent",
    target: { experiment, commit, ordinal: job },
    tooltip: () =>
      paragraphs(
        `**\\#${job}** ${markdownText(title)}`,
        markdownTable(
          ["", status.noisy ? "Effect (95% interval)" : "Effect"],
          byObjective.map(({ name, effect, root }) => [name, effectText(effect, root)]),
        ),
        inBest ? "The best candidate holds this edit." : "The best candidate does without this edit.",
      ),
  };
}
