import { area, format, sum } from "d3";
import { formatValue, shortHash } from "../../src/present";
import { type Posterior, posterior } from "../beta";
import { el, fill, link, section, svg, table } from "../dom";
import { select } from "../host";
import type { Model, Panel } from "../model";
import { count, nameOf, share } from "../wording";
import { geneText } from "./detail";

const percent = format(".1%");
const margin = format(".2~r");

export function armsPanel(): Panel {
  const body = el("div", { class: "arms" });

  function draw({ arms, selected }: Model): void {
    const selections = sum(arms, (arm) => arm.selections) || 1;
    const hasObjective = arms.some(({ objective }) => objective !== null);
    const rows = arms
      .map((arm) => ({ ...arm, ...arm.counted, belief: posterior(arm.counted.successes, arm.counted.failures) }))
      .sort((a, b) => Number(a.isTrial) - Number(b.isTrial) || b.selections - a.selections)
      .map(({ id, ordinal, commit, genes, successes, failures, belief, objective, ...arm }) => {
        const name =
          ordinal === null ? el("code", {}, shortHash(commit)) : link(id, () => select(ordinal), nameOf(ordinal));
        name.setAttribute("aria-current", String(ordinal !== null && ordinal === selected));
        const values = Object.values(genes).flatMap((keys) =>
          Object.entries(keys).map(([key, value]) => `${key} ${geneText(value)}`),
        );
        return [
          el(
            "div",
            { class: "arm", title: [id, ...values].join("\n") },
            name,
            el("span", { class: "muted" }, ` ${values.join(" · ")}`),
          ),
          arm.isTrial ? "Trial" : "Established",
          ...(hasObjective ? [objective ? `${formatValue(objective.mean)} ± ${margin(2 * objective.error)}` : ""] : []),
          density(belief),
          percent(belief.mean),
          `${percent(belief.low)} to ${percent(belief.high)}`,
          `${count(successes)} of ${count(successes + failures)}`,
          share(arm.selections / selections),
        ];
      });
    fill(
      body,
      table(
        "Arms",
        [
          "Arm",
          "Role",
          ...(hasObjective ? ["Objective"] : []),
          "Success rate, 0 to 100%",
          "Mean",
          "95% interval",
          "Successes",
          "Traffic",
        ],
        rows,
      ),
    );
  }

  const note = el("span", { class: "muted" }, "What the latest outcomes say of each served configuration");
  return {
    element: section("arms", "Arms", [note], body),
    // A server that only shows this page has arms too, but no traffic.
    applies: ({ arms, canAct }) => arms.some(({ selections }) => canAct || selections > 0),
    draw,
  };
}

function density({ curve }: Posterior): Element {
  const outline = area<readonly [number, number]>(
    ([rate]) => rate * 200,
    22,
    ([, height]) => 22 - height * 20,
  ).digits(1);
  return svg(
    "svg",
    { class: "density", viewBox: "0 0 200 22", preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("path", { d: outline(curve.filter((_, index) => index % 4 === 0)) ?? "" }),
  );
}
