import type { Detail, JobView, Verification, VerifyVerdict } from "../../src/contract";
import {
  caseRows,
  clip,
  formatDifference,
  formatGain,
  formatUsd,
  intervalText,
  isWarnedGain,
  jobSubject,
  marginOf,
  resultText,
  shortHash,
  verdictLabel,
  warningsOf,
} from "../../src/present";
import { type Step, stepsFor } from "../answer";
import { type Child, el, fill, link, table } from "../dom";
import { select, send } from "../host";
import { lineage } from "../lineage";
import { type Model, own, type Panel, ROOT } from "../model";
import { count, judgeInterval, nameOf, number, plural, quantity } from "../wording";
import { stepButtons } from "./headline";

type Genes = NonNullable<JobView["genes"]>;

/** This many actions are buttons, and the rest are links. */
const BUTTONS = 3;

export function detailPanel(): Panel {
  // Three elements that are redrawn separately, so that a change in one keeps a text selection in another.
  const [head, body, ancestry] = [el("div"), el("div"), el("div")];
  const [buttons, links] = [el("div", { class: "buttons" }), el("div", { class: "buttons links" })];

  function draw(model: Model): void {
    const { detail } = model;
    if (!detail) return;
    const { job } = detail;
    fill(head, ...introduction(model, detail));
    const steps = job && model.canAct ? stepsOf(job) : [];
    fill(buttons, ...stepButtons(steps.slice(0, BUTTONS), false));
    fill(
      links,
      ...steps.slice(BUTTONS).map(({ label, message }) => link(JSON.stringify(message), () => send(message), label)),
    );
    fill(
      body,
      job?.suspicion ? el("p", { class: "warning" }, `Flagged: ${job.suspicion}`) : null,
      ...part(`Why it ended in ${job?.reason}`, job?.reason && job.detail ? el("pre", {}, job.detail) : null),
      // Until a job is chosen, the proposal's evidence is enough.
      ...(model.proposal?.ordinal === detail.ordinal && !detail.chosen ? [] : evidence(detail.verification).flat()),
      ...part(
        job ? `${job.estimate ? "Estimated against" : "Against"} the baseline` : "Metrics",
        metrics(model, detail),
      ),
      ...part("As this job measured it", job && measuredPair(model, job)),
      ...part("Edits", job && editsOf(model, job)),
      ...part("Summary", prose(job?.summary)),
      ...part("Evaluator", prose(job?.evaluatorSummary)),
      ...part("Genes", job?.genes ? genes(job.genes, detail.parentGenes) : null),
      ...part(
        "Files",
        job?.files.length ? el("ul", { class: "files" }, ...job.files.map((file) => el("li", {}, file))) : null,
      ),
    );
    fill(ancestry, ...part("Lineage", job && lineage(model, detail.lineage)));
  }

  return {
    element: el("aside", { id: "detail", "aria-label": "Selected candidate" }, head, buttons, links, body, ancestry),
    applies: (model) => model.detail !== null && model.root !== null,
    draw,
  };
}

function introduction(model: Model, { ordinal, job, verification }: Detail): Child[] {
  const commit = job ? job.commit : model.status.root;
  const facts = job
    ? [
        job.operator,
        `island ${job.island}`,
        job.generation !== null && `generation ${job.generation}`,
        job.usage?.usd && formatUsd(job.usage.usd),
      ]
    : ["the root commit"];
  return [
    el(
      "header",
      {},
      el("h2", {}, nameOf(ordinal)),
      ordinal !== ROOT && ordinal === model.leader?.ordinal
        ? tag("best")
        : model.front.includes(ordinal) && tag("front"),
      verification && verdictTag(verification.verdict, warningsOf(verification)),
      job &&
        job.state !== "succeeded" &&
        tag(job.reason ?? job.activity?.stage ?? job.state, model.rows.get(ordinal)?.outcome),
    ),
    el(
      "p",
      { class: "muted" },
      commit && el("code", {}, shortHash(commit)),
      commit && " · ",
      facts.filter(Boolean).join(" · "),
    ),
    job?.subject ? el("p", { class: "subject" }, jobSubject(job)) : null,
  ];
}

function stepsOf({ ordinal, state, commit }: JobView): Step[] {
  if (state === "succeeded") return stepsFor(ordinal, ["diff", "verify", "apply", "branch", "shrink", "copy-hash"]);
  if (state !== "failed") return [];
  return [{ label: "Show Log", message: { type: "log", ordinal } }, ...stepsFor(ordinal, commit ? ["diff"] : [])];
}

export function evidence(verification: Verification | null): HTMLElement[][] {
  return [
    part("Measured again", comparisons(verification)),
    part("Case by case", cases(verification)),
    part("Checks", checks(verification)),
  ].filter(({ length }) => length > 0);
}

function part(title: string, content: HTMLElement | null): HTMLElement[] {
  return content ? [el("h3", {}, title), content] : [];
}

function prose(text: string | null | undefined): HTMLElement | null {
  return text ? el("p", { class: "prose" }, text) : null;
}

function metrics({ objectives, status }: Model, detail: Detail): HTMLElement | null {
  if (!detail.metrics) return null;
  const names = new Set([...objectives.map(({ name }) => name), ...Object.keys(detail.metrics)]);
  // Verified cases have a table of their own.
  for (const name of Object.keys(detail.verification?.cases ?? {})) {
    if (!objectives.some((objective) => objective.name === `bench_ms.${name}`)) names.delete(`bench_ms.${name}`);
  }
  const rows = [...names].flatMap((name) => {
    const estimate = detail.job?.estimate;
    const value = own(estimate?.objectives ?? {}, name) ?? own(detail.metrics ?? {}, name);
    if (value === undefined) return [];
    const baseline = own(status.baseline, name);
    const objective = objectives.find((candidate) => candidate.name === name);
    const label = el("span", { class: objective ? "" : "muted" }, name);
    const shown = quantity(value, own(status.units, name) ?? "");
    if (baseline === undefined || detail.ordinal === ROOT) return [[label, shown, ""]];
    const margin = estimate ? marginOf(estimate, name) : 0;
    const judgement = objective ? judgeInterval(value - baseline - margin, value - baseline + margin, objective) : "";
    const title = `${judgement ? `${judgement}; ` : ""}baseline ${number(baseline)}`;
    return [[label, shown, el("span", { class: judgement || "muted", title }, formatGain(value, baseline, margin))]];
  });
  return table("Metrics", ["Metric", "Value", detail.job ? "Change" : ""], rows);
}

/** Under noise a job measures a reference beside its own commit, and only their difference counts. */
function measuredPair({ objectives, status }: Model, { metrics, reference }: JobView): HTMLElement | null {
  if (!metrics || !reference) return null;
  const rows = objectives.map(({ name }) => [
    name,
    ...[metrics, reference.metrics].map((side) => number(own(side, name) ?? Number.NaN)),
  ]);
  const other = reference.commit === status.root ? "the root" : shortHash(reference.commit);
  return table("Measured pair", ["Objective", "Value", `Beside ${other}`], rows);
}

function editsOf({ edits }: Model, job: JobView): HTMLElement | null {
  if (job.edits.every((edit) => edit === job.ordinal)) return null;
  const items = edits
    .filter((edit) => job.edits.includes(edit.job))
    .map((edit) =>
      el(
        "li",
        {},
        link(`edit ${edit.job}`, () => select(edit.job), nameOf(edit.job)),
        ` ${edit.title}`,
      ),
    );
  return el("ul", {}, ...items);
}

function comparisons(verification: Verification | null): HTMLElement | null {
  const rows = Object.entries(verification?.objectives ?? {}).map(([name, { baseline, change, low, high }]) => [
    name,
    formatDifference(change, baseline),
    verification?.method === "exact"
      ? "exact"
      : `${formatDifference(low, baseline)} to ${formatDifference(high, baseline)}`,
  ]);
  return rows.length > 0 ? table("Verification", ["Objective", "Change", "Interval"], rows) : null;
}

function cases(verification: Verification | null): HTMLElement | null {
  const tones = { slower: "worse", faster: "better", "no difference": "muted" };
  const rows = caseRows(verification?.cases).map((row) => [
    row.name,
    el("span", { class: tones[row.finding], title: row.finding }, formatDifference(row.change, row.baseline)),
    intervalText(row, verification?.method),
  ]);
  return rows.length > 0 ? table("Cases", ["Case", "Time", "Interval"], rows) : null;
}

function checks(verification: Verification | null): HTMLElement | null {
  const order = ["failed", "warning", "passed", "not-run"];
  const urgentFirst = (verification?.checks ?? []).toSorted(
    (a, b) => order.indexOf(a.result) - order.indexOf(b.result),
  );
  const items = urgentFirst.map((check) => {
    const [first = "", ...quoted] = check.detail.split("\n");
    return el(
      "li",
      {},
      el("span", { class: `tag check-${check.result}` }, resultText(check)),
      " ",
      el("strong", {}, check.name),
      el("div", { class: "muted" }, first),
      quoted.length > 0 && el("pre", { class: "quoted" }, quoted.join("\n")),
    );
  });
  return items.length > 0 ? el("ul", { class: "checks" }, ...items) : null;
}

function genes(values: Genes, parent: Genes | null): HTMLElement | null {
  const severalFiles = Object.keys(values).length > 1;
  const rows = Object.entries(values).flatMap(([file, keys]) =>
    Object.entries(keys).map(([key, value]) => {
      const before = own(own(parent ?? {}, file) ?? {}, key);
      const changed = before !== undefined && JSON.stringify(before) !== JSON.stringify(value);
      const shown = el(changed ? "strong" : "span", { title: clip(JSON.stringify(value), 500) }, geneText(value));
      const name = el("span", { title: file }, severalFiles ? `${file}: ${key}` : key);
      return parent
        ? [name, shown, el("span", { class: "muted" }, changed ? geneText(before) : "same")]
        : [name, shown];
    }),
  );
  return rows.length > 0 ? table("Genes", parent ? ["Gene", "Value", "Parent"] : ["Gene", "Value"], rows) : null;
}

export function geneText(value: Genes[string][string]): string {
  if (typeof value === "number") return number(value);
  if (typeof value !== "object") return clip(String(value), 200);
  if (Array.isArray(value)) return value.map(geneText).join(", ");
  if ("nodes" in value && Array.isArray(value.nodes) && Array.isArray(value.connections)) {
    return `${plural(value.nodes.length, "node")}, ${count(value.connections.filter(({ enabled }) => enabled).length)} connections`;
  }
  return Object.entries(value)
    .map(([key, item]) => `${key} ${geneText(item)}`)
    .join(", ");
}

export function verdictTag(
  verdict: VerifyVerdict,
  warnings: readonly unknown[],
  label: string = verdictLabel(verdict, warnings),
): HTMLElement {
  return tag(label, isWarnedGain(verdict, warnings) ? "check-warning" : verdict);
}

function tag(text: string, kind = ""): HTMLElement {
  return el("span", { class: `tag ${kind}` }, text);
}
