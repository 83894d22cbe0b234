import type { HotSpot, NotebookEntry } from "../../contract";
import { highest } from "../../search";

/** A function with less of the time than this is not worth a call of its own. */
const SMALLEST_SHARE = 0.04;

/** Sends agents to different hot functions: two edits of the same lines cannot be combined. */
export class Assignments {
  private readonly byJob = new Map<number, HotSpot>();

  /**
   * The hottest function that nobody is working on, and in which the base lacks no known gain. One that jobs were sent
   * to before counts for less.
   */
  assign(
    job: number,
    hotSpots: readonly HotSpot[],
    notebook: readonly NotebookEntry[],
    held: readonly number[],
  ): HotSpot | undefined {
    this.byJob.delete(job);
    const sentTo = (spot: HotSpot): number[] =>
      [...this.byJob].flatMap(([other, { name, file }]) => (name === spot.name && file === spot.file ? [other] : []));
    const busy = notebook.filter(({ job, state, gains }) => state === "running" || (gains && !held.includes(job)));
    // An assignment is matched by its name, since edits move a function's line.
    const edited = busy.flatMap(({ job, state, places }) =>
      state === "running" && this.byJob.has(job) ? [] : places.map((place) => hotSpotAt(place, hotSpots)),
    );
    const isFree = (spot: HotSpot): boolean =>
      !edited.includes(spot) && !busy.some(({ job }) => sentTo(spot).includes(job));
    const free = hotSpots.filter((spot) => spot.share >= SMALLEST_SHARE && !isLoading(spot) && isFree(spot));
    const chosen = highest(free.length > 0 ? free : hotSpots, (spot) => spot.share / (1 + sentTo(spot).length));
    if (chosen) this.byJob.set(job, chosen);
    return chosen;
  }

  /** A job that has made no edit yet is listed where it was sent, or else at the edits that it merges. */
  placed(entry: NotebookEntry, merging: readonly string[]): NotebookEntry {
    if (entry.state !== "running") return entry;
    const spot = this.byJob.get(entry.job);
    return { ...entry, places: spot ? [`${spot.file}:${spot.line}`] : merging };
  }
}

/** The time that a file takes to load, which few benchmarks count. */
function isLoading({ name, line }: HotSpot): boolean {
  return line === 1 && ["<module>", "(anonymous)"].includes(name);
}

/** The last hot function that begins at or above a place such as "src/parse.js:42". */
function hotSpotAt(place: string, hotSpots: readonly HotSpot[]): HotSpot | undefined {
  const [, path, row] = /^(.*):(\d+)$/.exec(place) ?? [];
  return hotSpots.filter(({ file, line }) => file === path && line <= Number(row)).sort((a, b) => b.line - a.line)[0];
}
