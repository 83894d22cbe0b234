// From format 1, in which a candidate was a job with one measurement, to facts.

import * as z from "zod";
import type { Request } from "../../contract";
import {
  asJson,
  type CheckFact,
  commandsHash,
  type ExperimentFacts,
  type Header,
  toVerdictCheck,
  verificationSchema,
} from "../../contract";
import { type CandidateFact, type MeasurementFact, NO_FACTS, type Terms } from "../../search";
import { acceptedFacts, appendFacts, type Change, changeSchema, emptyState } from "../state";
import type { OldExperiment, OldJob, OldResult, OldState } from "./read";

/** Format 1 stored this default as if the user had set it. */
const OLD_DEFAULT_EPSILON = 1e-9;

/** The changes that make an empty experiment hold all that the old one did. */
export function upgrade(old: OldState): Change[] {
  const { experiment, ...rest } = old.header;
  const stored = experiment && toStoredExperiment(experiment);
  const terms = experiment ? termsOfOld(experiment) : {};
  const checks = [...old.verifications.values()].map((verification) => toCheck(verification, terms));
  const changes = [
    { kind: "header", header: { ...rest, experiment: stored ?? null } },
    ...(experiment ? [{ kind: "replaced", ...toResults(experiment, old.jobs) }] : []),
    { kind: "facts", facts: { ...NO_FACTS, checks } },
    ...[...old.leases.values()].map((lease) => ({ kind: "leased", lease })),
    ...old.archive,
    ...[...old.strategy]
      // Which grafts were due now follows from the facts.
      .filter(([key]) => key !== "displaced")
      .map(([key, value]) => ({ kind: "strategy", key: key === "arms" ? "operators" : key, value })),
  ];
  return changes.map((change) => changeSchema.parse(change));
}

/** A verdict that still waits in the inbox as format 1 posted it. */
export const oldRequestSchema: z.ZodType<OldRequest> = z.object({
  kind: z.literal("verification"),
  verification: z.unknown(),
});

export interface OldRequest {
  readonly kind: "verification";
  readonly verification?: unknown;
}

export function upgradeRequest({ verification }: OldRequest, { experiment }: Header): Request {
  const { objectives, constraints } = experiment?.search ?? {};
  const terms = { ...experiment?.identity, ...asJson({ objectives, constraints }) };
  return { kind: "facts", facts: { ...NO_FACTS, checks: [toCheck(verification, terms)] } };
}

function toStoredExperiment(experiment: OldExperiment): unknown {
  const { search, root: rootName } = experiment.config;
  const epsilon = search.archive.epsilon === OLD_DEFAULT_EPSILON ? 0 : search.archive.epsilon;
  const settings = { ...search, archive: { ...search.archive, epsilon } };
  return { root: experiment.root, rootName, search: settings, identity: identityOfOld(experiment) };
}

function identityOfOld({ config: { evaluator, embedding } }: OldExperiment): Terms {
  const commands = ["setup", "copy", "check", "command", "repeats"].map((key) => [`evaluator.${key}`, evaluator[key]]);
  return asJson({ ...Object.fromEntries(commands), "behavior.embedding.model": embedding?.model });
}

/** The holdout is left out where the last run knew none: it may have been added just for `verify`. */
function termsOfOld(experiment: OldExperiment): Terms {
  const { search, evaluator } = experiment.config;
  const holdout = evaluator.holdout === undefined ? {} : { "evaluator.holdout": evaluator.holdout };
  const { objectives, constraints } = search;
  return { ...identityOfOld(experiment), ...asJson({ objectives, constraints, ...holdout }) };
}

function toCheck(stored: unknown, terms: Terms): CheckFact {
  const verification = verificationSchema.parse(stored);
  const holdout = verification.holdout ? {} : asJson({ "evaluator.holdout": null });
  return toVerdictCheck(verification, { terms: { ...terms, ...holdout }, ran: null, timeMs: null });
}

function toResults(experiment: OldExperiment, oldJobs: readonly OldJob[]): { jobs: unknown[]; facts: ExperimentFacts } {
  const { facts } = emptyState();
  const commands = commandsHash(identityOfOld(experiment));
  const candidates = new Map<string, CandidateFact>();
  const factsOf = (result: OldResult, job: OldJob | null): ExperimentFacts => {
    const found = toFacts(result, job, job ? candidates.get(job.plan.base) : undefined, commands);
    for (const fact of found.candidates) if (!candidates.has(fact.commit)) candidates.set(fact.commit, fact);
    return found;
  };

  appendFacts({ facts }, factsOf(experiment.baseline, null));
  const jobs = oldJobs.map((job) => {
    const { ordinal, expiries, verdict: ingestion } = job;
    const { variation } = job.plan;
    const plan =
      variation.kind === "graft"
        ? { ...job.plan, variation: { kind: "graft", edits: [variation.step], tuning: null } }
        : job.plan;
    const old = ingestion ? job.result : withTwinsMeasurement(job.result, experiment, oldJobs);
    if (!old) return { ordinal, plan, expiries, result: null, ingestion };

    const { host, durationMs, failure, summary, usage } = old;
    const result = { host, durationMs, commit: old.candidate?.commit ?? null, failure, summary, usage };
    const reported = { ...result, facts: factsOf(old, job) };
    if (ingestion) appendFacts({ facts }, acceptedFacts(reported, ingestion.failure));
    return { ordinal, plan, expiries, result: ingestion ? result : reported, ingestion };
  });
  return { jobs, facts };
}

/** A job could leave its tree to another that was measuring it. If that one never reported, the job runs again. */
function withTwinsMeasurement(
  result: OldResult | null,
  { baseline }: OldExperiment,
  jobs: readonly OldJob[],
): OldResult | null {
  const isEvaluated = (other: OldResult | null): boolean => Boolean(other?.measurement ?? other?.failure);
  if (!result || isEvaluated(result)) return result;
  const twin = [baseline, ...jobs.map((job) => job.result)].find(
    (other) => isEvaluated(other) && other?.candidate?.tree === result.candidate?.tree,
  );
  return twin ? { ...result, measurement: twin.measurement, failure: twin.failure } : null;
}

function toFacts(
  result: OldResult,
  job: OldJob | null,
  base: CandidateFact | undefined,
  commands: string,
): ExperimentFacts {
  const { candidate, measurement, host, summary } = result;
  if (!candidate) return NO_FACTS;
  const { commit } = candidate;
  const variation = job?.plan.variation;
  const ordinal = job?.ordinal ?? null;
  const isAdded = variation?.kind === "commit";
  const isEdit = variation?.kind === "agent" || (isAdded && candidate.change !== null);
  const added = variation?.kind === "graft" ? [variation.step] : job && isEdit ? [job.ordinal] : [];
  const fact: CandidateFact = {
    ...candidate,
    origin: job ? (isAdded ? "add" : "job") : "root",
    job: ordinal,
    parent: job?.plan.base ?? null,
    edits: [...new Set([...(base?.edits ?? []), ...added])].sort((a, b) => a - b),
    tuning: job && added.length === 0 ? ordinal : (base?.tuning ?? null),
  };
  const edits =
    job && isEdit
      ? [{ job: job.ordinal, base: job.plan.base, commit, title: candidate.subject, reasons: summary }]
      : [];
  if (!measurement) return { ...NO_FACTS, candidates: [fact], edits };

  const { rounds = [measurement.metrics], discarded, ...rest } = measurement;
  const taken = { ...rest, commit, job: ordinal, timeMs: null, host, inputSeed: null, commands, reference: null };
  const measurements: MeasurementFact[] = [
    ...(discarded ? [{ ...taken, purpose: "discarded" as const, metrics: discarded }] : []),
    ...rounds.map((metrics) => ({ ...taken, purpose: "search" as const, metrics })),
  ];
  return { candidates: [fact], edits, measurements, checks: [] };
}
