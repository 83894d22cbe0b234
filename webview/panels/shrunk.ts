import type { ShrunkView } from "../../src/contract";
import { gainText, shortHash, VERDICTS } from "../../src/present";
import { stepsForShrunk } from "../answer";
import { type Child, el, fill, link, section, table } from "../dom";
import { select, send } from "../host";
import type { Model, Panel } from "../model";
import { nameOf } from "../wording";

export function shrunkPanel(): Panel {
  const body = el("div", { class: "shrunk" });

  function draw({ status, objectives }: Model): void {
    const rows = status.shrunk.map((shrunk): Child[] => [
      el("span", { title: shrunk.subject }, el("code", {}, shortHash(shrunk.commit)), " from ", original(shrunk)),
      ...objectives.map(({ name }) => gainText(shrunk, name, shrunk.baseline)),
      shrunk.verdict
        ? el("span", { class: `tag ${shrunk.verdict}` }, VERDICTS[shrunk.verdict].label)
        : el("span", { class: "muted" }, "not verified"),
      actions(shrunk),
    ]);
    fill(body, table("Shrunk patches", ["Patch", ...objectives.map(({ name }) => name), "Verdict", ""], rows));
  }

  return {
    element: section("shrunk", "Shrunk patches", [], body),
    applies: ({ status }) => status.shrunk.length > 0,
    draw,
  };
}

function original({ commit, original, originalOrdinal: ordinal }: ShrunkView): HTMLElement {
  if (ordinal === null) return el("code", {}, shortHash(original));
  return link(`original of ${commit}`, () => select(ordinal), nameOf(ordinal));
}

function actions({ commit }: ShrunkView): HTMLElement {
  const links = stepsForShrunk(commit, ["diff", "verify", "branch", "apply"]).map(({ label, message }) =>
    link(JSON.stringify(message), () => send(message), label),
  );
  return el("div", { class: "buttons links" }, ...links);
}
