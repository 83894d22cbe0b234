import { formatValue } from "../../present";
import { type Metrics, median, metricOf, type Standings, varies } from "../../search";

/** With three rounds, four times their spread is about seven standard deviations of the noise. */
const SPREADS = 4;

/**
 * Says where a host's measurements of the root differ from the stored ones by more than noise, or gives null. A noisy
 * objective is left out: it is compared with a reference on the same host.
 */
export function findDisagreement(standings: Standings, host: string, rounds: readonly Metrics[]): string | null {
  const { objectives, archive } = standings.settings;
  const baseline = standings.of(standings.root.commit)?.measurements ?? [];
  for (const { name } of objectives) {
    const valuesOf = (measured: readonly Metrics[]): number[] =>
      measured.flatMap((round) => metricOf(round, name) ?? []);
    const [stored, theirs] = [valuesOf(baseline.map(({ metrics }) => metrics)), valuesOf(rounds)];
    if (varies(standings.settings, baseline, name) || theirs.length === 0) continue;
    const noise = SPREADS * spread(theirs) + archive.epsilon;
    if (Math.abs(median(stored) - median(theirs)) <= noise) continue;
    return (
      `The hosts' baselines disagree beyond noise: the root's "${name}" is ${formatValue(median(stored))} on ${baseline[0]?.host} ` +
      `and ${formatValue(median(theirs))} on ${host}. Use machines that are alike, and verify the winner on one.`
    );
  }
  return null;
}

function spread(values: readonly number[]): number {
  return Math.max(...values) - Math.min(...values);
}
