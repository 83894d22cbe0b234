import { max, type Selection, select } from "d3";
import { clip } from "../../src/present";
import { el } from "../dom";
import { isLogarithmic, type Scale, type Tick, ticksOf } from "./scales";

export type Layer = Selection<SVGGElement, unknown, null, undefined>;

/** An estimate for the charts' font; measuring each label would force a layout. */
export const CHARACTER_PX = 6.5;

/** Axes at the back, then a canvas for marks that come in thousands, then the few marks that matter. */
export interface Surface {
  readonly element: HTMLElement;
  readonly canvas: HTMLCanvasElement;
  readonly axes: Layer;
  readonly marks: Layer;
}

export function surface(): Surface {
  const element = el("div", { class: "chart", role: "img" });
  const layer = () => select(element).append("svg").attr("aria-hidden", "true").append("g");
  const axes = layer();
  const canvas = element.appendChild(document.createElement("canvas"));
  return { element, canvas, axes, marks: layer() };
}

/** Clears the canvas and makes it sharp on this screen. It paints in its CSS colour, which follows the theme. */
export function clearCanvas({ element, canvas }: Surface): CanvasRenderingContext2D {
  canvas.width = element.clientWidth * devicePixelRatio;
  canvas.height = element.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This webview has no 2D canvas");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.fillStyle = context.strokeStyle = getComputedStyle(canvas).color;
  return context;
}

/** The opacity for marks in the background. A high-contrast theme is for eyes that would miss faint ones. */
export function faint(opacity: number): number {
  return document.body.matches(".vscode-high-contrast, .vscode-high-contrast-light") ? Math.max(opacity, 0.7) : opacity;
}

export interface AxisSpec {
  readonly scale: Scale;
  readonly title?: string;
  readonly integers?: boolean;
  readonly label?: (value: number) => string;
}

/** Draws the grid and both axes, and sets the range of each scale to the room that is left. */
export function drawAxes({ element, axes }: Surface, x: AxisSpec, y: AxisSpec): void {
  const { clientWidth: width, clientHeight: height } = element;
  const ticks = ({ scale, integers, label }: AxisSpec, amount: number): Tick[] =>
    ticksOf(scale, Math.max(2, Math.round(amount)), integers).map((tick) => ({
      ...tick,
      label: label?.(tick.value) ?? tick.label,
    }));
  const yTicks = ticks(y, height / 55);
  const left = Math.max(28, (max(yTicks, ({ label }) => label.length) ?? 0) * CHARACTER_PX + 10);
  const [right, top, bottom] = [width - 14, y.title ? 24 : 8, height - (x.title ? 36 : 20)];
  x.scale.range([left, right]);
  y.scale.range([bottom, top]);

  axes.selectChildren().remove();
  for (const { value, label } of yTicks) {
    line(axes, "grid", left, y.scale(value), right, y.scale(value));
    text(axes, left - 6, y.scale(value) + 4, "end", label);
  }
  for (const { value, label } of ticks(x, width / 90)) {
    line(axes, "axis", x.scale(value), bottom, x.scale(value), bottom + 4);
    text(axes, x.scale(value), bottom + 16, "middle", label);
  }
  line(axes, "axis", left, bottom, right, bottom);
  const title = (axis: AxisSpec) => clip(`${axis.title}${isLogarithmic(axis.scale) ? " (log scale)" : ""}`, width / 6);
  if (x.title) text(axes, right, height - 3, "end", title(x));
  if (y.title) text(axes, 0, 11, "start", title(y));
}

export function line(layer: Layer, kind: string, x1: number, y1: number, x2: number, y2: number): void {
  layer.append("line").attr("class", kind).attr("x1", x1).attr("y1", y1).attr("x2", x2).attr("y2", y2);
}

export function text(layer: Layer, x: number, y: number, anchor: string, content: string, kind = ""): void {
  layer.append("text").attr("class", kind).attr("x", x).attr("y", y).attr("text-anchor", anchor).text(content);
}

export function path(layer: Layer, kind: string, outline: string | null): void {
  layer.append("path").attr("class", kind).attr("d", outline);
}

export function dot(layer: Layer, kind: string, x: number, y: number, radius: number): void {
  layer.append("circle").attr("class", kind).attr("cx", x).attr("cy", y).attr("r", radius);
}
