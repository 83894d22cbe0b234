import { format } from "d3";
import { type Point, type TrendData, trend } from "../chart/trend";
import { chooser } from "../controls";
import { el, fill, section } from "../dom";
import type { Model, Panel } from "../model";
import { count, number } from "../wording";

const percent = format(".2~%");

export function generationsPanel(): Panel {
  const islands = chooser("generations", "Island");
  const [fitness, improvement, diversity, elites] = [trend(), trend(), trend(), trend()];
  const state = el("span", { class: "muted" });
  const notes = el("ul", { class: "notes" });

  function draw(model: Model): void {
    const { history, generation, converged } = islands.choose(
      model.generations.map((entry) => ({ ...entry, name: entry.island })),
    );
    type Field = "best" | "mean" | "improvementRate" | "diversity" | "eliteCount";
    const points = (field: Field) =>
      history.flatMap((report): Point[] => (report[field] === null ? [] : [[report.generation, report[field]]]));
    const curve = (title: string, field: Field, show: (value: number) => string): TrendData => {
      const latest = points(field).at(-1);
      return {
        title,
        latest: latest ? show(latest[1]) : "none",
        step: "Generation",
        series: [{ name: title, points: points(field) }],
        format: show,
      };
    };
    fitness.draw({
      ...curve(`Best and mean (dashed) ${model.objectives[0]?.name}`, "best", number),
      series: [
        { name: "Best", points: points("best") },
        { name: "Mean", points: points("mean") },
      ],
      floating: true,
    });
    improvement.draw({ ...curve("Improvement rate", "improvementRate", percent), tickLabel: percent });
    diversity.draw(curve("Diversity", "diversity", format(".2f")));
    elites.draw({ ...curve("Elites", "eliteCount", count), integers: true });

    fill(state, `Generation ${generation}${converged ? ", converged" : ""}`);
    const collapsed = model.generations
      .filter(({ diversityCollapsed }) => diversityCollapsed)
      .map(({ island }) => island);
    const warning = `Diversity has collapsed on ${collapsed.join(", ")}: the members are nearly all alike. Raise generational.mutationRate or generational.population.`;
    fill(notes, collapsed.length > 0 && el("li", { class: "warning" }, warning));
  }

  const trends = el(
    "div",
    { class: "trends" },
    ...[fitness, improvement, diversity, elites].map(({ element }) => element),
  );
  return {
    element: section("generations", "Generations", [state, islands.element], notes, trends),
    applies: (model) => model.generations.some(({ history }) => history.length > 0),
    draw,
  };
}
