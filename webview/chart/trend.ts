import { area, least, line as lineShape, max, pointer, scaleLinear } from "d3";
import { el, setText } from "../dom";
import { dot, drawAxes, path, surface } from "./frame";
import { paddedScale } from "./scales";
import { hideTooltip, showTooltip } from "./tooltip";

export type Point = readonly [x: number, y: number];

export interface TrendData {
  readonly title: string;
  /** The latest value, in words. */
  readonly latest: string;
  /** What the horizontal axis counts. */
  readonly step: string;
  /** The first is the main one; a second is drawn dashed. */
  readonly series: readonly { readonly name: string; readonly points: readonly Point[] }[];
  readonly format: (value: number) => string;
  /** The vertical axis need not start at zero. */
  readonly floating?: boolean;
  readonly tickLabel?: (value: number) => string;
  readonly integers?: boolean;
}

export interface Trend {
  readonly element: HTMLElement;
  draw(data: TrendData): void;
}

/** A small line chart under its name and latest value. */
export function trend(): Trend {
  const chart = surface();
  const [title, latest] = [el("span"), el("strong")];
  let linesAt: (x: number) => string[] = () => [];
  chart.element.addEventListener("pointermove", (event) => {
    const lines = linesAt(pointer(event, chart.element)[0]);
    if (lines.length > 0) showTooltip(event.clientX, event.clientY, lines);
  });
  chart.element.addEventListener("pointerleave", hideTooltip);

  function draw(data: TrendData): void {
    setText(title, data.title);
    setText(latest, data.latest);
    chart.element.setAttribute("aria-label", `${data.title} by ${data.step.toLowerCase()}, now ${data.latest}`);
    const all = data.series.flatMap(({ points }) => points);
    const values = all.map(([, value]) => value);
    const x = scaleLinear().domain([0, max(all, ([step]) => step) || 1]);
    const y = data.floating
      ? paddedScale(values)
      : scaleLinear([Math.min(0, ...values), max(values) || 1], [0, 1]).nice(2);
    drawAxes(
      chart,
      { scale: x, integers: true, title: data.step },
      { scale: y, label: data.tickLabel, integers: data.integers },
    );

    chart.marks.selectChildren().remove();
    data.series.forEach(({ points }, index) => {
      const placed = points.map(([step, value]): [number, number] => [x(step), y(value)]);
      if (!data.floating) path(chart.marks, "area", area().y0(y(0))(placed));
      path(chart.marks, index === 0 ? "series" : "series second", lineShape()(placed));
      const last = placed.at(-1);
      if (last && index === 0) dot(chart.marks, "featured", ...last, 3);
    });
    linesAt = (px) => {
      const step = least(all, ([at]) => Math.abs(x(at) - px))?.[0];
      if (step === undefined) return [];
      const lines = data.series.flatMap(({ name, points }) =>
        points.filter(([at]) => at === step).map(([, value]) => `${name} ${data.format(value)}`),
      );
      return [`${data.step}: ${step}`, ...lines];
    };
  }

  return { element: el("figure", { class: "trend" }, el("figcaption", {}, title, latest), chart.element), draw };
}
