import { line as lineShape, scalePoint } from "d3";
import { clip } from "../../src/present";
import { CHARACTER_PX, clearCanvas, faint, line, path, surface, text } from "../chart/frame";
import { makePickable, nearest } from "../chart/picking";
import { objectiveScale, ticksOf } from "../chart/scales";
import { el, legend, section, setText } from "../dom";
import { allScored, bestFirst, type Model, type Panel, type Scored, scoredAt, valueFor } from "../model";
import { count } from "../wording";

/** More lines than this only make a solid block, and take long to paint. */
const MAX_LINES = 250;
const REACH_PX = 5;
const MARGIN_PX = 48;

export function parallelPanel(): Panel {
  const chart = surface();
  const offer = makePickable(chart.element);
  const note = el("span", { class: "muted" });
  const key = legend([
    ["featured", "Pareto front"],
    ["crowd", "Dominated"],
    ["dashed", "Baseline"],
    ["selected", "Selected"],
  ]);

  function draw(model: Model): void {
    const [first] = model.objectives;
    if (!first) return;
    const { clientWidth: width, clientHeight: height } = chart.element;
    const [top, bottom] = [26, height - 8];
    const front = bestFirst(allScored(model, model.front), first).reverse();
    const onFront = new Set(model.front);
    const dominated = model.candidates.filter(({ ordinal }) => !onFront.has(ordinal));
    const across = scalePoint(
      model.objectives.map(({ name }) => name),
      [MARGIN_PX, width - MARGIN_PX],
    );
    const axes = model.objectives.map((objective) => ({
      objective,
      x: across(objective.name) ?? 0,
      y: objectiveScale(objective, model.root ? [...front, model.root] : front, dominated)
        .range(objective.direction === "max" ? [bottom, top] : [top, bottom])
        .clamp(true),
    }));
    const course = (scored: Scored) =>
      axes.map(({ objective, x, y }): [number, number] => [x, y(valueFor(scored, objective))]);

    const [shownFront, shownDominated] = [thin(front), thin(dominated)];
    const context = clearCanvas(chart);
    context.globalAlpha = faint(0.14);
    for (const scored of shownDominated) {
      context.beginPath();
      lineShape().context(context)(course(scored));
      context.stroke();
    }
    chart.marks.selectChildren().remove();
    for (const scored of shownFront)
      path(chart.marks, front.length > 40 ? "strand faint" : "strand", lineShape()(course(scored)));
    if (model.root) path(chart.marks, "baseline strong", lineShape()(course(model.root)));
    const selected = scoredAt(model, model.selected);
    if (selected) path(chart.marks, "selected", lineShape()(course(selected)));
    axes.forEach(({ objective, x, y }, index) => {
      line(chart.marks, "axis", x, top, x, bottom);
      const [titleX, anchor] =
        index === 0 ? [8, "start"] : index === axes.length - 1 ? [width - 8, "end"] : [x, "middle"];
      text(chart.marks, titleX, 13, anchor, clip(objective.name, (across.step() * 0.85) / CHARACTER_PX), "title");
      for (const { value, label } of ticksOf(y, 4)) text(chart.marks, x - 5, y(value) + 4, "end", label, "haloed");
    });

    const lines = shownFront.length + shownDominated.length;
    const total = front.length + dominated.length;
    setText(note, `Up is better${lines < total ? ` · ${count(lines)} of ${count(total)} drawn` : ""}`);
    chart.element.setAttribute(
      "aria-label",
      "Parallel coordinates of all objectives. Arrow keys select along the front.",
    );
    const distanceTo = (px: number, py: number) => (scored: Scored) => Math.abs(heightAt(course(scored), px) - py);
    offer({ model, walk: front, at: (px, py) => nearest([shownFront, shownDominated], distanceTo(px, py), REACH_PX) });
  }

  return {
    element: section("parallel", "All objectives", [note], chart.element, key),
    applies: (model) => model.objectives.length > 2 && model.candidates.length > 0,
    draw,
  };
}

/** Every second, fourth, eighth... item, so that the choice stays the same while items are added. */
function thin(items: readonly Scored[]): Scored[] {
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(items.length / MAX_LINES)));
  return items.filter((_, index) => index % stride === 0);
}

function heightAt(course: readonly (readonly [number, number])[], x: number): number {
  const next = Math.max(
    1,
    course.findIndex(([at]) => at >= x),
  );
  const [from, to] = [course[next - 1], course[next]];
  if (!from || !to || x < from[0] || x > to[0]) return Number.POSITIVE_INFINITY;
  return from[1] + ((to[1] - from[1]) * (x - from[0])) / (to[0] - from[0]);
}
