import { expect, test } from "vitest";
import { nextLineup } from "../../src/live/lineup";

const offer = (x) => ({ id: `${x}`, commit: `${x}`, genes: {} });
const ran = (x, score) => ({ offer: offer(x), genome: [x], score, hasRun: true });
const untried = (x, score) => ({ ...ran(x, score), hasRun: false });

/** The root is 0. */
function lineupOf(contenders, { incumbents = [], trials = [], root = offer(0), maxArms = 8, trialShare = 0.2 } = {}) {
  const field = { contenders, root, trials: trials.map((x) => [x]) };
  const { arms, waiting } = nextLineup(field, incumbents.map(offer), { maxArms, trialShare });
  return [arms, waiting].map((offers) => offers.map(({ id }) => Number(id)));
}

test("the best, the leader in service and the root come before other candidates and arms", () => {
  const contenders = [ran(1, 9), ran(2, 8), ran(3, 7), ran(4, 6), ran(5, 5), ran(6, 4)];
  expect(lineupOf(contenders, { incumbents: [6, 5], maxArms: 4 })).toEqual([[1, 2, 6, 0], []]);
  expect(lineupOf(contenders, { incumbents: [6, 5] })).toEqual([[1, 2, 3, 4, 5, 6, 0], []]);
});

test("what never ran is only ever a trial", () => {
  const contenders = [ran(1, 5), untried(2, 9), untried(3, 8), untried(4, 7), untried(5, 1), untried(6, null)];
  expect(lineupOf(contenders, { trials: [6, 2, 1] })).toEqual([
    [1, 0],
    [2, 3, 6],
  ]);
  expect(lineupOf(contenders, { trials: [6], trialShare: 0 })).toEqual([[1, 0], []]);
  expect(lineupOf(contenders, { trials: [6], maxArms: 2 })).toEqual([[1], [2, 3, 6]]);
});

test("an arm or a trial that is no contender any more is left out", () => {
  expect(lineupOf([ran(1, 5)], { incumbents: [7, 0], trials: [8], root: null })).toEqual([[1], []]);
});
