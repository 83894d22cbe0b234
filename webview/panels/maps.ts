import { extent, interpolateViridis, quantile, range, scaleLinear } from "d3";
import { type Heatmap, heatmap, type PaintedSquare } from "../chart/heatmap";
import { chooser } from "../controls";
import { el, fill, legend, link, section, svg, table } from "../dom";
import { canAct, prefer, preferences, select, send } from "../host";
import { allScored, bestFirst, type Model, type PageObjective, type Panel, ROOT, valueFor } from "../model";
import { project, type Square } from "../projection";
import { nameOf, number, plural, valueWithChange } from "../wording";

interface Colouring {
  readonly name: string;
  readonly objective: PageObjective | null;
  value(square: Square): number | undefined;
}

const MIN_MAP_PX = 170;
const MAX_MAP_PX = 270;
const GAP_PX = 20;
const LIST_PX = 260;
const MAX_LISTED = 24;

export function mapsPanel(): Panel {
  const colours = chooser("map-colour", "Colour");
  const [across, up] = [chooser("map-x", "X"), chooser("map-y", "Y")];
  const islands = el("div", { class: "islands" });
  const key = el("div", { class: "map-key" });
  const cellFront = el("div", { class: "cell-front" });
  const body = el("div", { class: "map-body" }, el("div", {}, islands, key), cellFront);
  const heatmaps = new Map<string, Heatmap>();
  let bestOf: (square: Square) => number | undefined = () => undefined;

  function heatmapOf(island: string): Heatmap {
    const made =
      heatmaps.get(island) ??
      heatmap((square) => {
        prefer({ cell: { island, x: square.x, y: square.y } });
        const best = bestOf(square);
        if (best !== undefined) select(best);
      });
    if (!heatmaps.has(island)) islands.append(made.element);
    heatmaps.set(island, made);
    return made;
  }

  function draw(model: Model): void {
    const colouring = colours.choose(colouringsOf(model));
    const rankBy = colouring.objective ?? model.objectives[0];
    const ranked = (square: Square) => (rankBy ? bestFirst(allScored(model, square.elites), rankBy) : []);
    bestOf = (square) => ranked(square)[0]?.ordinal;
    const [xAxis, yAxis] = chooseAxes(model);
    const projected = model.maps.map((map) => ({ map, squares: project(map, xAxis, yAxis) }));
    const all = projected.flatMap(({ map, squares }) => squares.map((square) => ({ island: map.id, square })));
    const scale = colourScale(
      all.flatMap(({ square }) => colouring.value(square) ?? []),
      colouring.objective,
    );
    const holding = all.filter(({ square }) => model.selected !== null && square.elites.includes(model.selected));
    const { cell } = preferences();
    const clicked = all.find(
      ({ island, square }) => island === cell?.island && square.x === cell.x && square.y === cell.y,
    );
    const open = clicked && (holding.includes(clicked) || clicked.square.elites.length === 0) ? clicked : holding[0];
    const front = new Set(model.front);

    for (const [island, { element }] of heatmaps) element.hidden = !model.maps.some(({ id }) => id === island);
    // The list of a cell's front stands beside the maps if they can spare the room.
    const beside = body.clientWidth - LIST_PX;
    const width = beside >= model.maps.length * (MIN_MAP_PX + GAP_PX) ? beside : body.clientWidth;
    const perRow = Math.max(1, Math.min(model.maps.length, Math.floor((width + GAP_PX) / (MIN_MAP_PX + GAP_PX))));
    const widthPx = Math.floor(
      Math.min(yAxis === null ? 1.6 * MAX_MAP_PX : MAX_MAP_PX, (width + GAP_PX) / perRow - GAP_PX),
    );
    for (const { map, squares } of projected) {
      const painted = squares.map((square): PaintedSquare => {
        const value = colouring.value(square);
        const [best] = ranked(square);
        return {
          ...square,
          colour: value === undefined ? null : scale.colour(value),
          starred: square.elites.some((ordinal) => front.has(ordinal)),
          selected: square === open?.square,
          lines: [
            `${cellName(square)} of ${map.id}`,
            `${plural(square.elites.length, "elite")}, ${plural(square.visits, "visit")}`,
            ...(best && rankBy ? [`best ${rankBy.name} ${valueWithChange(best, rankBy)}`] : []),
          ],
        };
      });
      const axes = { xAxis: map.axes[xAxis], yAxis: yAxis === null ? undefined : map.axes[yAxis] };
      const hasUnits = map.axes.every(({ label }) => Object.hasOwn(model.status.baseline, label));
      heatmapOf(map.id).draw({ map, squares: painted, widthPx, hasUnits, ...axes });
    }
    key.hidden = cellFront.hidden = all.length === 0;
    fill(key, ramp(colouring.name, scale.from, scale.to), legend([["star", "Holds a member of the Pareto front"]]));
    if (!open) {
      fill(
        cellFront,
        el(
          "p",
          { class: "muted" },
          "Similar candidates share a cell, which keeps the best of them. Select a cell to list its front.",
        ),
      );
      return;
    }
    const members = ranked(open.square);
    const rows = members
      .slice(0, MAX_LISTED)
      .map((member) => [
        eliteLink(member.ordinal, member.ordinal === model.selected),
        ...model.objectives.map((objective) => number(valueFor(member, objective))),
      ]);
    fill(
      cellFront,
      el("h3", {}, `${cellName(open.square)} of ${open.island}`),
      table("Front of the cell", ["Elite", ...model.objectives.map(({ name }) => name)], rows),
      el(
        "p",
        { class: "muted" },
        members.length > MAX_LISTED ? `The best ${MAX_LISTED} of ${members.length}. ` : "",
        model.canAct && "An elite opens its diff.",
      ),
    );
  }

  function chooseAxes(model: Model): [number, number | null] {
    const dimensions = Math.max(1, ...model.maps.map(({ axes }) => axes.length));
    // A fitted axis has a label that differs between islands and changes with each refit; a measure keeps its name.
    const metrics = Object.keys(model.status.baseline);
    const options = range(dimensions).map((index) => ({
      index,
      name: metrics.find((metric) => metric === model.maps[0]?.axes[index]?.label) ?? `Axis ${index + 1}`,
    }));
    if (dimensions <= 2) {
      across.element.hidden = up.element.hidden = true;
      return [0, dimensions === 2 ? 1 : null];
    }
    const x = across.choose(options);
    return [x.index, up.choose(options.filter((option) => option !== x)).index];
  }

  return {
    element: section("maps", "Behaviour map", [across.element, up.element, colours.element], body),
    applies: (model) => model.maps.length > 0 && model.root !== null,
    draw,
  };
}

function colouringsOf(model: Model): Colouring[] {
  const byObjective = model.objectives.map((objective) => ({
    name: objective.name,
    objective,
    value: (square: Square) => bestFirst(allScored(model, square.elites), objective)[0]?.values[objective.index],
  }));
  return [
    ...byObjective,
    { name: "Front size", objective: null, value: (square) => square.elites.length },
    { name: "Visits", objective: null, value: (square) => square.visits },
  ];
}

/** Viridis, which colour-blind readers can order, with yellow for better or more. One scale serves all islands. */
function colourScale(values: readonly number[], objective: PageObjective | null) {
  const [low = 0, high = 0] = extent(values);
  const [worst, best] = objective?.direction === "min" ? [high, low] : [low, high];
  // A few very poor cells would otherwise leave all the others the same colour.
  const floor = objective && values.length >= 10 ? (quantile(values, worst < best ? 0.1 : 0.9) ?? worst) : worst;
  const start = floor === best ? worst : floor;
  const position = scaleLinear([start, best], [0, 1]).clamp(true);
  return {
    colour: (value: number) => interpolateViridis(start === best ? 1 : position(value)),
    from: `${start === worst ? "" : worst < best ? "≤ " : "≥ "}${number(start)}`,
    to: number(best),
  };
}

function ramp(name: string, from: string, to: string): HTMLElement {
  const steps = range(48).map((i) =>
    svg("rect", { x: i * 2, width: 2.5, height: 10, fill: interpolateViridis(i / 47) }),
  );
  const picture = svg("svg", { width: 96, height: 10, "aria-label": "to" }, ...steps);
  return el("div", { class: "ramp" }, el("span", {}, name), from, picture, to);
}

function cellName({ cells }: Square): string {
  return cells.length === 1 ? `Cell ${cells[0]}` : plural(cells.length, "stacked cell");
}

function eliteLink(ordinal: number, selected: boolean): HTMLElement {
  const open = () => {
    select(ordinal);
    if (canAct && ordinal !== ROOT) send({ type: "act", action: "diff", ordinal });
  };
  const element = link(`elite ${ordinal}`, open, nameOf(ordinal));
  element.setAttribute("aria-current", String(selected));
  return element;
}
