// Results made up in memory, for the states that a short real run does not reach.
import { createHash } from "node:crypto";
import { toScores } from "../../src/search/objectives";
import { nonDominated } from "../../src/search/pareto";

export const commitOf = (ordinal) => createHash("sha1").update(String(ordinal)).digest("hex");

const SPEED_AND_SIZE = [
  { name: "speed", direction: "max" },
  { name: "size", direction: "min" },
];

export function jobView(ordinal, metrics, more = {}) {
  return {
    ordinal,
    island: "main",
    operator: "mutation",
    state: metrics ? "succeeded" : "failed",
    reason: metrics ? null : "check-failed",
    detail: null,
    base: commitOf(-1),
    inspirations: [],
    donorIsland: null,
    migrant: null,
    generation: null,
    parents: null,
    commit: commitOf(ordinal),
    subject: `Change ${ordinal}`,
    metrics,
    reference: null,
    estimate: null,
    measuresAgain: null,
    edits: [],
    summary: null,
    evaluatorSummary: null,
    files: [],
    genes: null,
    admitted: false,
    improved: false,
    occupiedCells: 0,
    suspicion: null,
    verdict: null,
    warnings: [],
    usage: null,
    host: null,
    durationMs: 60,
    activity: null,
    ...more,
  };
}

/** Read like an `ExperimentWatch`. Change `data` to change what it says. */
export function syntheticResults(given = {}) {
  const data = {
    objectives: SPEED_AND_SIZE,
    baseline: { speed: 100, size: 50 },
    jobs: [],
    islands: [],
    verifications: [],
    arms: [],
    edits: [],
    status: {},
    ...given,
  };
  const verification = (commit) => data.verifications.find((entry) => entry.commit === commit) ?? null;
  const job = (ordinal) => {
    const view = data.jobs[ordinal];
    return view ? { ...view, verdict: verification(view.commit)?.verdict ?? null } : null;
  };
  const scoresOf = (member) => toScores(data.objectives, member.objectives);
  const isRefuted = ({ commit }) => ["failed", "worse", "no-difference"].includes(verification(commit)?.verdict);
  const front = () => {
    const valid = data.jobs.filter((view) => view.state === "succeeded" && !view.measuresAgain && !isRefuted(view));
    const members = [{ commit: commitOf(-1), ordinal: null, metrics: data.baseline }, ...valid].map(
      ({ commit, ordinal, metrics }) => ({
        commit,
        ordinal,
        objectives: metrics,
        subject: "",
        verdict: verification(commit)?.verdict ?? null,
        warnings: [],
      }),
    );
    return nonDominated(members, scoresOf, 0).sort((a, b) => scoresOf(b)[0] - scoresOf(a)[0]);
  };
  const status = () => {
    const count = (state) => data.jobs.filter((view) => view.state === state).length;
    const [total, succeeded, failed] = [data.jobs.length, count("succeeded"), count("failed")];
    return {
      name: "default",
      state: "running",
      note: null,
      goal: null,
      root: commitOf(-1),
      baseline: data.baseline,
      units: {},
      noisy: false,
      objectives: data.objectives,
      jobs: { total, unfinished: total - succeeded - failed, succeeded, failed, skipped: 0 },
      budget: { jobs: Math.max(200, total), agentCalls: null, minutes: null, usd: null },
      spend: { agentCalls: 0, minutes: 0, usd: 0, unpricedCalls: 0, inputTokens: 0, outputTokens: 0 },
      best: front()[0],
      passedOver: data.jobs
        .filter(isRefuted)
        .map(({ commit, ordinal }) => ({ commit, ordinal, check: "verdict", verdict: verification(commit).verdict })),
      shrunk: [],
      islands: data.islands.map(({ id }) => ({ id, cells: 0, elites: 0 })),
      generations: [],
      workers: [],
      warnings: [],
      ...data.status,
    };
  };
  return {
    data,
    status,
    job,
    front,
    verification,
    islands: () => data.islands,
    arms: () => data.arms,
    edits: () => data.edits,
    importance: () => [],
  };
}
