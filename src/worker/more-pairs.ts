// An agent's edit costs minutes and money, and one noisy pair of measurements can hide its gain. Where more pairs are
// cheap beside that, they are taken.

import type { Job } from "../contract";
import type { MeasurementFact } from "../search";
import type { JobMeasured, Measurer } from "./measurer";

const MAX_MORE_PAIRS = 4;

/** The checkout holds the reference at the start, and may hold either side afterwards. A failure ends the pairs. */
export async function measureMorePairs(
  { measurements }: JobMeasured,
  job: Pick<Job, "yardstick">,
  { pairMs, spareMs }: { readonly pairMs: number; readonly spareMs: number },
  measurer: Measurer,
): Promise<MeasurementFact[]> {
  const first = measurements.find(({ purpose }) => purpose === "search");
  if (!first?.reference) return [];
  const options = { yardstick: job.yardstick ?? undefined };
  const pairs: MeasurementFact[] = [];
  const count = Math.min(MAX_MORE_PAIRS, Math.floor(spareMs / Math.max(1, pairMs)));
  while (pairs.length < count) {
    // Each pair begins with the side that the last one ended with. That saves a build, and balances the order.
    const isReferenceFirst = pairs.length % 2 === 0;
    const { measurement: earlier } = await measurer.measure(options);
    if (!earlier || (await measurer.switchTo(isReferenceFirst ? first.commit : first.reference.commit))) break;
    const { measurement: later } = await measurer.measure(options);
    if (!later) break;
    const [own, other] = isReferenceFirst ? [later, earlier] : [earlier, later];
    pairs.push({ ...first, ...own, timeMs: measurer.now(), reference: { ...first.reference, metrics: other.metrics } });
  }
  return pairs;
}
