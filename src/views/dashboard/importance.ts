import type { ImportanceView, Status } from "../../contract";
import type { Results } from "./digest";

/** While a run goes on, the genes are weighed again once the finished jobs have grown by this share. */
const GROWTH = 0.1;

/** Weighs the genes for a page, seldom and one objective at a time, since each takes a model of its own. */
export class ImportanceSteps {
  private weighedAt = 0;
  private due: string[] = [];
  private genes: ImportanceView[] = [];

  /** Gives "working" while there is more to do, then the result once, and null while that is still fresh. */
  step(results: Results, { jobs, state, objectives }: Status): readonly ImportanceView[] | "working" | null {
    if (this.due.length === 0) {
      const finished = jobs.total - jobs.unfinished;
      const growth = Math.abs(finished - this.weighedAt);
      if (growth === 0 || (state === "running" && growth < GROWTH * this.weighedAt)) return null;
      [this.weighedAt, this.due, this.genes] = [finished, objectives.map(({ name }) => name), []];
    }
    this.genes.push(...results.importance(this.due.shift()));
    return this.due.length > 0 ? "working" : this.genes;
  }
}
