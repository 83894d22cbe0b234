import { formatDuration } from "../present";
import { at, median, type Standings } from "../search";

/** How long one measurement takes, with its share of the work around it. */
export class Pace {
  private readonly guessMs: number | null;
  private lastMs = performance.now();
  private timed = { count: 0, totalMs: 0, longestMs: 0 };

  /** Until the second measurement, it goes by the search, which measured the root several times in a row. */
  constructor(standings: Standings) {
    const taken = standings.of(standings.root.commit)?.measurements ?? [];
    const times = taken.flatMap(({ job, timeMs }) => (job === null && timeMs !== null ? [timeMs] : []));
    const gaps = times.slice(1).map((timeMs, index) => timeMs - at(times, index));
    this.guessMs = gaps.length > 0 ? median(gaps) : null;
  }

  /** Call it after work that will not recur, such as a set-up. */
  restart(): void {
    this.lastMs = performance.now();
    this.timed = { count: 0, totalMs: 0, longestMs: 0 };
  }

  tick(): void {
    const { count, totalMs, longestMs } = this.timed;
    const tookMs = performance.now() - this.lastMs;
    this.lastMs += tookMs;
    this.timed = { count: count + 1, totalMs: totalMs + tookMs, longestMs: Math.max(longestMs, tookMs) };
  }

  /** Such as ", 20 s to 2 min left", for a range of measurements. Empty while nothing is known. */
  leftText(fewest: number, most: number = fewest): string {
    const { count, totalMs, longestMs } = this.timed;
    // The longest is left out: one wait for another Loreley's turn would else count for every measurement to come.
    const eachMs = count > 1 ? (totalMs - longestMs) / (count - 1) : this.guessMs;
    if (eachMs === null) return "";
    const [shortest, longest] = [fewest, most].map((count) => roughDuration(count * eachMs));
    return `, ${shortest === longest ? "about" : `${shortest} to`} ${longest} left`;
  }
}

function roughDuration(durationMs: number): string {
  if (durationMs < 59_500) return formatDuration(Math.max(1000, durationMs));
  return formatDuration(Math.round(durationMs / 60_000) * 60_000).replace(/ 0 s$/, "");
}
