// The notebook's entries in words, for people and for agents.

import type { Mark, NotebookEntry } from "../contract";
import { at, CONTINUED_JOBS, type Metrics, metricOf, VARIATIONS_PER_PINNED } from "../search";
import { effectText } from "./standings";

/** Jobs that run together would otherwise all try the most obvious thing. */
const DIRECTIONS = [
  ["the algorithm", "find the step that matters most to the objectives, and replace its method by a better one"],
  ["needless work", "what is computed twice, computed and not used, or could end early, be cached or be done once"],
  ["the data", "choose structures, layouts or representations that suit how they are used"],
  ["the details", "the allocations, copies, conversions, calls and inner loops of the most important code"],
  ["the common case", "give the usual kinds of input a fast path, and keep all others correct"],
  ["constants and heuristics", "sizes, thresholds, orders, starting points and stopping rules"],
  ["doing less", "remove or merge layers, passes and dependencies that the goal does not need"],
  ["what others overlook", "leave the most obvious change alone, and make the next one"],
] as const;

/** The way in which the job with this number is steered. */
export function directionOf(idea: number): { readonly name: string; readonly advice: string } {
  const [name, advice] = at(DIRECTIONS, idea % DIRECTIONS.length);
  return { name, advice };
}

/** Such as "ms -4.2% (-6.1% to -2.3%)" or "check-failed: …". */
export function entryOutcome({ state, effects, why, dropped }: NotebookEntry, baseline: Metrics): string {
  const figures = Object.entries(effects ?? {}).map(
    ([name, effect]) => `${name} ${effectText(effect, metricOf(baseline, name) ?? 0)}`,
  );
  const label = { running: "under way", "struck-out": "struck out", refuted: "refuted", measured: "", failed: "" };
  return [label[state], figures.join(", "), why, dropped && `tried and dropped: ${dropped}`].filter(Boolean).join("; ");
}

/** What a request for the candidate `name` has done. */
export function markedText(mark: Mark, name: string, isUndone: boolean): string {
  const texts = {
    pin: [
      `${name} is pinned: one new try in ${VARIATIONS_PER_PINNED} starts from a pinned candidate`,
      `${name} is no longer pinned`,
    ],
    ban: [`${name} is banned: it is no longer a base, an elite or the best`, `${name} is no longer banned`],
    continue: [
      `The next ${CONTINUED_JOBS} tries that are planned start from ${name}`,
      "The search chooses its bases again",
    ],
  } as const;
  return texts[mark][isUndone ? 1 : 0];
}

export function struckOutText(job: number, isUndone: boolean): string {
  return isUndone
    ? `The edit of job ${job} counts again`
    : `The edit of job ${job} is struck out: no result will hold it, and agents are told not to try it`;
}
