import { type Model, type Scored, scoredAt } from "../model";
import { count } from "../wording";
import { clearCanvas, dot, faint, path, type Surface, text } from "./frame";
import { nearest, type Targets } from "./picking";
import type { Scale } from "./scales";

export interface Placement {
  readonly x: Scale;
  readonly y: Scale;
  readonly coordinates: (scored: Scored) => readonly [number, number];
}

const REACH_PX = 9;
/** Above this many, dots shrink to squares, which also paint much faster. */
const CROWD = 1500;
/** With more featured points than this, they are drawn small and as a single SVG path. */
const FEW = 60;

/** Draws every candidate faintly and `featured` strongly, with marks for the root, the flagged and the selected. */
export function drawPoints(chart: Surface, model: Model, featured: readonly Scored[], placement: Placement): Targets {
  const { x, y, coordinates } = placement;
  const place = (scored: Scored): [number, number] => {
    const [across, up] = coordinates(scored);
    return [x(across), y(up)];
  };
  const [[left = 0, right = 0], [bottom = 0, top = 0]] = [x.range(), y.range()];
  const fits = ([px, py]: readonly [number, number]) => px >= left && px <= right && py >= top && py <= bottom;
  const inside = (scored: Scored) => fits(place(scored));
  const visible: Scored[] = [];
  const places: [number, number][] = [];
  for (const scored of model.candidates) {
    const spot = place(scored);
    if (!fits(spot)) continue;
    visible.push(scored);
    places.push(spot);
  }
  paintCrowd(clearCanvas(chart), places);
  const hidden = model.candidates.length - visible.length;
  if (hidden > 0) text(chart.axes, 0, chart.element.clientHeight - 3, "start", `${count(hidden)} off the chart`);

  if (featured.length > FEW) {
    // Most dots of a large front share their pixel with another.
    const dots = new Set(featured.map((scored) => `M${place(scored).map(Math.round)}h0`));
    path(chart.marks, "dots", [...dots].join(""));
  } else for (const scored of featured) dot(chart.marks, "featured", ...place(scored), 4);
  for (const scored of visible) {
    if (model.rows.get(scored.ordinal)?.flagged) path(chart.marks, "flagged", `M${place(scored)}m0,-7l6.5,11.5h-13z`);
  }
  const root = model.root && inside(model.root) ? [model.root] : [];
  for (const scored of root) path(chart.marks, "root", `M${place(scored)}m0,-6.5l6.5,6.5l-6.5,6.5l-6.5,-6.5z`);
  const selected = scoredAt(model, model.selected);
  if (selected && inside(selected)) dot(chart.marks, "selected", ...place(selected), 8);

  const distanceTo = (px: number, py: number) => (scored: Scored) => {
    const [sx, sy] = place(scored);
    return Math.hypot(sx - px, sy - py);
  };
  return {
    model,
    walk: featured,
    at: (px, py) => nearest([[...featured, ...root], visible], distanceTo(px, py), REACH_PX),
  };
}

function paintCrowd(context: CanvasRenderingContext2D, points: readonly (readonly [number, number])[]): void {
  const crowded = points.length > CROWD;
  context.globalAlpha = faint(crowded ? 0.25 : 0.45);
  for (const [x, y] of points) {
    if (crowded) {
      context.fillRect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
    } else {
      context.beginPath();
      context.arc(x, y, 2.25, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
