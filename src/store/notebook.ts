// Derives the notebook from the jobs and the standings.

import type { Effect, Failure, NotebookEntry, StoredJob } from "../contract";
import { clip, clipStart, directionOf } from "../present";
import { BANNED, type EditFact, hasRun, metricOf, STRUCK_OUT, type Standings } from "../search";
import type { State } from "./state";

const MAX_IDEA_CHARS = 100;
const MAX_NOTE_CHARS = 300;

/** The line of an agent's answer that the prompt asks for, perhaps in Markdown's dressing. */
export const DROPPED = /^[-*# ]*Dropped:\** *(.*)$/im;
const STACK_FRAME = /^\s*(at .*:\d+\)?( \{)?|File ".*", line \d+.*|[\^~\s]*)$/;
const CAUSE = /(error|exception)\b|\bfail(ed|ure)?\b|panic|not ok|expected|assert/i;

/** These say nothing of an idea. */
const MISHAPS: readonly Failure["reason"][] = ["agent-failed", "abandoned"];

/** In job order. A job that has not started is left out. */
export function notebookOf({ jobs, leases }: State, standings: Standings): NotebookEntry[] {
  const edits = new Map(standings.edits.map((edit) => [edit.job, edit]));
  return jobs.flatMap((job): NotebookEntry[] => {
    const { ordinal, plan, result, ingestion } = job;
    const edit = edits.get(ordinal);
    const failure = ingestion?.failure ?? null;
    if (!edit && (plan.variation.kind !== "agent" || !(result || leases.has(ordinal)))) return [];
    if (failure && MISHAPS.includes(failure.reason)) return [];
    const entry = {
      job: ordinal,
      island: plan.island,
      state: ingestion ? (failure ? "failed" : "measured") : "running",
      idea: clip(edit?.title ?? ideaOf(job, standings), MAX_IDEA_CHARS),
      places: edit?.places ?? [],
      base: plan.base,
      commit: edit?.commit ?? null,
      effects: null,
      gains: false,
      why: failure && whyOf(failure, result?.summary ?? ""),
      dropped: droppedIn(result?.summary ?? ""),
    } as const;
    return [{ ...entry, ...(edit && measurementOf(standings, edit)), ...(edit && refutationOf(standings, edit)) }];
  });
}

/** An edit's own effect on each objective, as a share of the root's value. */
export function effectsOf(standings: Standings, edit: number): Record<string, Effect> {
  const effects = Object.entries(standings.model().rangesWith(edit)).map(([name, { value, low, high }]) => {
    const root = metricOf(standings.root.metrics, name) ?? 0;
    // The fit leaves errors of a millionth, which would show an edit that does nothing as a tiny gain or loss.
    const share = (end: number): number => Math.round(((end - root) / (Math.abs(root) || 1)) * 1e5) / 1e5 + 0;
    return [name, { change: share(value), low: share(low), high: share(high) }];
  });
  return Object.fromEntries(effects);
}

/** Whether the whole interval of an objective's effect lies on the good side. */
export function surelyGains({ settings }: Standings, effects: Readonly<Record<string, Effect>>): boolean {
  return settings.objectives.some(({ name, direction }) =>
    direction === "min" ? (effects[name]?.high ?? 0) < 0 : (effects[name]?.low ?? 0) > 0,
  );
}

function measurementOf(standings: Standings, { job, commit }: EditFact): Partial<NotebookEntry> {
  const standing = standings.of(commit);
  if (!standing || !hasRun(standing)) return {};
  const effects = effectsOf(standings, job);
  return { effects, gains: surelyGains(standings, effects) };
}

/** An edit is not to blame for a check that names another edit of its commit, nor once it is mended. */
function refutationOf(standings: Standings, { job, commit }: EditFact): Partial<NotebookEntry> {
  if (standings.checkOf(commit, STRUCK_OUT)?.result === "failed") return { state: "struck-out", gains: false };
  const checks = standings.refutationsOf(commit);
  const check = checks.some(({ edit }) => edit !== undefined) ? standings.faultOf(job) : checks[0];
  if (!check || check.name === BANNED) return {};
  return { state: "refuted", gains: false, why: headAndTail([check.name, check.detail].filter(Boolean).join(": ")) };
}

function ideaOf({ plan: { variation }, result }: StoredJob, standings: Standings): string {
  const subject = (result?.facts?.candidates[0] ?? standings.of(result?.commit ?? "")?.fact)?.subject;
  const said = subject ?? result?.summary?.split("\n", 1)[0];
  if (said) return said;
  if (variation.kind === "agent" && variation.merges)
    return `Merge the work of job ${variation.merges.join(" and job ")}`;
  if (variation.kind === "agent" && variation.mends) return "Mend what a challenger has refuted";
  const idea = variation.kind === "agent" ? variation.idea : null;
  return idea === null ? "An idea of the agent's own" : `Look at ${directionOf(idea).name}`;
}

function droppedIn(summary: string): string | null {
  const text = DROPPED.exec(summary)?.[1]?.trim() ?? "";
  return /^(none|nothing|n\/a)?\W*$/i.test(text) ? null : clip(text, MAX_NOTE_CHARS);
}

/** An agent that has changed nothing says why, after the line that is its idea. */
function whyOf({ reason, detail }: Failure, summary: string): string {
  if (reason !== "no-change" || !summary) return `${reason}: ${gistOf(detail)}`;
  const reasons = headAndTail(summary.replace(/^.*/, "").replace(DROPPED, ""));
  return reasons ? `${reason}: ${reasons}` : reason;
}

/** The first line names the command. Of long output, the lines that state an error say most, and a stack least. */
function gistOf(detail: string): string {
  const [heading = "", ...output] = detail.split("\n").filter((line) => !STACK_FRAME.test(line));
  const causes = output.join(" ").length > MAX_NOTE_CHARS / 2 ? output.filter((line) => CAUSE.test(line)) : [];
  if (causes.length === 0) return headAndTail([heading, ...output].join(" "));
  return clip([clip(heading, 120), ...new Set(causes)].join(" ").replace(/\s+/g, " "), MAX_NOTE_CHARS);
}

/** A command's output says what failed at its start, and often why at its end. */
function headAndTail(detail: string): string {
  const line = detail.replace(/\s+/g, " ").trim();
  return line.length <= MAX_NOTE_CHARS ? line : `${clip(line, 120)} ${clipStart(line, 180)}`;
}
