import { findSkippedTests } from "../../../evaluation";
import { countOf } from "../../../present";
import type { PreparedSide, ProofCheck } from "./check";

const FLAKY_RUNS = 10;
/** If both sides were as flaky, four failures would all fall on the candidate's in 4% of cases. */
const TELLING_FAILURES = 4;

/** The pipeline has run them before the first round. Tests that needed a second attempt may have met a new race. */
export const testsCheck: ProofCheck = {
  name: "tests",
  async run({ experiment, storedChecks, root, candidate, editsCode }) {
    if (experiment.config.evaluator.check === undefined)
      return { result: "not-run", detail: 'No "evaluator.check" is set.' };
    const [usual, tally] = [root, candidate].map(({ stages }) => stages.find((stage) => stage.tally)?.tally);
    const skipped = editsCode ? findSkippedTests(usual, tally) : null;
    if (skipped !== null) return { result: "failed", detail: skipped };
    const counts =
      usual?.passed && tally ? `: ${countOf(tally.passed, "test")}, where the root has ${usual.passed}` : "";
    const wasFlaky = storedChecks.some(
      ({ commit, name, result }) => commit === candidate.commit && name === "tests" && result === "warning",
    );
    if (!wasFlaky && !candidate.stages.some(({ isFlaky }) => isFlaky))
      return { result: "passed", detail: `They pass in a fresh checkout${counts}.` };

    const [own, roots] = [await countFailures(candidate), await countFailures(root)];
    return {
      result: own >= TELLING_FAILURES && roots === 0 ? "failed" : "warning",
      detail: `They pass only now and then: of ${FLAKY_RUNS} more runs, ${own} failed for the candidate and ${roots} for the root.`,
    };
  },
};

async function countFailures({ commit, checkout }: PreparedSide): Promise<number> {
  let failures = 0;
  for (let run = 0; run < FLAKY_RUNS; run++) if (!(await checkout.passesCheck(commit))) failures++;
  return failures;
}
