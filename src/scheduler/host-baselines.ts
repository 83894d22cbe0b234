import type { StoredExperiment } from "../contract";
import { formatValue } from "../present";
import { type Metrics, median, metricOf } from "../search";

/** With three rounds a side, twice the two spreads together is about seven standard deviations of the noise. */
const SPREADS = 2;

/** Says where a host's measurements of the root differ from the stored ones by more than noise, or gives null. */
export function findDisagreement(
  { baseline, config }: StoredExperiment,
  host: string,
  rounds: readonly Metrics[],
): string | null {
  const { objectives, archive } = config.search;
  for (const { name } of objectives) {
    const valuesOf = (measured: readonly Metrics[]): number[] =>
      measured.flatMap((round) => metricOf(round, name) ?? []);
    const [stored, theirs] = [valuesOf(baseline.measurement?.rounds ?? []), valuesOf(rounds)];
    if (stored.length === 0 || theirs.length === 0) continue;
    const noise = SPREADS * (spread(stored) + spread(theirs)) + archive.epsilon;
    if (Math.abs(median(stored) - median(theirs)) <= noise) continue;
    return (
      `The hosts' baselines disagree beyond noise: the root's "${name}" is ${formatValue(median(stored))} on ${baseline.host} ` +
      `and ${formatValue(median(theirs))} on ${host}. Use machines that are alike, and verify the winner on one.`
    );
  }
  return null;
}

function spread(values: readonly number[]): number {
  return Math.max(...values) - Math.min(...values);
}
