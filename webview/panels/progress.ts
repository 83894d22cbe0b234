import { format, sum } from "d3";
import type { ProgressPoint } from "../../src/contract";
import { formatDuration, formatUsd } from "../../src/present";
import { type TrendData, trend } from "../chart/trend";
import { el, section } from "../dom";
import type { Model, Panel } from "../model";
import { count, plural, share } from "../wording";

const percent = format(".1~%");
const percentTick = format("~%");

export function progressPanel(): Panel {
  const [hypervolume, coverage, spend] = [trend(), trend(), trend()];
  hypervolume.element.title =
    "How much of the objectives' range the Pareto front dominates. Flat means that it has stopped moving.";
  coverage.element.title = "The share of all islands' cells that hold an elite.";

  function draw({ progress, maps, status, objectives }: Model): void {
    const curve = (
      title: string,
      value: (point: ProgressPoint) => number,
      show: (value: number) => string,
    ): TrendData => {
      const points = progress.map((point) => [point.jobs, value(point)] as const);
      return {
        title,
        latest: show(points.at(-1)?.[1] ?? 0),
        step: "Finished jobs",
        series: [{ name: title, points }],
        format: show,
      };
    };
    const cells = sum(maps, ({ cellsPerDimension, axes }) => cellsPerDimension ** axes.length) || 1;
    // With one objective the hypervolume would only repeat the chart of the best value.
    hypervolume.element.hidden = objectives.length === 1;
    hypervolume.draw({ ...curve("Hypervolume", (point) => point.hypervolume, percent), tickLabel: share });
    coverage.draw({ ...curve("Coverage", (point) => point.occupiedCells / cells, percent), tickLabel: percentTick });

    const { usd, unpricedCalls, inputTokens, outputTokens } = status.spend;
    const cost =
      usd > 0
        ? curve("Spend in USD", (point) => point.usd, formatUsd)
        : curve(
            "Worker minutes",
            (point) => point.workerMinutes,
            (minutes) => formatDuration(minutes * 60_000),
          );
    spend.draw({
      ...cost,
      latest: unpricedCalls > 0 ? `${cost.latest} + ${plural(unpricedCalls, "unpriced call")}` : cost.latest,
    });
    spend.element.title =
      inputTokens + outputTokens > 0 ? `${count(inputTokens)} tokens in, ${count(outputTokens)} out` : "";
  }

  const trends = el("div", { class: "trends" }, hypervolume.element, coverage.element, spend.element);
  return {
    element: section("progress", "Progress", [], trends),
    applies: ({ status }) => status.jobs.total - status.jobs.unfinished > 1,
    draw,
  };
}
