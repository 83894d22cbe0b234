import type { RunAction, Status } from "../../src/contract";
import { formatDifference, formatMagnitude, formatUsd, passedOverText } from "../../src/present";
import { answer, type Step } from "../answer";
import { button } from "../controls";
import { bar, el, fill, setText } from "../dom";
import { send } from "../host";
import { type Model, marginFor, own, type PageObjective, type Panel, ROOT, scoredAt, valueFor } from "../model";
import { count, judge, nameOf, number, plural, quantity } from "../wording";

const RUN_CONTROLS: Readonly<Record<Status["state"], readonly (readonly [RunAction, string])[]>> = {
  running: [
    ["pause", "Pause"],
    ["stop", "Stop"],
  ],
  paused: [
    ["resume", "Resume"],
    ["stop", "Stop"],
  ],
  stopping: [["stop-now", "Stop Now"]],
  stopped: [["start", "Resume"]],
  failed: [["start", "Resume"]],
  finished: [["extend-budget", "Extend Budget"]],
};

export function stepButtons(steps: readonly Step[], leading: boolean): HTMLElement[] {
  return steps.map(({ label, message }, index) =>
    button(JSON.stringify(message), label, () => send(message), leading && index === 0),
  );
}

export function headlinePanel(): Panel {
  const run = el("div", { class: "run" });
  const controls = el("div", { class: "buttons" });
  const goal = el("p", { class: "goal" });
  const title = el("h1");
  const caution = el("p", { class: "warning" });
  const advice = el("p", { class: "advice" });
  const steps = el("div", { class: "buttons" });
  const figures = el("dl", { class: "figures" });
  const notes = el("ul", { class: "notes", "aria-label": "Warnings" });
  const card = el("div", {}, el("div", { class: "verdict" }, title, caution, advice, steps), figures);
  const element = el(
    "section",
    { id: "headline", "aria-label": "Result" },
    el("header", {}, run, controls),
    goal,
    card,
    notes,
  );

  function draw(model: Model): void {
    const { status } = model;
    const result = answer(model);
    fill(
      run,
      el("strong", {}, status.name),
      el("span", { class: `state ${status.state}` }, status.state),
      ...budgets(status),
    );
    const runSteps = RUN_CONTROLS[status.state].map(
      ([action, label]): Step => ({ label, message: { type: "run", action } }),
    );
    fill(controls, ...stepButtons(model.canAct ? runSteps : [], false));
    setText(goal, status.goal ?? "");
    goal.title = status.goal ?? "";
    card.className = `answer ${result.tone}`;
    setText(title, result.title);
    setText(caution, result.caution ?? "");
    caution.hidden = !result.caution;
    setText(advice, result.advice);
    fill(steps, ...stepButtons(result.steps, true));
    fill(figures, ...model.objectives.map((objective) => figure(model, objective)));
    const troubled = status.state === "failed" || status.state === "paused";
    const passedOver = passedOverText(status.passedOver, ({ ordinal }) => nameOf(ordinal ?? ROOT));
    const warnings = [(troubled && status.note) || "", passedOver, ...status.warnings].filter(Boolean);
    fill(notes, ...warnings.map((warning) => el("li", { class: "warning" }, warning)));
  }

  return { element, applies: () => true, draw };
}

function budgets({ jobs, budget, spend, workers, state, note }: Model["status"]): (Element | false)[] {
  const done = jobs.succeeded + jobs.failed;
  const failed = jobs.failed - jobs.skipped;
  const facts = [
    `${count(done)} of ${plural(budget.jobs, "job")}`,
    workers.length > 0 && `${count(workers.length)} running`,
    failed > 0 && `${count(failed)} failed`,
    budget.agentCalls !== null && `${count(spend.agentCalls)} of ${plural(budget.agentCalls, "agent call")}`,
    budget.minutes !== null && `${count(spend.minutes)} of ${count(budget.minutes)} min`,
    (budget.usd !== null || spend.usd > 0) &&
      `${formatUsd(spend.usd)}${budget.usd === null ? "" : ` of ${formatUsd(budget.usd)}`}`,
    state !== "failed" && state !== "paused" && done < budget.jobs && note,
  ];
  // The first limit that is reached ends the run.
  const used = Math.max(
    done / budget.jobs,
    spend.agentCalls / (budget.agentCalls ?? Number.POSITIVE_INFINITY),
    spend.minutes / (budget.minutes ?? Number.POSITIVE_INFINITY),
    spend.usd / (budget.usd ?? Number.POSITIVE_INFINITY),
  );
  return [
    state !== "finished" && bar([{ kind: "improved", share: Math.min(1, used) }]),
    el("span", { class: "muted" }, facts.filter(Boolean).join(" · ")),
  ];
}

/** An objective of the leader against the baseline; verified figures replace those of the search. */
function figure(model: Model, objective: PageObjective): HTMLElement | null {
  const { name, unit } = objective;
  if (objective.baseline === undefined) return null;
  const leader = scoredAt(model, model.leader?.ordinal ?? null);
  if (!leader || leader.ordinal === ROOT) {
    const value = el("dd", { class: "large" }, quantity(objective.baseline, unit));
    return el("div", {}, el("dt", {}, name), value, el("dd", { class: "muted" }, "baseline"));
  }
  const comparison = own(model.leader?.verification?.objectives ?? {}, name);
  const { baseline, value } = comparison ?? { baseline: objective.baseline, value: valueFor(leader, objective) };
  const difference = comparison?.change ?? value - baseline;
  const margin = comparison ? (comparison.high - comparison.low) / 2 : marginFor(leader, objective);
  const { low, high } = comparison ?? { low: difference - margin, high: difference + margin };
  const unclear = low <= 0 && high >= 0 && difference !== 0;
  const judgement = unclear ? "within noise" : judge(difference, objective);
  const change = el("span", { class: `large ${unclear ? "same" : judgement}` }, formatDifference(difference, baseline));
  return el(
    "div",
    {},
    el("dt", {}, name),
    el("dd", {}, change, margin > 0 && ` ± ${formatMagnitude(margin, baseline)},`, ` ${judgement}`),
    el("dd", { class: "muted" }, `${number(baseline)} → ${quantity(value, unit)}`),
  );
}
