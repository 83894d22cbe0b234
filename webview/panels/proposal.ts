import type { PatchFile, Proposal } from "../../src/contract";
import { refutedText, roundsText, shortHash, warningsOf } from "../../src/present";
import { type Child, el, fill, link } from "../dom";
import { select } from "../host";
import type { Model, Panel } from "../model";
import { count, nameOf, plural } from "../wording";
import { evidence, verdictTag } from "./detail";

const LINE_KINDS: Readonly<Record<string, string>> = { "+": "added", "-": "removed", "@": "hunk", "\\": "hunk" };

/** The change that a page in a browser puts forward: its diff, its verdict and checks. */
export function proposalPanel(): Panel {
  const element = el("section", { id: "proposal", "aria-label": "The change" });
  let drawn: Proposal | null = null;

  function draw({ proposal, status }: Model): void {
    // A diff has thousands of lines, and every selection draws the page.
    if (!proposal || proposal === drawn) return;
    drawn = proposal;
    const { commit, title, verification, refutation, files, isMasked } = proposal;
    fill(
      element,
      el(
        "header",
        {},
        el("h2", {}, title),
        verification
          ? verdictTag(verification.verdict, warningsOf(verification))
          : el("span", { class: "tag check-warning" }, "not verified"),
      ),
      el("p", { class: "muted" }, ...origin(proposal, status.root ?? "")),
      refutation && el("p", { class: "warning" }, refutedText(commit, refutation)),
      isMasked && el("p", { class: "warning" }, "A secret or a private path in this diff was replaced."),
      el("div", { class: "patch", tabindex: "0", role: "group", "aria-label": "Diff" }, ...files.map(patchFile)),
      verification &&
        el(
          "div",
          { class: "evidence" },
          verification.detail && el("pre", {}, verification.detail),
          ...evidence(verification).map((part) => el("div", {}, ...part)),
        ),
    );
  }

  return { element, applies: ({ proposal }) => proposal !== null, draw };
}

function origin({ commit, ordinal, isShrunk, files, verification }: Proposal, root: string): Child[] {
  const job = ordinal === null ? null : link("proposal", () => select(ordinal), nameOf(ordinal));
  return [
    el("code", {}, shortHash(commit)),
    " against the root ",
    el("code", {}, shortHash(root)),
    job && (isShrunk ? " · shrunk from " : " · "),
    job,
    ` · ${plural(files.length, "file")}`,
    verification && verification.rounds > 0 && ` · measured in ${roundsText(verification)}`,
  ];
}

function patchFile({ before, after, added, removed, lines, note }: PatchFile): HTMLElement {
  const name = before !== null && after !== null && before !== after ? `${before} → ${after}` : (after ?? before);
  return el(
    "details",
    { open: "" },
    el(
      "summary",
      {},
      el("code", {}, name),
      (before === null || after === null) && el("span", { class: "tag" }, before === null ? "new" : "deleted"),
      added > 0 && el("span", { class: "better" }, `+${count(added)}`),
      removed > 0 && el("span", { class: "worse" }, `−${count(removed)}`),
    ),
    ...numbered(lines),
    note && el("p", { class: "muted" }, note),
  );
}

function numbered(lines: PatchFile["lines"]): HTMLElement[] {
  let [before, after] = [0, 0];
  return lines.map(([sign, text]) => {
    const start = sign === "@" && /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (start) [before, after] = [Number(start[1]), Number(start[2])];
    return el(
      "div",
      { class: `diff-line ${LINE_KINDS[sign] ?? ""}` },
      el("span", {}, (sign === " " || sign === "-") && String(before++)),
      el("span", {}, (sign === " " || sign === "+") && String(after++)),
      el("span", {}, sign === "+" ? "+" : sign === "-" && "−"),
      el("code", {}, visible(text)),
    );
  });
}

/** A character that reorders text could make a line read as other code than it is. */
function visible(text: string): string {
  return text.replace(/\p{Bidi_Control}/gu, (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase()}>`);
}
