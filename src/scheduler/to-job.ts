import type { Config, Job } from "../contract";
import { at, deriveSeed, editsAfter, type Plan, type Standings, thinned, traitsOf } from "../search";
import { candidateOfJob, type ExperimentStandings, gatesOf, type State, storedProbes } from "../store";
import { brief, type Team } from "./briefing/briefing";
import { profilingFor } from "./profiling";
import { shortcutsFor } from "./shortcuts/shortcuts";

/** Every so many jobs of gene values, the root is measured whatever the result, to follow the machine's drift. */
const JOBS_PER_REFERENCE = 3;
/** A candidate this many deviations of the noise behind the front has clearly lost. */
const OUT_OF_REACH_DEVIATIONS = 2;
const MAX_RIVALS = 32;

/** A planned job with all that a worker must know of the experiment to run it. */
export function toJob(
  ordinal: number,
  config: Config,
  state: State,
  standings: ExperimentStandings,
  team: Team,
): Omit<Job, "token"> {
  const { plan } = at(state.jobs, ordinal);
  const { edits, tuning } = standings.factOf(plan.base);
  const root = standings.of(standings.root.commit)?.measured;
  return {
    ordinal,
    seed: deriveSeed(standings.settings.seed, "job", ordinal),
    root: standings.root.commit,
    plan,
    inherited: { edits, tuning },
    briefing: plan.variation.kind === "agent" ? brief(ordinal, config, state, standings, team) : null,
    ...(plan.variation.kind === "challenge" && { challenge: describeChallenge(plan.base, standings) }),
    graft: plan.variation.kind === "graft" ? describeGraft(plan, plan.variation.tuning, state, standings) : null,
    profiling: profilingFor(ordinal, config, state, standings),
    rounds: 1,
    gates: gatesOf(standings, isAgentsWork(plan, standings) ? state.facts.checks : undefined),
    yardstick: root ? { metrics: root.metrics, units: root.units } : null,
    shortcuts: shortcutsFor(ordinal, plan, config, state, standings),
    reference: standings.isNoisy ? chooseReference(ordinal, plan, standings) : null,
  };
}

function describeChallenge(commit: string, standings: ExperimentStandings): Job["challenge"] {
  const { edits } = standings.factOf(commit);
  const { name } = at(standings.settings.objectives, 0);
  const valueAt = (some: string): number => standings.estimate(some)?.metrics[name] ?? 0;
  return {
    edits: standings.edits
      .filter(({ job }) => edits.includes(job))
      .map(({ job, base, commit, reasons }) => ({ job, base, commit, reasons })),
    stored: storedProbes(standings, commit),
    baseline: standings.root.metrics[name] ?? 0,
    value: valueAt(commit),
  };
}

function isAgentsWork(plan: Plan, standings: Standings): boolean {
  const isTuned = traitsOf(plan).genome !== null || (plan.variation.kind === "graft" && plan.variation.tuning !== null);
  return standings.settings.agents.length > 0 && !isTuned && standings.factOf(plan.base).tuning === null;
}

function describeGraft(plan: Plan, tuning: number | null, { jobs }: State, standings: Standings): Job["graft"] {
  const all = standings.edits.map(({ job, base, commit, title }) => {
    return { job, base, commit, title, ancestors: standings.factOf(base).edits };
  });
  const wanted = editsAfter(standings, plan);
  const involved = new Set([
    ...wanted,
    ...all.flatMap(({ job, ancestors }) => (wanted.includes(job) ? ancestors : [])),
  ]);
  return {
    known: all.filter(({ job }) => involved.has(job)).sort((a, b) => a.job - b.job),
    genome: tuning === null ? null : (candidateOfJob(standings, at(jobs, tuning))?.genome ?? null),
  };
}

/**
 * Gene values are measured beside the root, not beside the leader: a lucky leader would pass its luck on to every
 * candidate after it, and the estimates would climb without end.
 */
function chooseReference(ordinal: number, plan: Plan, standings: Standings): Job["reference"] {
  const { agent, genome } = traitsOf(plan);
  const commit = plan.reference ?? (agent === null ? standings.root.commit : plan.base);
  if (genome === null) return { commit, rivals: {} };

  const front = thinned(standings.front(), MAX_RIVALS);
  const hosts = new Set(standings.measurements.flatMap(({ host, reference }) => (reference ? [host] : [])));
  const rivals = [...hosts].map((host) => {
    const scores = (deviations: number): number[][] =>
      front.map((member) => standings.model().expectedOn(host, member.commit, deviations));
    const outOfReach = ordinal % JOBS_PER_REFERENCE === 0 ? [] : scores(OUT_OF_REACH_DEVIATIONS);
    return [host, { expected: scores(0), outOfReach }];
  });
  return { commit, rivals: Object.fromEntries(rivals) };
}
