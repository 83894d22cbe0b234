import type { ShrunkView } from "../../src/contract";
import { gainText, shortHash, shrunkVerdict } from "../../src/present";
import { stepsForShrunk } from "../answer";
import { type Child, el, fill, link, section, table } from "../dom";
import { select, send } from "../host";
import type { Model, Panel } from "../model";
import { nameOf } from "../wording";
import { verdictTag } from "./detail";

export function shrunkPanel(): Panel {
  const body = el("div", { class: "shrunk" });

  function draw({ status, objectives, canAct }: Model): void {
    const rows = status.shrunk.map((shrunk): Child[] => [
      el("span", { title: shrunk.subject }, el("code", {}, shortHash(shrunk.commit)), " from ", original(shrunk)),
      ...objectives.map(({ name }) => gainText(shrunk, name, shrunk.baseline)),
      verdictCell(shrunk),
      ...(canAct ? [actions(shrunk)] : []),
    ]);
    fill(
      body,
      table(
        "Shrunk patches",
        ["Patch", ...objectives.map(({ name }) => name), "Verdict", ...(canAct ? [""] : [])],
        rows,
      ),
    );
  }

  return {
    element: section("shrunk", "Shrunk patches", [], body),
    applies: ({ status }) => status.shrunk.length > 0,
    draw,
  };
}

function verdictCell(shrunk: ShrunkView): HTMLElement {
  const judged = shrunkVerdict(shrunk);
  return judged
    ? verdictTag(judged.verdict, shrunk.warnings, judged.label)
    : el("span", { class: "muted" }, "not verified");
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
