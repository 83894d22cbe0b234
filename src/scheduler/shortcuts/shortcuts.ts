// Most candidates lose. This says by which signs a worker may stop measuring one early.

import { type Config, type Job, screenHash } from "../../contract";
import {
  byScores,
  type Candidate,
  clamp,
  Front,
  fitScreen,
  type MeasurementFact,
  type Plan,
  type Standings,
  thinned,
  traitsOf,
} from "../../search";
import type { State } from "../../store";
import { timeLimitOf } from "./time-limit";

const MAX_RIVALS = 32;
/** Every so many jobs are measured in full whatever their screen says, which shows up a screen that misleads. */
const JOBS_PER_AUDIT = 10;
/** Every so many jobs of gene values that lose their screen, the root's is run again to follow the machine's drift. */
const JOBS_PER_ROOT_SCREEN = 3;
/** For one candidate: at most so many, and this share of the time of a full measurement. */
const SCREEN_RUNS = { most: 3, share: 0.4 };

/** Only a variation may stop early: other jobs are there to be measured. */
export function shortcutsFor(
  ordinal: number,
  plan: Plan,
  config: Config,
  state: State,
  standings: Standings,
): Job["shortcuts"] {
  if (traitsOf(plan).role !== "variation") return null;
  return {
    screen: config.evaluator.screen === undefined ? null : screenFor(ordinal, plan, config, state, standings),
    beaten: config.evaluator.repeats > 2 ? beatenBelow(plan, config, standings) : {},
    limitMs: timeLimitOf(standings),
  };
}

function screenFor(
  ordinal: number,
  plan: Plan,
  config: Config,
  { facts }: State,
  standings: Standings,
): NonNullable<Job["shortcuts"]>["screen"] {
  const commands = screenHash(config);
  const screens = facts.measurements.filter((fact) => fact.purpose === "screen" && fact.commands === commands);
  // Without noise a seed decides the run, so only jobs count that are sure to be ingested before this one starts.
  const isSeeded = !standings.isNoisy && config.ordering === "ordinal";
  const last = isSeeded ? Math.max(-1, ordinal - config.maxUnfinishedJobs) : Infinity;
  const known = screens.filter(({ job }) => (job ?? -1) <= last);
  const rule = fitScreen(standings, known, rivalsOf(plan, standings, last));
  const isPaidFor = traitsOf(plan).agent !== null;
  const isAudit = ordinal % JOBS_PER_AUDIT === JOBS_PER_AUDIT - 1;
  const isRootDue = ordinal % JOBS_PER_ROOT_SCREEN === 0;
  const first = known.find(({ commit }) => commit === standings.root.commit);
  return {
    rule,
    yardstick: first ? { metrics: first.metrics, units: first.units } : null,
    runs: first ? runsAffordable(first, config, standings) : 1,
    care: isAudit ? "audit" : isPaidFor ? "twice" : isRootDue ? "root" : "once",
  };
}

/** Further runs of a noisy screen sharpen it, and are worth their time while that stays well below a measurement's. */
function runsAffordable(screen: MeasurementFact, { evaluator }: Config, standings: Standings): number {
  const fullMs = evaluator.repeats * (standings.of(standings.root.commit)?.measurements.at(-1)?.longestRunMs ?? 0);
  const affordable = Math.floor((SCREEN_RUNS.share * fullMs) / (screen.longestRunMs || 1));
  return clamp(affordable, 1, SCREEN_RUNS.most);
}

/**
 * An edit that beats its base can be grafted onto the best, and a candidate of a kind that the user's measures ask for
 * need not lead. Other gene values have to reach the front, as that stood after job `last`.
 */
function rivalsOf(plan: Plan, standings: Standings, last = Infinity): string[] {
  const { measures, archive } = standings.settings;
  if (traitsOf(plan).agent !== null || measures) return standings.candidate(plan.base) ? [plan.base] : [];
  const earlier = (): Candidate[] =>
    [...standings.all()].flatMap(({ fact }) => ((fact.job ?? -1) <= last && standings.candidate(fact.commit)) || []);
  const rules = { epsilon: archive.epsilon, tieKey: ({ commit }: Candidate) => commit, order: byScores };
  const front = last === Infinity ? standings.front() : Front.of(rules, earlier()).members;
  return thinned(front, MAX_RIVALS).map(({ commit }) => commit);
}

/** By host, the rivals' scores less the noise of a single run, which is wider than that of a median. */
function beatenBelow(plan: Plan, { evaluator }: Config, standings: Standings): Record<string, number[][]> {
  const rivals = rivalsOf(plan, standings);
  const hosts = new Set(standings.measurements.map(({ host }) => host));
  const deviations = Math.sqrt(evaluator.repeats / 2);
  const scoresOn = (host: string, commit: string): number[] =>
    standings.isNoisy
      ? standings.model().expectedOn(host, commit, deviations)
      : [...(standings.estimate(commit)?.scores ?? [])];
  return Object.fromEntries([...hosts].map((host) => [host, rivals.map((commit) => scoresOn(host, commit))]));
}
