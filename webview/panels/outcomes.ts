import { group, max, sort } from "d3";
import type { Row } from "../../src/contract";
import { bar, el, fill, legend, link, section, table } from "../dom";
import type { Model, Panel } from "../model";
import { count } from "../wording";
import { showInTable } from "./candidates";

const OUTCOMES = ["improved", "valid", "skipped", "failed"] as const;

function finished(model: Model): Row[] {
  return [...model.rows.values()].filter(({ outcome }) => outcome !== "pending" && outcome !== "running");
}

/** The groups, largest first, and the size of the largest. */
function tally(rows: readonly Row[], key: (row: Row) => string): { groups: [string, Row[]][]; most: number } {
  const groups = sort(group(rows, key), ([, members]) => -members.length);
  return { groups, most: max(groups, ([, members]) => members.length) ?? 1 };
}

export function operatorsPanel(): Panel {
  const body = el("div", { class: "tally" });
  const key = legend([
    ["improved", "Improved a front"],
    ["valid", "Valid"],
    ["skipped", "Skipped or screened out"],
    ["failed", "Failed"],
  ]);

  function draw(model: Model): void {
    const { groups, most } = tally(finished(model), ({ operator }) => operator);
    const rows = groups.map(([operator, members]) => {
      const amount = (kind: Row["outcome"]) => members.filter(({ outcome }) => outcome === kind).length;
      return [
        link(operator, () => showInTable(`operator:${operator}`), operator),
        bar(OUTCOMES.map((kind) => ({ kind, share: amount(kind) / most }))),
        ...[members.length, amount("improved"), amount("failed")].map(count),
      ];
    });
    fill(body, table("Outcomes by operator", ["Operator", "", "Jobs", "Improved", "Failed"], rows));
  }

  return {
    element: section("operators", "Outcomes by operator", [], body, key),
    applies: ({ status }) => status.jobs.total > status.jobs.unfinished,
    draw,
  };
}

export function failuresPanel(): Panel {
  const body = el("div", { class: "tally" });

  function draw(model: Model): void {
    const { groups, most } = tally(
      finished(model).filter(({ outcome }) => outcome === "failed"),
      ({ reason }) => reason ?? "",
    );
    const rows = groups.map(([reason, members]) => [
      link(reason, () => showInTable(`outcome:${reason}`), reason),
      bar([{ kind: "failed", share: members.length / most }]),
      count(members.length),
    ]);
    fill(body, table("Failures by reason", ["Reason", "", "Jobs"], rows));
  }

  return {
    element: section("failures", "Failures by reason", [], body),
    applies: ({ status }) => status.jobs.failed > status.jobs.skipped,
    draw,
  };
}
