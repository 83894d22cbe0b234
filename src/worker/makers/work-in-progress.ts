import { writeCommit } from "../../git";
import { formatGain, formatMagnitude, formatValue } from "../../present";
import { combineMeasurements, judgeMeasurement, metricOf } from "../../search";
import { evaluate, type JobRun } from "../evaluate";

const UNMEASURABLE =
  "Measuring does not work here: your start fails in the same checkout, so this says nothing of your change. Keep " +
  "it, and do not measure again. (For the user: LORELEY_WORKER is 1000 higher there, so take it modulo 1000 for a device.)";

/** Takes a tree through the whole pipeline in the spare checkout, and gives the result in words. Nothing is stored. */
export async function measureTree(run: JobRun, tree: string, signal: AbortSignal): Promise<string> {
  const { bench, job, step } = run;
  const { search } = bench.experiment.config;
  const checkout = await bench.spareCheckout();
  const commit = await writeCommit(checkout.objects, {
    tree,
    parents: [job.plan.base],
    seconds: 0,
    message: "Work in progress",
  });
  const aside = { ...run, bench: { ...bench, checkout }, job: { ...job, shortcuts: null }, step: { ...step, signal } };
  const { failure, measurements = [] } = await evaluate(aside, commit);
  const pairs = measurements.filter(({ purpose }) => purpose === "search");
  // With a set-up, the spare checkout has another LORELEY_WORKER, which may name a device that does not exist.
  if (failure && bench.experiment.config.evaluator.setup) {
    const unchanged = await evaluate({ ...aside, job: { ...aside.job, reference: null } }, job.plan.base);
    if (unchanged.failure) return `${UNMEASURABLE}\n${unchanged.failure.detail}`;
  }
  if (failure || pairs.length === 0) return `It fails (${failure?.reason}). ${failure?.detail}`;

  const own = combineMeasurements(pairs);
  const references = pairs.flatMap((pair) => (pair.reference ? [{ ...pair, metrics: pair.reference.metrics }] : []));
  const base = references.length > 0 ? combineMeasurements(references).metrics : (job.briefing?.base.metrics ?? {});
  const names = new Set([...search.objectives, ...search.constraints].map(({ name }) => name));
  const lines = [...names].flatMap((name) => {
    const [value, before, noise] = [own.metrics, base, job.briefing?.noise ?? {}].map((all) => metricOf(all, name));
    if (value === undefined) return [];
    const beside = before === undefined ? "" : `, your start ${formatValue(before)} (${formatGain(value, before, 0)})`;
    return [
      `${name} = ${formatValue(value)}${beside}${noise ? `; up to ${formatMagnitude(noise / Math.sqrt(pairs.length), 1)} may be chance` : ""}`,
    ];
  });
  const rejection = judgeMeasurement(search, own);
  return [rejection ? `It fails (${rejection.reason}). ${rejection.detail}` : "It passes.", ...lines].join("\n");
}
