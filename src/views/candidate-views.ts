// Candidates and edits as their present standings show them.

import {
  type CheckFact,
  type Comparison,
  type EditView,
  type FrontMember,
  type Intervals,
  type PassedOverView,
  type Refutation,
  type ShrunkView,
  VERDICT,
  type Verification,
} from "../contract";
import { changesSubject, countOf, warningsOf } from "../present";
import {
  type Candidate,
  type CandidateFact,
  hasRun,
  type Metrics,
  metricOf,
  ROOT_ORDINAL,
  STRUCK_OUT,
  type Standings,
  significant,
  valueChanges,
} from "../search";
import { type ExperimentStandings, effectsOf, type State } from "../store";

/** A cache: the editor reads a front of thousands twice a second. A changed standing makes a new `Candidate` key. */
const members = new WeakMap<Candidate, FrontMember>();

export function toMember(standings: ExperimentStandings, candidate: Candidate): FrontMember {
  const { commit, ordinal } = candidate;
  const isRoot = ordinal === ROOT_ORDINAL;
  const member = members.get(candidate) ?? {
    commit,
    objectives: objectivesOf(standings, candidate),
    intervals: standings.isNoisy && !isRoot ? intervalsOf(standings, candidate) : null,
    ordinal: isRoot ? null : ordinal,
    subject: isRoot ? "the root, unchanged" : standings.factOf(commit).subject,
    change: isRoot ? "the root, unchanged" : changeFromRoot(standings, standings.factOf(commit)),
    ...verdictOn(standings, commit),
  };
  members.set(candidate, member);
  return member;
}

function changeFromRoot(standings: Standings, { edits, tuning, genome, subject }: CandidateFact): string {
  const title = standings.edits.find(({ job }) => job === edits.at(-1))?.title;
  const values = tuning === null ? [] : valueChanges(standings.settings.genes, standings.root.genome, genome);
  const parts = [
    title && (edits.length > 1 ? `${title}, and ${countOf(edits.length - 1, "more edit")}` : title),
    values.length > 0 && changesSubject(values),
  ];
  return parts.filter(Boolean).join("; ") || subject;
}

export function objectivesOf({ settings }: Standings, { metrics }: Candidate): Metrics {
  return Object.fromEntries(settings.objectives.map(({ name }) => [name, metricOf(metrics, name) ?? Number.NaN]));
}

export function intervalsOf(standings: Standings, { commit }: Candidate): Intervals {
  const ranges = Object.entries(standings.model().rangesOf(commit));
  return Object.fromEntries(ranges.map(([name, { low, high }]) => [name, { low, high }]));
}

export function verificationOf(standings: ExperimentStandings, commit: string): Verification | null {
  return standings.checkOf(commit, VERDICT)?.verification ?? null;
}

export function verdictOn(standings: ExperimentStandings, commit: string): Pick<FrontMember, "verdict" | "warnings"> {
  const verification = verificationOf(standings, commit);
  return { verdict: verification?.verdict ?? null, warnings: warningsOf(verification ?? {}).map(({ name }) => name) };
}

export function refutationOf(standings: ExperimentStandings, commit: string): Refutation | null {
  const check = standings.refutationOf(commit);
  return check && toRefutation(check);
}

function toRefutation({ name, verification }: CheckFact): Refutation {
  return { check: name, verdict: verification?.verdict ?? null };
}

export function passedOverViews(standings: ExperimentStandings): PassedOverView[] {
  return standings
    .passedOver()
    .map(({ commit, check }) => ({ commit, ordinal: standings.factOf(commit).job, ...toRefutation(check) }));
}

export function shrunkViews({ facts }: State, standings: ExperimentStandings): ShrunkView[] {
  const shrunk = new Map(
    facts.candidates.filter(({ origin }) => origin === "shrink").map((fact) => [fact.commit, fact]),
  );
  return [...shrunk.values()].reverse().map(({ commit, parent, subject }) => {
    const measured = facts.measurements.findLast((fact) => fact.commit === commit && fact.purpose === "shrink");
    const verification = verificationOf(standings, commit);
    return {
      commit,
      original: parent ?? commit,
      originalOrdinal: standings.of(parent ?? commit)?.fact.job ?? null,
      subject,
      ...(verification && verification.verdict !== "failed"
        ? verifiedValues(verification)
        : {
            objectives: measured?.metrics ?? {},
            intervals: measured?.intervals ?? null,
            baseline: measured?.reference?.metrics ?? {},
          }),
      ...verdictOn(standings, commit),
      refutation: refutationOf(standings, commit),
      ...(verification?.cases && { cases: verification.cases }),
    };
  });
}

function verifiedValues({ objectives }: Verification): Pick<ShrunkView, "objectives" | "intervals" | "baseline"> {
  const each = <T>(read: (comparison: Comparison) => T): Record<string, T> =>
    Object.fromEntries(Object.entries(objectives).map(([name, comparison]) => [name, read(comparison)]));
  return {
    objectives: each(({ baseline, change }) => significant(baseline + change)),
    intervals: each(({ baseline, low, high }) => ({ low: baseline + low, high: baseline + high })),
    baseline: each(({ baseline }) => baseline),
  };
}

/** The edits that were measured, in job order. */
export function editViews(standings: Standings): EditView[] {
  const measured = standings.edits.filter(({ commit }) => {
    const standing = standings.of(commit);
    return standing && hasRun(standing);
  });
  const [best] = standings.front();
  const held = best ? standings.factOf(best.commit).edits : [];
  return measured
    .sort((a, b) => a.job - b.job)
    .map(({ job, title, commit }) => {
      const struckOut = standings.checkOf(commit, STRUCK_OUT)?.result === "failed";
      const refuted = !struckOut && standings.faultOf(job) !== null;
      return { job, title, commit, inBest: held.includes(job), refuted, struckOut, effects: effectsOf(standings, job) };
    });
}
