import { type Config, commandsHash, type Failure, identityOf, type Job } from "../contract";
import type { Measured, Yardstick } from "../evaluation";
import { shortHash } from "../present";
import {
  combineMeasurements,
  dominates,
  judgeMeasurement,
  type Measurement,
  type MeasurementFact,
  ROOT_ORDINAL,
  type Scores,
  type SearchSettings,
  toScores,
} from "../search";

/** What measuring needs of a checkout that holds the job's commit. */
export interface Measurer {
  readonly host: string;
  now(): number;
  measure(yardstick: Yardstick | undefined): Promise<Measured>;
  /** Takes another commit through the pipeline. */
  switchTo(commit: string): Promise<Failure | null>;
  log(entry: string): void;
}

/** Measures a job's commit and, under noise, its reference right after it. A failure leaves no measurement. */
export async function measureJob(
  config: Config,
  job: Job,
  commit: string,
  measurer: Measurer,
): Promise<{ readonly measurements: MeasurementFact[]; readonly failure: Failure | null }> {
  const { host, log } = measurer;
  const taken: (Measurement & { readonly timeMs: number })[] = [];
  for (let rounds = job.rounds; taken.length < rounds; ) {
    const { measurement, failure } = await measurer.measure(job.yardstick ?? taken[0]);
    if (failure) return { measurements: [], failure };
    taken.push({ ...measurement, timeMs: measurer.now() });
    if (taken.length === 1 && compareWithRivals(config.search, job, host, measurement) === "ahead") {
      log("These values would enter the front and may be lucky, so they are measured once more.");
      rounds++;
    }
  }

  const isContender = compareWithRivals(config.search, job, host, combineMeasurements(taken)) !== "out";
  const reference = job.reference && isContender ? await measureReference(job, job.reference.commit, measurer) : null;
  const shared = {
    commit,
    purpose: "search" as const,
    job: job.ordinal === ROOT_ORDINAL ? null : job.ordinal,
    host,
    inputSeed: null,
    commands: commandsHash(identityOf(config)),
    reference,
  };
  return { measurements: taken.map((measurement) => ({ ...measurement, ...shared })), failure: null };
}

function compareWithRivals(
  search: SearchSettings,
  { reference }: Job,
  host: string,
  measurement: Measurement,
): "ahead" | "close" | "out" {
  const rejection = judgeMeasurement(search, measurement);
  const rivals = reference && Object.hasOwn(reference.rivals, host) ? reference.rivals[host] : undefined;
  // An edit that breaks a constraint may still be of use beside others, so its effect is measured too.
  if (rejection) return rejection.reason === "constraint" && !rivals ? "close" : "out";
  if (!rivals) return "close";
  const scores = toScores(search.objectives, measurement.metrics);
  const isBeaten = (front: readonly Scores[]): boolean => front.some((member) => dominates(member, scores, 0));
  return isBeaten(rivals.outOfReach) ? "out" : isBeaten(rivals.expected) ? "close" : "ahead";
}

/** Null when it fails, which is no fault of the job's own commit. */
async function measureReference(
  { yardstick }: Job,
  commit: string,
  { switchTo, measure, log }: Measurer,
): Promise<MeasurementFact["reference"]> {
  log(`Measuring the reference ${shortHash(commit)}`);
  const { measurement } = (await switchTo(commit)) ? { measurement: null } : await measure(yardstick ?? undefined);
  if (!measurement) log("The reference failed, so the values stand alone.");
  return measurement && { commit, metrics: measurement.metrics };
}
