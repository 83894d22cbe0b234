import { pointer } from "d3";
import { select } from "../host";
import type { Model, Scored } from "../model";
import { describe } from "../wording";
import { announce, hideTooltip, showTooltip } from "./tooltip";

/** What a chart drew last. */
export interface Targets {
  readonly model: Model;
  /** The arrow keys walk along these. */
  readonly walk: readonly Scored[];
  at(x: number, y: number): Scored | undefined;
}

const STEPS: Readonly<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};

/** Lets the pointer and the keyboard select a chart's candidates. Call the result after each drawing. */
export function makePickable(element: HTMLElement): (targets: Targets) => void {
  let targets: Targets | null = null;
  // The selection returns from the extension with a delay, so a held arrow key moves on from this one.
  let current: number | null = null;
  element.tabIndex = 0;
  element.setAttribute("role", "application");
  element.setAttribute("aria-roledescription", "chart");
  const under = (event: MouseEvent) => targets?.at(...pointer(event, element));

  element.addEventListener("pointermove", (event) => {
    const scored = under(event);
    element.classList.toggle("pointing", scored !== undefined);
    if (targets && scored) showTooltip(event.clientX, event.clientY, describe(targets.model, scored));
    else hideTooltip();
  });
  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("click", (event) => {
    const scored = under(event);
    if (scored) select(scored.ordinal);
  });
  element.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (!targets || step === undefined) return;
    event.preventDefault();
    const { walk, model } = targets;
    const index = walk.findIndex(({ ordinal }) => ordinal === current);
    const next = walk[Math.max(0, Math.min(walk.length - 1, index + step))];
    if (!next) return;
    current = next.ordinal;
    select(next.ordinal);
    announce(describe(model, next));
  });
  return (drawn) => {
    if (drawn.model.selected !== targets?.model.selected) current = drawn.model.selected;
    targets = drawn;
  };
}

/** The closest within reach of the first group that has one, so that the front wins over the crowd behind it. */
export function nearest(
  groups: readonly (readonly Scored[])[],
  distancePx: (scored: Scored) => number,
  reachPx: number,
): Scored | undefined {
  for (const group of groups) {
    let [closest, least]: [Scored | undefined, number] = [undefined, reachPx];
    for (const scored of group) {
      const distance = distancePx(scored);
      if (distance < least) [closest, least] = [scored, distance];
    }
    if (closest) return closest;
  }
  return undefined;
}
