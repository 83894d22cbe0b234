import { least, range, select } from "d3";
import type { Axis, IslandMap } from "../../src/contract";
import { clip } from "../../src/present";
import { el, setText } from "../dom";
import type { Square } from "../projection";
import { number, plural } from "../wording";
import { CHARACTER_PX, type Layer, line, text } from "./frame";
import { hideTooltip, showTooltip } from "./tooltip";

export interface PaintedSquare extends Square {
  readonly colour: string | null;
  readonly lines: readonly string[];
  /** It holds a member of the overall front. */
  readonly starred: boolean;
  readonly selected: boolean;
}

export interface HeatmapData {
  readonly map: IslandMap;
  readonly squares: readonly PaintedSquare[];
  readonly xAxis: Axis | undefined;
  readonly yAxis: Axis | undefined;
  /** The axes are the user's metrics. A fitted axis has no unit, so it gets an arrow in place of numbers. */
  readonly hasUnits: boolean;
  readonly widthPx: number;
}

export interface Heatmap {
  readonly element: HTMLElement;
  draw(data: HeatmapData): void;
}

const DIRECTIONS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** One island's grid. It is one tab stop; the arrow keys move between its occupied squares. */
export function heatmap(choose: (square: Square) => void): Heatmap {
  const [name, facts] = [el("strong"), el("span", { class: "muted" })];
  const waiting = el("p", { class: "waiting" }, "The map appears after the warm-up jobs.");
  const element = el("figure", { class: "heatmap" }, el("figcaption", {}, name, facts), waiting);
  const picture = select(element).append("svg").attr("role", "listbox");
  const axes = picture.append("g").attr("aria-hidden", "true");
  const grid = picture.append("g");
  const overlay = picture.append("g").attr("class", "overlay").attr("aria-hidden", "true");
  const cells = () => grid.selectAll<SVGRectElement, PaintedSquare>("rect");

  function onKey(event: KeyboardEvent, from: PaintedSquare): void {
    const direction = DIRECTIONS[event.key];
    if (!direction && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!direction) {
      choose(from);
      return;
    }
    const next = neighbour(cells().data(), from, direction);
    cells()
      .filter((square) => square === next)
      .node()
      ?.focus();
  }

  function onFocus(this: SVGRectElement, _: FocusEvent, focused: PaintedSquare): void {
    cells().attr("tabindex", (square) => (square === focused ? 0 : -1));
    const { right, bottom } = this.getBoundingClientRect();
    if (this.matches(":focus-visible")) showTooltip(right - 10, bottom - 10, focused.lines);
  }

  function draw({ map, squares, xAxis, yAxis, hasUnits, widthPx }: HeatmapData): void {
    const columns = map.cellsPerDimension;
    const rows = yAxis ? columns : 1;
    const occupied = map.cells.filter(({ elites }) => elites.length > 0).length;
    setText(name, map.id);
    setText(facts, map.fitted ? `${number(occupied)} of ${plural(columns ** map.axes.length, "cell")}` : "warming up");
    element.style.width = `${widthPx}px`;
    waiting.hidden = map.fitted;
    picture.attr("hidden", map.fitted ? null : "");

    const labels = yAxis && hasUnits ? [edge(yAxis.min), edge(yAxis.max)] : [];
    const left = yAxis ? Math.max(22, ...labels.map((label) => label.length * CHARACTER_PX + 8)) : 2;
    const side = (widthPx - left - 2) / columns;
    const height = yAxis ? side : Math.min(side, 48);
    const [right, bottom] = [left + side * columns, 2 + height * rows];
    const xOf = ({ x }: Square) => left + x * side;
    const yOf = ({ y }: Square) => bottom - (y + 1) * height;
    picture
      .attr("width", widthPx)
      .attr("height", bottom + 20)
      .attr("aria-label", `Cells of island ${map.id}`);

    axes.selectChildren().remove();
    for (const i of range(columns + 1)) line(axes, "grid", left + i * side, 2, left + i * side, bottom);
    for (const i of range(rows + 1)) line(axes, "grid", left, 2 + i * height, right, 2 + i * height);

    if (xAxis) {
      const [low, high] = hasUnits ? [edge(xAxis.min), edge(xAxis.max)] : ["", "→"];
      const room = (right - left) / CHARACTER_PX - 2 * Math.max(low.length, high.length) - 1;
      text(axes, left, bottom + 15, "start", low);
      text(axes, right, bottom + 15, "end", high);
      axisTitle(axes, (left + right) / 2, bottom + 15, xAxis.label, room);
    }
    if (yAxis) {
      const [low, high] = hasUnits ? [edge(yAxis.min), edge(yAxis.max)] : ["", "↑"];
      text(axes, left - 5, bottom, "end", low);
      text(axes, left - 5, 11, "end", high);
      const turned = axes.append("g").attr("transform", `translate(${left - 7},${bottom / 2}) rotate(-90)`);
      axisTitle(turned, 0, 0, yAxis.label, (bottom - 24) / CHARACTER_PX);
    }

    const focused = cells().filter(":focus").data()[0];
    const stop =
      squares.find(({ x, y }) => x === focused?.x && y === focused.y) ??
      squares.find(({ selected }) => selected) ??
      squares[0];
    const gap = side > 10 ? 0.5 : 0;
    cells()
      .data(squares, ({ x, y }) => `${x},${y}`)
      .join((enter) =>
        enter
          .append("rect")
          .attr("role", "option")
          .on("click", (_, square) => choose(square))
          .on("keydown", onKey)
          .on("focus", onFocus)
          .on("pointermove", (event: PointerEvent, { lines }) => showTooltip(event.clientX, event.clientY, lines))
          .on("pointerleave blur", hideTooltip),
      )
      .attr("class", ({ colour }) => (colour === null ? "cell vacant" : "cell"))
      .attr("x", (square) => xOf(square) + gap)
      .attr("y", (square) => yOf(square) + gap)
      .attr("width", side - 2 * gap)
      .attr("height", height - 2 * gap)
      .attr("fill", ({ colour }) => colour)
      .attr("tabindex", (square) => (square === stop ? 0 : -1))
      .attr("aria-selected", ({ selected }) => selected)
      .attr("aria-label", ({ lines }) => lines.join(", "));

    overlay.selectChildren().remove();
    for (const square of squares) {
      const [x, y] = [xOf(square), yOf(square)];
      if (square.starred) {
        overlay
          .append("circle")
          .attr("class", "star")
          .attr("cx", x + side / 2)
          .attr("cy", y + height / 2)
          .attr("r", Math.min(3, side / 4));
      }
      for (const kind of square.selected ? ["halo", "selected"] : []) {
        overlay.append("path").attr("class", kind).attr("d", `M${x},${y}h${side}v${height}h${-side}z`);
      }
    }
  }

  return { element, draw };
}

/** Clipped to its room, and whole on hover. */
function axisTitle(layer: Layer, x: number, y: number, label: string, characters: number): void {
  const group = layer.append("g");
  group.append("title").text(label);
  // A fitted axis names its strongest influence first.
  const [strongest = label] = label.split(", ");
  text(group, x, y, "middle", label.length > characters ? clip(strongest, characters) : label, "title");
}

function edge(value: number): string {
  return number(Number(value.toPrecision(3)));
}

/** The next square in a direction; one straight ahead is preferred to a closer one at an angle. */
function neighbour<T extends Square>(
  squares: readonly T[],
  from: Square,
  [dx, dy]: readonly [number, number],
): T | undefined {
  const ahead = ({ x, y }: Square) => (x - from.x) * dx + (y - from.y) * dy;
  const aside = ({ x, y }: Square) => Math.abs((x - from.x) * dy + (y - from.y) * dx);
  return least(
    squares.filter((square) => ahead(square) > 0),
    (square) => ahead(square) + 3 * aside(square),
  );
}
