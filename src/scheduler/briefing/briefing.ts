import type { Briefing, Config, NotebookEntry } from "../../contract";
import { at, type Metrics, mendsOf, mergesOf, type Plan, rivalsOf, type Standings } from "../../search";
import { nearestProfile, notebookOf, profileChecks, type State } from "../../store";
import type { Assignments } from "./assignments";

/** More than a prompt has room for. */
const MAX_ENTRIES = 100;
const MAX_SHOWN_EDITS = 4;
const MAX_SHOWN_RIVALS = 2;
/** The normal quantile of a two-sided 95% interval. */
const INTERVAL_ERRORS = 1.96;

/** Who else is at work. */
export interface Team {
  readonly places: Assignments;
  /** Whether other agents run beside this job, or are about to. */
  readonly hasCompany: boolean;
}

/** Gathers what the prompt of an agent's job says of its base and of the other jobs. */
export function brief(ordinal: number, config: Config, state: State, standings: Standings, team: Team): Briefing {
  const { places, hasCompany } = team;
  const { plan } = at(state.jobs, ordinal);
  const measured = standings.of(plan.base)?.measured;
  const held = standings.factOf(plan.base).edits;
  const mergedBy = (job: number): readonly number[] => (state.jobs[job] ? mergesOf(state.jobs[job].plan) : []);
  const placesOf = (edit: number): readonly string[] => standings.edits.find(({ job }) => job === edit)?.places ?? [];
  // What a merge has brought into the base is no longer lacking there.
  const hidden = [ordinal, ...held.flatMap(mergedBy)];
  const all = notebookOf(state, standings).filter(({ job }) => !hidden.includes(job));
  const merges = mergedBy(ordinal).length > 0;
  const faults = mendsOf(plan).length > 0 ? standings.refutationsOf(plan.base).filter(({ probe }) => probe) : [];
  const culprits = faults.flatMap(({ edit }) => edit ?? []);
  const given = merges ? withRivals(plan, standings) : culprits;
  const shown = merges || faults.length > 0 ? editsOf(given, standings) : editsToShow(plan, all, standings);
  const profiles = profileChecks(state, config);
  const nearest = nearestProfile(profiles, standings, plan.base);
  const entries = all.map((entry) => places.placed(entry, mergedBy(entry.job).flatMap(placesOf)));
  const spot =
    merges || faults.length > 0 ? undefined : places.assign(ordinal, nearest?.profile.hotSpots ?? [], entries, held);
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
    notebook: entries.sort((a, b) => rankOf(a) - rankOf(b) || b.job - a.job).slice(0, MAX_ENTRIES),
    shown,
    faults: [...new Set(faults.flatMap(({ detail }) => detail ?? []))],
    ...(spot && { spot }),
    hasCompany,
    ...(nearest && { profile: { ...nearest.profile, isOfBase: nearest.commit === plan.base } }),
    hints: state.header.hints,
  };
}

/** The gains that the inspirations hold and the base lacks: the migrant's first, then the newest. */
function editsToShow(plan: Plan, entries: readonly NotebookEntry[], standings: Standings): Briefing["shown"] {
  const heldBy = (commit: string | null): readonly number[] => standings.of(commit ?? "")?.fact.edits ?? [];
  const [held, offered] = [heldBy(plan.base), plan.inspirations.flatMap(heldBy)];
  return entries
    .filter(({ job, gains }) => gains && offered.includes(job) && !held.includes(job))
    .flatMap(({ job, base, commit }) =>
      commit ? [{ job, base, commit, isMigrant: heldBy(plan.migrant).includes(job) }] : [],
    )
    .sort((a, b) => Number(b.isMigrant) - Number(a.isMigrant) || b.job - a.job)
    .slice(0, MAX_SHOWN_EDITS);
}

function withRivals(plan: Plan, standings: Standings): number[] {
  const rivals = new Set(mergesOf(plan).flatMap((edit) => rivalsOf(standings, edit, plan.base)));
  return [...mergesOf(plan), ...[...rivals].slice(0, MAX_SHOWN_RIVALS)];
}

function editsOf(jobs: readonly number[], standings: Standings): Briefing["shown"] {
  return jobs
    .flatMap((wanted) => standings.edits.filter(({ job }) => job === wanted))
    .map(({ job, base, commit }) => ({ job, base, commit, isMigrant: false }));
}

function marginsOf(standings: Standings, commit: string): Metrics {
  const ranges = Object.entries(standings.model().rangesOf(commit));
  return Object.fromEntries(ranges.map(([name, { low, high }]) => [name, (high - low) / 2]));
}

function noiseOf(standings: Standings): Metrics {
  const noisy = standings.model().objectives.filter(({ isExact }) => !isExact);
  return Object.fromEntries(noisy.map(({ name, effects, unit }) => [name, INTERVAL_ERRORS * effects.noise * unit]));
}
