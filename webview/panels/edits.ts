import { extent, scaleLinear } from "d3";
import type { EditView, Effect } from "../../src/contract";
import { formatShare } from "../../src/present";
import { type Child, el, fill, legend, link, section, setText, svg, table } from "../dom";
import { canAct, select, send } from "../host";
import { asScore, type Model, own, type PageObjective, type Panel } from "../model";
import { count, judgeInterval, nameOf, plural } from "../wording";

const NO_EFFECT: Effect = { change: 0, low: 0, high: 0 };

/** A forest plot: each edit's effect on each objective, as a point on its interval. */
export function editsPanel(): Panel {
  const note = el("span", { class: "muted" });
  const body = el("div", { class: "edits", tabindex: "0", role: "group", "aria-label": "Edits" });
  const key = legend([
    ["effect held", "In the best"],
    ["effect", "Left out"],
    ["dashed", "No change"],
  ]);

  function draw({ edits, objectives, status, selected }: Model): void {
    const held = edits.filter(({ inBest }) => inBest).length;
    const bars = status.noisy ? " Bars are 95% intervals." : "";
    setText(note, `The best holds ${count(held)} of ${plural(edits.length, "edit")}.${bars}`);
    const columns = objectives.map((objective) => effectColumn(edits, objective));
    const rows = inOrder(edits, objectives).map((edit) => [
      title(edit, edit.job === selected),
      el(
        "span",
        { class: edit.inBest ? "" : "muted" },
        edit.inBest ? "yes" : edit.struckOut ? "struck out" : edit.refuted ? "refuted" : "no",
      ),
      ...columns.map((column) => column(edit)),
    ]);
    const headings = objectives.map(
      ({ name, direction }) => `${name}, ${direction === "max" ? "higher" : "lower"} is better`,
    );
    fill(body, table("Effects of the edits", ["Edit", "In best", ...headings], rows));
  }

  return {
    element: section("edits", "What each edit buys", [note], body, key),
    applies: ({ edits }) => edits.length > 0,
    draw,
  };
}

/** Those of the best first, and then by their gain in the first objective. */
function inOrder(edits: readonly EditView[], [first]: readonly PageObjective[]): EditView[] {
  const gain = (edit: EditView): number => (first ? asScore(effectOn(edit, first).change, first) : 0);
  return edits.toSorted((a, b) => Number(b.inBest) - Number(a.inBest) || gain(b) - gain(a));
}

function effectOn({ effects }: EditView, { name }: PageObjective): Effect {
  return own(effects, name) ?? NO_EFFECT;
}

function title({ job, title }: EditView, isSelected: boolean): HTMLElement {
  const name = link(`edit ${job}`, () => select(job), nameOf(job));
  name.setAttribute("aria-current", String(isSelected));
  if (!canAct) return el("div", { class: "edit" }, name, el("span", { title }, title));
  const diff = link(`diff ${job}`, () => send({ type: "diff-edit", ordinal: job }), title);
  diff.title = `Open the diff of “${title}”`;
  return el("div", { class: "edit" }, name, diff);
}

/** Draws the cells of one objective, which share a scale. */
function effectColumn(edits: readonly EditView[], objective: PageObjective): (edit: EditView) => Child {
  const effects = edits.map((edit) => effectOn(edit, objective));
  const [least = 0, most = 0] = extent([0, ...effects.flatMap(({ low, high }) => [low, high])]);
  const scale = scaleLinear([least, most], [4, 96]);
  const x = (share: number): string => `${scale(share).toFixed(1)}%`;
  const text = (share: number): string => formatShare(share, objective.baseline ?? 0);
  const hasIntervals = effects.some(({ low, high }) => low !== high);
  return (edit) => {
    const { change, low, high } = effectOn(edit, objective);
    const judgement = judgeInterval(low, high, objective);
    return el(
      "div",
      { class: "effect-cell" },
      svg(
        "svg",
        { class: `forest ${judgement}${edit.inBest ? " held" : ""}`, "aria-hidden": "true" },
        svg("line", { class: "zero", x1: x(0), x2: x(0), y1: 0, y2: "100%" }),
        svg("line", { class: "interval", x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
        svg("circle", { cx: x(change), cy: "50%", r: 3.5 }),
      ),
      el("span", { class: judgement }, text(change)),
      hasIntervals && el("span", { class: "muted range" }, ` ${text(low)} to ${text(high)}`),
    );
  };
}
