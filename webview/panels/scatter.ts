import { curveStepAfter, curveStepBefore, line as lineShape } from "d3";
import { drawAxes, line, path, surface } from "../chart/frame";
import { makePickable } from "../chart/picking";
import { drawPoints } from "../chart/points";
import { objectiveScale } from "../chart/scales";
import { chooser } from "../controls";
import { legend, section } from "../dom";
import { allScored, type Model, type Panel, type Scored, valueFor } from "../model";
import { axisTitle, count } from "../wording";

export function scatterPanel(): Panel {
  const chart = surface();
  const offer = makePickable(chart.element);
  const [across, up] = [chooser("scatter-x", "X"), chooser("scatter-y", "Y")];
  const key = legend([
    ["featured", "Pareto front"],
    ["crowd", "Dominated"],
    ["root", "Baseline"],
    ["flagged", "Flagged jump"],
  ]);

  function draw(model: Model): void {
    const vertical = up.choose(model.objectives);
    const horizontal = across.choose(model.objectives.filter((objective) => objective !== vertical));
    up.element.hidden = model.objectives.length === 2;
    const front = allScored(model, model.front).sort((a, b) => valueFor(a, horizontal) - valueFor(b, horizontal));
    const kept = model.root ? [...front, model.root] : front;
    const x = objectiveScale(horizontal, kept, model.candidates);
    const y = objectiveScale(vertical, kept, model.candidates);
    drawAxes(chart, { scale: x, title: axisTitle(horizontal) }, { scale: y, title: axisTitle(vertical) });

    chart.marks.selectChildren().remove();
    const coordinates = (scored: Scored) => [valueFor(scored, horizontal), valueFor(scored, vertical)] as const;
    if (model.root) {
      const [[left = 0, right = 0], [bottom = 0, top = 0]] = [x.range(), y.range()];
      const [rootX, rootY] = coordinates(model.root);
      line(chart.marks, "baseline", left, y(rootY), right, y(rootY));
      line(chart.marks, "baseline", x(rootX), top, x(rootX), bottom);
    }
    // Only with two objectives is the front a staircase. With more it is a surface, so no line is drawn.
    if (model.objectives.length === 2) {
      const staircase = lineShape<Scored>(
        (member) => x(valueFor(member, horizontal)),
        (member) => y(valueFor(member, vertical)),
      );
      path(
        chart.marks,
        "series thin",
        staircase.curve(horizontal.direction === "min" ? curveStepAfter : curveStepBefore)(front),
      );
    }
    offer(drawPoints(chart, model, front, { x, y, coordinates }));
    const label = `${vertical.name} against ${horizontal.name}, with ${count(front.length)} on the front. Arrow keys select along it.`;
    chart.element.setAttribute("aria-label", label);
  }

  return {
    element: section("scatter", "Trade-offs", [up.element, across.element], chart.element, key),
    applies: (model) => model.objectives.length > 1 && model.candidates.length > 0,
    draw,
  };
}
