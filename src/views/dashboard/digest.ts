// Turns the experiment's views into the compact forms that the page draws.

import {
  type Ancestor,
  type Detail,
  type Influence,
  type IslandMap,
  type IslandView,
  isSkip,
  type JobView,
  type Leader,
  type Row,
  type Status,
} from "../../contract";
import { estimateOf, jobSubject, marginOf } from "../../present";
import { metricOf, type Objective, ROOT_ORDINAL } from "../../search";
import type { ExperimentWatch } from "../watch";

const MAX_SUBJECT_LENGTH = 120;
const COMMIT_LENGTH = 12;
const MAX_ANCESTORS = 12;

/** What the dashboard reads of an experiment. */
export type Results = Pick<
  ExperimentWatch,
  "status" | "job" | "islands" | "front" | "edits" | "importance" | "verification" | "arms"
>;

export type OrdinalOf = (commit: string) => number | undefined;

export function rowOf(job: JobView, objectives: readonly Objective[]): Row {
  const { ordinal, island, operator, state, reason, verdict, warnings } = job;
  const valid = state === "succeeded";
  // A commit that is measured again stays one point, at the job that made it.
  const estimate = valid && job.measuresAgain === null ? estimateOf(job) : null;
  return {
    ordinal,
    island,
    operator,
    outcome: valid ? (job.improved ? "improved" : "valid") : isSkip(reason) ? "skipped" : state,
    reason,
    commit: job.commit?.slice(0, COMMIT_LENGTH) ?? null,
    subject: jobSubject(job).slice(0, MAX_SUBJECT_LENGTH),
    values: estimate && objectives.flatMap(({ name }) => metricOf(estimate.objectives, name) ?? []),
    margins: estimate?.intervals ? objectives.map(({ name }) => Number(marginOf(estimate, name).toPrecision(3))) : null,
    verdict: job.measuresAgain === null ? verdict : null,
    ...(warnings.length > 0 && { warnings }),
    flagged: job.suspicion !== null,
  };
}

export function mapOf({ elites, visits, ...island }: IslandView): IslandMap {
  const members = new Map<number, number[]>(Object.keys(visits).map((cell) => [Number(cell), []]));
  for (const { cell, ordinal } of elites) members.set(cell, [...(members.get(cell) ?? []), ordinal ?? ROOT_ORDINAL]);
  return {
    ...island,
    cells: [...members].map(([cell, ordinals]) => ({ cell, visits: visits[cell] ?? 0, elites: ordinals })),
  };
}

export function leaderOf(results: Results, { best }: Status): Leader | null {
  if (!best) return null;
  const { commit, ordinal } = best;
  return {
    ordinal: ordinal ?? ROOT_ORDINAL,
    verification: results.verification(commit),
    suspicion: ordinal === null ? null : (results.job(ordinal)?.suspicion ?? null),
  };
}

export function detailOf(
  results: Results,
  status: Status,
  ordinal: number,
  ordinalOf: OrdinalOf,
): Omit<Detail, "chosen"> | null {
  if (ordinal === ROOT_ORDINAL) {
    return { ordinal, job: null, metrics: status.baseline, parentGenes: null, verification: null, lineage: [] };
  }
  const job = results.job(ordinal);
  if (!job) return null;
  const lineage = lineageOf(results, ordinal, ordinalOf);
  const parent = lineage[1]?.ordinal ?? ROOT_ORDINAL;
  return {
    ordinal,
    job,
    metrics: job.metrics,
    parentGenes: parent === ROOT_ORDINAL ? null : (results.job(parent)?.genes ?? null),
    verification: job.commit === null ? null : results.verification(job.commit),
    lineage,
  };
}

function lineageOf(results: Results, start: number, ordinalOf: OrdinalOf): Ancestor[] {
  const lineage: Ancestor[] = [];
  let ordinal: number | undefined = start;
  while (ordinal !== undefined && lineage.length < MAX_ANCESTORS) {
    const job: JobView | null = ordinal === ROOT_ORDINAL ? null : results.job(ordinal);
    lineage.push({ ordinal, influences: job ? influencesOn(job, ordinalOf) : [] });
    ordinal = job ? ordinalOf(job.base) : undefined;
  }
  return lineage;
}

function influencesOn(job: JobView, ordinalOf: OrdinalOf): Influence[] {
  return [...new Set([...(job.parents ?? []), ...job.inspirations])].flatMap((commit): Influence[] => {
    const ordinal = ordinalOf(commit);
    if (ordinal === undefined || commit === job.base) return [];
    if (commit === job.migrant) return [{ kind: "migration", ordinal, island: job.donorIsland }];
    return [{ kind: job.parents?.includes(commit) ? "mate" : "inspiration", ordinal, island: null }];
  });
}

/** For a page that keeps its selection itself. */
export function chosenDetail(watch: ExperimentWatch, status: Status, ordinal: number): Detail | null {
  const ordinalOf: OrdinalOf = (commit) =>
    commit === status.root ? ROOT_ORDINAL : (watch.standings()?.of(commit)?.fact.job ?? undefined);
  const detail = detailOf(watch, status, ordinal, ordinalOf);
  return detail && { ...detail, chosen: true };
}
