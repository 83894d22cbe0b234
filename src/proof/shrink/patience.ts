// Half of a change may loop for ever, or fail a thousand tests that each print a trace. Waiting for that costs more
// than all the measuring, and giving up too early only keeps a hunk.
import type { StageResult } from "../../evaluation";

const FACTOR = 3;
const SLACK_SECONDS = 5;
/** The checks so far may have come from a build tool's cache. So now and then a slow one gets this many limits. */
const BENEFIT_OF_DOUBT = 5;

/** How long the check of a part may take, by the checks that have passed. */
export class Patience {
  private longestMs: number | null = null;
  private overruns = 0;

  get hasSeenPass(): boolean {
    return this.longestMs !== null;
  }

  notePass(stages: readonly StageResult[]): void {
    this.longestMs = Math.max(this.longestMs ?? 0, stages.find(({ name }) => name === "tests")?.durationMs ?? 0);
  }

  noteOverrun(): void {
    this.overruns++;
  }

  checkSeconds(): number {
    const limit = Math.ceil((FACTOR * (this.longestMs ?? Infinity)) / 1000) + SLACK_SECONDS;
    // The first overrun, the second, the fourth and so on.
    return Number.isInteger(Math.log2(this.overruns + 1)) ? BENEFIT_OF_DOUBT * limit : limit;
  }
}
