import "./styles/page.css";
import "./styles/charts.css";
import "./styles/tables.css";
import "./styles/importance.css";
import "./styles/profile.css";
import "./styles/proposal.css";
import "./styles/browser.css";
import type { HostMessage, IslandMap, Parts, Row } from "../src/contract";
import { button } from "./controls";
import { el, fill } from "./dom";
import { canAct, onMessage, onPreference, preferences, remember, send } from "./host";
import { buildModel, type Model, unpackRows } from "./model";
import { armsPanel } from "./panels/arms";
import { candidatesPanel } from "./panels/candidates";
import { detailPanel } from "./panels/detail";
import { editsPanel } from "./panels/edits";
import { generationsPanel } from "./panels/generations";
import { headlinePanel } from "./panels/headline";
import { historyPanel } from "./panels/history";
import { importancePanel } from "./panels/importance";
import { mapsPanel } from "./panels/maps";
import { failuresPanel, operatorsPanel } from "./panels/outcomes";
import { parallelPanel } from "./panels/parallel";
import { profilePanel } from "./panels/profile";
import { progressPanel } from "./panels/progress";
import { proposalPanel } from "./panels/proposal";
import { scatterPanel } from "./panels/scatter";
import { shrunkPanel } from "./panels/shrunk";

const headline = headlinePanel();
const detail = detailPanel();
const proposal = proposalPanel();
const overview = [
  shrunkPanel(),
  editsPanel(),
  profilePanel(),
  historyPanel(),
  scatterPanel(),
  importancePanel(),
  parallelPanel(),
  mapsPanel(),
];
const more = [generationsPanel(), armsPanel(), progressPanel(), operatorsPanel(), failuresPanel(), candidatesPanel()];
const panels = [headline, proposal, ...overview, detail, ...more];

const notice = el("div", { id: "notice" }, el("p", { role: "status" }, "Reading the experiment…"));
const summary = el("div", { id: "top" }, headline.element, proposal.element);
const page = el(
  "main",
  { hidden: "" },
  summary,
  el("div", { id: "overview", class: "panels" }, ...overview.map(({ element }) => element)),
  detail.element,
  el("div", { id: "more", class: "panels" }, ...more.map(({ element }) => element)),
);
document.body.append(notice, page);
// In a browser, the summary's buttons select a job, whose detail is below the diff and may be out of sight.
summary.addEventListener("click", ({ target }) => {
  if (!canAct && target instanceof Element && target.closest("[data-key]"))
    detail.element.scrollIntoView({ block: "nearest" });
});

const NO_PARTS: Omit<Parts, "status"> = {
  front: [],
  leader: null,
  detail: null,
  proposal: null,
  edits: [],
  importance: [],
  progress: [],
  generations: [],
  arms: [],
};
let parts: typeof NO_PARTS & Partial<Parts> = NO_PARTS;
let rows = new Map<number, Row>();
let maps = new Map<string, IslandMap>();
let model: Model | null = null;
let hasBeenReset = false;
let drawRequested = false;

function receive(message: HostMessage): void {
  // Messages before the "reset" that answers "ready" were meant for the previous page of this tab.
  hasBeenReset ||= message.type === "reset";
  if (!hasBeenReset) return;
  switch (message.type) {
    case "empty":
      model = null;
      showNotice(message.name, message.problem);
      break;
    case "reset":
      [parts, rows, maps] = [NO_PARTS, new Map(), new Map()];
      break;
    case "rows":
      for (const row of unpackRows(message.json)) rows.set(row.ordinal, row);
      break;
    case "update":
      parts = { ...parts, ...message.parts };
      for (const map of message.maps) maps.set(map.id, map);
      if (parts.detail?.chosen) remember({ selected: parts.detail.ordinal });
      if (parts.status) model = buildModel({ ...parts, status: parts.status }, rows, maps, canAct);
      requestDraw();
      break;
  }
}

function showNotice(name: string, problem: string | null): void {
  page.hidden = true;
  notice.hidden = false;
  if (problem !== null) {
    fill(notice, el("h1", {}, `“${name}” cannot be shown`), el("p", { role: "alert", class: "prose" }, problem));
    return;
  }
  fill(
    notice,
    el("h1", {}, `“${name}” has not run yet`),
    el("p", {}, "Loreley measures your root commit, then searches for better ones. Your checkout is left as it is."),
    canAct
      ? button("start", "Start Experiment", () => send({ type: "run", action: "start" }), true)
      : el("p", {}, "Start it with ", el("code", {}, "loreley run"), ", and its results appear here."),
  );
}

function requestDraw(): void {
  if (drawRequested) return;
  drawRequested = true;
  requestAnimationFrame(() => {
    drawRequested = false;
    if (model) draw(model);
  });
}

function draw(current: Model): void {
  const first = page.hidden;
  page.hidden = false;
  notice.hidden = true;
  // Charts measure their width, which depends on which of their neighbours are shown.
  for (const panel of panels) panel.element.hidden = !panel.applies(current);
  for (const panel of panels) if (!panel.element.hidden) panel.draw(current);
  if (!first) return;
  window.scrollTo(0, preferences().pageScroll);
  // A timer runs once this frame has been painted.
  setTimeout(() => send({ type: "drawn" }));
}

let drawnWidth = 0;
new ResizeObserver(() => {
  if (document.body.clientWidth !== drawnWidth) requestDraw();
  drawnWidth = document.body.clientWidth;
}).observe(document.body);
// A canvas does not follow the theme's variables, which VS Code sets on the root element.
new MutationObserver(requestDraw).observe(document.documentElement, { attributeFilter: ["style"] });
onPreference(requestDraw);
window.addEventListener("scrollend", () => remember({ pageScroll: window.scrollY }));
onMessage(receive);

// Stores which experiment this is, even if the user never changes a thing.
remember({});
send({ type: "ready", selected: preferences().selected });
