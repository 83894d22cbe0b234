import { extent, type ScaleLinear, scaleLinear } from "d3";
import type { PartImportance } from "../../src/contract";
import { extremesOf, formatShare, leadingParts, percentText } from "../../src/present";
import { bar, type Child, el, fill, legend, section, svg } from "../dom";
import type { Model, PageObjective, Panel } from "../model";
import { axisTitle, judge } from "../wording";

const MAX_PARTS = 8;
/** Keeps a point at the end of a scale inside its picture, in percent. */
const [ACROSS, DOWN] = [
  [4, 96],
  [90, 10],
];

/** For each objective, the genes that matter: each with its share, and a small chart of what its values do. */
export function importancePanel(): Panel {
  const body = el("div");
  const key = legend([
    ["root-value", "The baseline's value"],
    ["dashed", "No change"],
  ]);
  return {
    element: section("importance", "Which genes matter", [], body, key),
    applies: ({ importance }) => importance.length > 0,
    draw: (model) => fill(body, ...model.objectives.flatMap((objective) => group(model, objective))),
  };
}

function group({ importance }: Model, objective: PageObjective): Child[] {
  const { parts, note } = leadingParts(importance, objective.name, MAX_PARTS);
  if (parts.length === 0) return [];
  const [least = 0, most = 0] = extent(parts.flatMap(({ effect }) => effect.map(({ change }) => change)));
  // One scale for all, so that a gene that does little looks flat.
  const height = scaleLinear([least, most], DOWN);
  return [
    el("h3", {}, axisTitle(objective)),
    el("div", { class: "gene-cards" }, ...parts.map((part) => card(part, objective, height))),
    el("p", { class: "muted" }, note),
  ];
}

function card(part: PartImportance, objective: PageObjective, height: ScaleLinear<number, number>): HTMLElement {
  const { name, share, effect } = part;
  const [root, best] = extremesOf(part, objective.direction, objective.baseline ?? 0);
  const ends = effect.length <= 4 && effect[0]?.position === null ? effect : [effect[0], effect.at(-1)];
  return el(
    "figure",
    {},
    el("figcaption", {}, el("code", { title: name }, name), el("strong", {}, percentText(share))),
    bar([{ kind: "share", share }]),
    effectChart(part, objective, height),
    el("div", { class: "values muted" }, ...ends.map((point) => el("span", {}, point?.label ?? ""))),
    el("p", { class: best ? "better" : "muted" }, best ? `Best: ${best}` : `Best: ${root}, as it is`),
  );
}

function effectChart(
  { name, effect }: PartImportance,
  objective: PageObjective,
  height: ScaleLinear<number, number>,
): Element {
  const places = effect.map(({ position }, index) => position ?? index);
  const across = scaleLinear([Math.min(...places), Math.max(...places)], ACROSS);
  const points = effect.map(({ label, change, isRoot, position }, index) => ({
    x: `${across(position ?? index).toFixed(1)}%`,
    y: `${height(change).toFixed(1)}%`,
    kind: isRoot ? "root-value" : Math.abs(height(change) - height(0)) < 1 ? "same" : judge(change, objective),
    isNumber: position !== null,
    text: `${label}: ${formatShare(change, objective.baseline ?? 0)}`,
  }));
  const zero = `${height(0).toFixed(1)}%`;
  // Numbers lie on a curve. Other values have no order, so each stands on a stem of its own.
  const lines = points.map(({ x, y, isNumber }, index) => {
    const from = isNumber ? (points[index - 1] ?? { x, y }) : { x, y: zero };
    return svg("line", { x1: from.x, y1: from.y, x2: x, y2: y });
  });
  return svg(
    "svg",
    { class: "gene-effect", role: "img", "aria-label": `${name}. ${points.map(({ text }) => text).join("; ")}` },
    svg("line", { class: "zero", x1: 0, x2: "100%", y1: zero, y2: zero }),
    ...lines,
    ...points.map(({ x, y, kind, text }) =>
      svg("circle", { class: kind, cx: x, cy: y, r: kind === "root-value" ? 4 : 3 }, svg("title", {}, new Text(text))),
    ),
  );
}
