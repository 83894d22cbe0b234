import { type Config, commandsHash, identityOf, type Job } from "../contract";
import type { MeasureOptions } from "../evaluation";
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
  searchInputSeed,
  toScores,
} from "../search";
import type { JobMeasured, Measurer } from "./measurer";
import { screenJob } from "./screen";

/** One run may be a stall. */
const FEWEST_LOSING_RUNS = 2;

/** Screens a job's commit, then measures it and, under noise, its reference right after it. A failure leaves only screens. */
export async function measureJob(config: Config, job: Job, commit: string, measurer: Measurer): Promise<JobMeasured> {
  const screened = await screenJob(config, job, commit, measurer);
  if (screened.failure) return screened;
  const { measurements, failure } = await measureInFull(config, job, commit, measurer);
  return { measurements: [...measurements, ...screened.measurements], failure };
}

async function measureInFull(config: Config, job: Job, commit: string, measurer: Measurer): Promise<JobMeasured> {
  const { host, log } = measurer;
  const limitMs = job.shortcuts?.limitMs ?? undefined;
  const isEnough = (runs: readonly Measurement[]): boolean =>
    runs.length >= FEWEST_LOSING_RUNS && runs.every((run) => isBeatenRun(config.search, job, host, run));
  const taken: (Measurement & Pick<MeasurementFact, "timeMs" | "longestRunMs">)[] = [];
  let { repeats } = config.evaluator;
  for (let rounds = job.rounds; taken.length < rounds; ) {
    const measured = await measurer.measure({ yardstick: job.yardstick ?? taken[0], limitMs, isEnough });
    if (measured.failure) return { measurements: [], failure: measured.failure };
    const { measurement, runs = repeats, longestRunMs } = measured;
    if (runs < repeats) log(`It has clearly lost, so ${runs} of the ${repeats} repeats are enough.`);
    repeats = runs;
    taken.push({ ...measurement, timeMs: measurer.now(), ...(longestRunMs !== undefined && { longestRunMs }) });
    if (taken.length === 1 && compareWithRivals(config.search, job, host, measurement) === "ahead") {
      log("These values would enter the front and may be lucky, so they are measured once more.");
      rounds++;
    }
  }

  const place = compareWithRivals(config.search, job, host, combineMeasurements(taken));
  // Nearly all gene values that pass a screen come close, so those behind the front get a reference only when one is due.
  const canWait = Boolean(job.shortcuts?.screen && rivalsOn(job, host)?.outOfReach.length);
  const isContender = place === "ahead" || (place === "close" && !canWait);
  const reference =
    job.reference && isContender
      ? await measureReference(job.reference.commit, measurer, { repeats, yardstick: job.yardstick ?? undefined })
      : null;
  const shared = {
    commit,
    purpose: "search" as const,
    job: job.ordinal === ROOT_ORDINAL ? null : job.ordinal,
    host,
    inputSeed: searchInputSeed(config.search.seed),
    commands: commandsHash(identityOf(config)),
    reference,
  };
  return { measurements: taken.map((measurement) => ({ ...measurement, ...shared })), failure: null };
}

function isBeatenRun(search: SearchSettings, { shortcuts }: Job, host: string, run: Measurement): boolean {
  const rivals = new Map(Object.entries(shortcuts?.beaten ?? {})).get(host) ?? [];
  if (rivals.length === 0 || judgeMeasurement({ ...search, constraints: [] }, run)) return false;
  return rivals.some((rival) => dominates(rival, toScores(search.objectives, run.metrics), 0));
}

function rivalsOn({ reference }: Job, host: string): NonNullable<Job["reference"]>["rivals"][string] | undefined {
  return reference && Object.hasOwn(reference.rivals, host) ? reference.rivals[host] : undefined;
}

function compareWithRivals(
  search: SearchSettings,
  job: Job,
  host: string,
  measurement: Measurement,
): "ahead" | "close" | "out" {
  const rejection = judgeMeasurement(search, measurement);
  const rivals = rivalsOn(job, host);
  // An edit that breaks a constraint may still be of use beside others, so its effect is measured too.
  if (rejection) return rejection.reason === "constraint" && !rivals ? "close" : "out";
  if (!rivals) return "close";
  const scores = toScores(search.objectives, measurement.metrics);
  const isBeaten = (front: readonly Scores[]): boolean => front.some((member) => dominates(member, scores, 0));
  return isBeaten(rivals.outOfReach) ? "out" : isBeaten(rivals.expected) ? "close" : "ahead";
}

/** Null when it fails, which is no fault of the job's own commit. */
async function measureReference(
  commit: string,
  { switchTo, measure, log }: Measurer,
  options: MeasureOptions,
): Promise<MeasurementFact["reference"]> {
  log(`Measuring the reference ${shortHash(commit)}`);
  const { measurement } = (await switchTo(commit)) ? { measurement: null } : await measure(options);
  if (!measurement) log("The reference failed, so the values stand alone.");
  return measurement && { commit, metrics: measurement.metrics };
}
