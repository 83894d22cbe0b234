import type { Ancestor, Influence } from "../src/contract";
import { formatGain } from "../src/present";
import { el, link } from "./dom";
import { select } from "./host";
import { type Model, marginFor, ROOT, scoredAt, valueFor } from "./model";
import { judge, nameOf } from "./wording";

/** A trunk from the candidate down to the root, with a side edge for each thing that a step drew on. */
export function lineage(model: Model, ancestors: readonly Ancestor[]): HTMLElement {
  const steps = ancestors.map((ancestor) => step(model, ancestor));
  const cut =
    ancestors.at(-1)?.ordinal !== ROOT && el("li", { class: "muted" }, "Select the last one to go further back.");
  return el("ol", { class: "lineage", "aria-label": "Lineage" }, ...steps, cut);
}

function step(model: Model, { ordinal, influences }: Ancestor): HTMLElement {
  const jump = (target: number) => link(`${ordinal} ${target}`, () => select(target), nameOf(target));
  const edge = (kind: Influence["kind"], label: (first: Influence) => string) => {
    const sources = influences.filter((influence) => influence.kind === kind);
    const links = sources.flatMap((source, index) => [index > 0 && ", ", jump(source.ordinal)]);
    return sources[0] ? el("div", { class: `edge ${kind}` }, `${label(sources[0])} `, ...links) : null;
  };
  const operator = el("span", { class: "muted" }, model.rows.get(ordinal)?.operator ?? "");
  return el(
    "li",
    {},
    el("div", { class: "step" }, jump(ordinal), operator, gain(model, ordinal)),
    edge("mate", () => "crossed with"),
    edge("migration", ({ island }) => `migrant from ${island}:`),
    edge("inspiration", () => "inspired by"),
  );
}

function gain(model: Model, ordinal: number): HTMLElement | null {
  const [first] = model.objectives;
  const scored = scoredAt(model, ordinal);
  if (!scored || ordinal === ROOT || first?.baseline === undefined) return null;
  const change = valueFor(scored, first) - first.baseline;
  return el(
    "span",
    { class: judge(change, first), title: `${first.name} against the baseline` },
    formatGain(valueFor(scored, first), first.baseline, marginFor(scored, first)),
  );
}
