import { curveStepAfter, line as lineShape, scaleLinear } from "d3";
import { VERDICTS } from "../../src/present";
import { drawAxes, line, path, surface } from "../chart/frame";
import { makePickable } from "../chart/picking";
import { drawPoints } from "../chart/points";
import { objectiveScale } from "../chart/scales";
import { chooser } from "../controls";
import { legend, section } from "../dom";
import { asScore, type Model, type PageObjective, type Panel, type Scored, valueFor } from "../model";
import { axisTitle, plural } from "../wording";

export function historyPanel(): Panel {
  const chart = surface();
  const offer = makePickable(chart.element);
  const objectives = chooser("history", "Objective");
  const key = legend([
    ["featured", "Best so far"],
    ["crowd", "Candidate"],
    ["dashed", "Baseline"],
    ["flagged", "Flagged jump"],
  ]);

  function draw(model: Model): void {
    const objective = objectives.choose(model.objectives);
    const isRefuted = ({ ordinal }: Scored): boolean => {
      const verdict = model.rows.get(ordinal)?.verdict;
      return verdict ? !VERDICTS[verdict].isGain : model.status.passedOver.some((one) => one.ordinal === ordinal);
    };
    const bests = newBestsOf(
      model.candidates.filter((candidate) => !isRefuted(candidate)),
      objective,
    );
    const last = Math.max(1, model.status.jobs.total - 1);
    const x = scaleLinear().domain([-last * 0.02, last]);
    const y = objectiveScale(objective, [...bests.slice(-1), ...(model.root ? [model.root] : [])], model.candidates);
    drawAxes(chart, { scale: x, title: "Job", integers: true }, { scale: y, title: axisTitle(objective) });

    chart.marks.selectChildren().remove();
    const [left = 0, right = 0] = x.range();
    if (objective.baseline !== undefined)
      line(chart.marks, "baseline", left, y(objective.baseline), right, y(objective.baseline));
    const [low = 0, high = 0] = y.domain();
    const shown = bests.filter((best) => valueFor(best, objective) >= low && valueFor(best, objective) <= high);
    const corners = shown.map((best): [number, number] => [x(best.ordinal), y(valueFor(best, objective))]);
    const level = corners.at(-1)?.[1];
    if (level !== undefined)
      path(chart.marks, "series", lineShape().curve(curveStepAfter)([...corners, [right, level]]));
    // The root is no job, so it has a line and no point.
    const coordinates = (scored: Scored) => [scored.ordinal, valueFor(scored, objective)] as const;
    offer(drawPoints(chart, { ...model, root: null }, shown, { x, y, coordinates }));
    const label = `${objective.name} by job, with ${plural(bests.length, "new best")}. Arrow keys select one.`;
    chart.element.setAttribute("aria-label", label);
  }

  return {
    element: section("history", "Best so far", [objectives.element], chart.element, key),
    applies: (model) => model.candidates.length > 0,
    draw,
  };
}

/** The candidates that beat all before them. */
function newBestsOf(candidates: readonly Scored[], objective: PageObjective): Scored[] {
  let best = Number.NEGATIVE_INFINITY;
  return candidates.filter((candidate) => {
    const score = asScore(valueFor(candidate, objective), objective);
    if (score <= best) return false;
    best = score;
    return true;
  });
}
