// Half of a change may loop for ever, or fail a thousand tests that each print a trace. Waiting for that costs more
// than all the measuring, and giving up too early only keeps a hunk.
import type { StageResult } from "../../evaluation";

const FACTOR = 3;
const SLACK_SECONDS = 5;
/** The checks of the root and of the whole change may be answered from a build tool's cache, so a part's must be seen. */
const FEWEST_COMMITS = 3;

/** How long the check of a part may take, by the checks that have passed. */
export class Patience {
  private readonly passed = new Set<string>();
  private longestMs = 0;

  note(commit: string, stages: readonly StageResult[]): void {
    this.passed.add(commit);
    this.longestMs = Math.max(this.longestMs, stages.find(({ name }) => name === "tests")?.durationMs ?? 0);
  }

  checkSeconds(commit: string): number | undefined {
    if (this.passed.size < FEWEST_COMMITS || this.passed.has(commit)) return undefined;
    return Math.ceil((FACTOR * this.longestMs) / 1000) + SLACK_SECONDS;
  }
}
