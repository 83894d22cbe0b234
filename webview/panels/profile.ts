import { hotShareText, profileRows, SHARES_NOTE } from "../../src/present";
import { type Child, el, fill, section, svg, table } from "../dom";
import type { Model, Panel } from "../model";
import { nameOf } from "../wording";

/** The hottest functions of the root and of the best, side by side. */
export function profilePanel(): Panel {
  const note = el("span", { class: "muted" }, SHARES_NOTE);
  const body = el("div", { class: "profile", tabindex: "0", role: "group", "aria-label": "Profiles" });

  function draw({ status: { profile, best } }: Model): void {
    if (!profile) return;
    const { root, elite } = profile;
    const sides = [
      "Root",
      ...(elite ? [elite.job === best?.ordinal ? `Best, ${nameOf(elite.job)}` : nameOf(elite.job)] : []),
    ];
    note.hidden = root.text !== null;
    if (root.text !== null) {
      const texts = [root.text, elite?.text].slice(0, sides.length).map((text) => el("pre", {}, text ?? ""));
      fill(body, table("Profiles", sides, [texts]));
      return;
    }
    const rows = profileRows(profile).map((row) => [
      el("div", {}, el("code", {}, row.name), " ", el("span", { class: "muted" }, row.place)),
      ...[bar(row.root, "before"), bar(row.elite, "after")].slice(0, sides.length),
    ]);
    fill(body, table("The hottest functions", ["Function", ...sides], rows));
  }

  return {
    element: section("profile", "Where the time goes", [note], body),
    applies: ({ status }) => status.profile !== undefined,
    draw,
  };
}

function bar(share: number | null, side: string): Child {
  return el(
    "div",
    { class: "share-cell" },
    el("span", { class: share === null ? "muted" : "" }, hotShareText(share)),
    svg(
      "svg",
      { "aria-hidden": "true" },
      svg("rect", { class: side, width: `${100 * (share ?? 0)}%`, height: "100%", rx: 2 }),
    ),
  );
}
