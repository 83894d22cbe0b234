import type { Briefing, Config, NotebookEntry } from "../contract";
import { hotSpotFor } from "../present";
import { at, type Metrics, type Plan, rivalsOf, type Standings } from "../search";
import { nearestProfile, notebookOf, profileChecks, type State } from "../store";

/** More than a prompt has room for. */
const MAX_ENTRIES = 100;
const MAX_SHOWN_EDITS = 4;
/** The normal quantile of a two-sided 95% interval. */
const INTERVAL_ERRORS = 1.96;

/** Gathers what the prompt of an agent's job says of its base and of the other jobs. */
export function brief(ordinal: number, config: Config, state: State, standings: Standings): Briefing {
  const { plan } = at(state.jobs, ordinal);
  const measured = standings.of(plan.base)?.measured;
  const entries = notebookOf(state, standings).filter(({ job }) => job !== ordinal);
  const merges = plan.variation.kind === "agent" ? plan.variation.merges : undefined;
  const shown = merges === undefined ? editsToShow(plan, entries, standings) : editsToMerge(plan, merges, standings);
  const held = standings.factOf(plan.base).edits;
  const profiles = profileChecks(state, config);
  const nearest = nearestProfile(profiles, standings, plan.base);
  /** A job that has made no edit yet is listed at the hot spot that it was sent to. */
  const placed = (entry: NotebookEntry): NotebookEntry => {
    const { variation, base } = at(state.jobs, entry.job).plan;
    if (entry.state !== "running" || variation.kind !== "agent" || variation.idea === null) return entry;
    const hotSpots = nearestProfile(profiles, standings, base)?.profile.hotSpots ?? [];
    const spot = hotSpotFor(variation.idea, hotSpots, entries, standings.factOf(base).edits);
    return spot ? { ...entry, places: [`${spot.file}:${spot.line}`] } : entry;
  };
  const rankOf = ({ job, state, gains, base }: NotebookEntry): number => {
    const reasons = [shown.some((edit) => edit.job === job), state === "struck-out", state === "running"];
    return [...reasons, gains || held.includes(job), state === "refuted", base === plan.base, true].indexOf(true);
  };
  return {
    baseline: standings.root.metrics,
    base: {
      metrics: (standings.estimate(plan.base) ?? measured)?.metrics ?? {},
      margins: standings.isNoisy ? marginsOf(standings, plan.base) : {},
      evaluatorSummary: measured?.summary ?? null,
    },
    noise: standings.isNoisy ? noiseOf(standings) : {},
    notebook: entries
      .sort((a, b) => rankOf(a) - rankOf(b) || b.job - a.job)
      .slice(0, MAX_ENTRIES)
      .map(placed),
    shown,
    ...(nearest && { profile: { ...nearest.profile, isOfBase: nearest.commit === plan.base } }),
    hints: state.header.hints,
  };
}

/** The gains that the inspirations hold and the base lacks: the migrant's first, then the newest. */
function editsToShow(plan: Plan, entries: readonly NotebookEntry[], standings: Standings): Briefing["shown"] {
  const editsOf = (commit: string | null): readonly number[] => standings.of(commit ?? "")?.fact.edits ?? [];
  const [held, offered] = [editsOf(plan.base), plan.inspirations.flatMap(editsOf)];
  return entries
    .filter(({ job, gains }) => gains && offered.includes(job) && !held.includes(job))
    .flatMap(({ job, base, commit }) =>
      commit ? [{ job, base, commit, isMigrant: editsOf(plan.migrant).includes(job) }] : [],
    )
    .sort((a, b) => Number(b.isMigrant) - Number(a.isMigrant) || b.job - a.job)
    .slice(0, MAX_SHOWN_EDITS);
}

function editsToMerge({ base: leader }: Plan, edit: number, standings: Standings): Briefing["shown"] {
  return [edit, ...rivalsOf(standings, edit, leader)]
    .flatMap((wanted) => standings.edits.filter(({ job }) => job === wanted))
    .map(({ job, base, commit }) => ({ job, base, commit, isMigrant: false }))
    .slice(0, MAX_SHOWN_EDITS);
}

function marginsOf(standings: Standings, commit: string): Metrics {
  const ranges = Object.entries(standings.model().rangesOf(commit));
  return Object.fromEntries(ranges.map(([name, { low, high }]) => [name, (high - low) / 2]));
}

function noiseOf(standings: Standings): Metrics {
  const noisy = standings.model().objectives.filter(({ isExact }) => !isExact);
  return Object.fromEntries(noisy.map(({ name, effects, unit }) => [name, INTERVAL_ERRORS * effects.noise * unit]));
}
