// Shrinkings of simulated patches, through the code that `loreley shrink` runs. A commit is the list of its hunks.
import { CommitFailed } from "../../../src/evaluation/trial-checkout";
import { Judge } from "../../../src/proof/shrink/judge";
import { prune } from "../../../src/proof/shrink/prune";
import { OutOfEvaluations, Trials } from "../../../src/proof/shrink/trials";
import { sum } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";
import { MACHINES } from "./verdicts";

const USEFUL_EDITS = 5;
const IDLE_EDITS = 5;
/** How often the search has compared each edit with the root. */
const KNOWN_PAIRS = 2;

/**
 * Ten edits of one hunk each. Five gain 3% to 15% in one of the objectives, and five do nothing. A tangled patch also
 * has an edit that buys the first one's gain again, an idle edit that the second cannot do without, an idle edit that
 * needs another idle one, and a second, idle hunk in three of the useful edits.
 */
export function drawPatch(random, { objectives, isTangled }) {
  const hunks = Array.from({ length: USEFUL_EDITS + IDLE_EDITS }, (_, edit) => ({
    edit,
    axis: edit % objectives,
    gain: edit < USEFUL_EDITS ? 0.03 * 5 ** random.float() : 0,
  }));
  if (isTangled) {
    Object.assign(hunks[5], { ...hunks[0], edit: 5, sameAs: 0 });
    hunks[1].needs = 6;
    hunks[8].needs = 7;
    hunks.push(...[2, 3, 4].map((edit) => ({ edit, axis: 0, gain: 0 })));
  }
  return { hunks, uselessEdits: isTangled ? [[0, 5], [7], [8], [9]] : [[5], [6], [7], [8], [9]] };
}

/** Shrinks by edit and then by hunk. `isKnown` gives it the search's noisy pairs, in which every edit seemed to gain. */
export async function simulateShrink(
  patch,
  { seed, machine, noise, objectives: count, isKnown, maxEvaluations = 300 },
) {
  const { hunks } = patch;
  const objectives = Array.from({ length: count }, (_, axis) => ({ name: `time${axis}`, direction: "min" }));
  const errors = objectives.map(({ name }) => MACHINES[machine](new Random(seed, machine, name), noise));
  const gainsOf = (held) =>
    objectives.map((_, axis) => {
      const counted = held.map((place) => hunks[place]).filter(({ sameAs }) => !held.includes(sameAs));
      return sum(counted.filter((hunk) => hunk.axis === axis).map(({ gain }) => gain));
    });
  const valuesOf = (held) => gainsOf(held).map((gain, axis) => 100 * Math.exp(-gain) * errors[axis]());

  const spent = { measurements: 0, checks: 0 };
  const checkout = () => {
    let held = [];
    return {
      async prepare(commit) {
        spent.checks++;
        held = JSON.parse(commit);
        const isBroken = held.some((place) => hunks[place].needs !== undefined && !held.includes(hunks[place].needs));
        if (isBroken) throw new CommitFailed(commit, { reason: "check-failed", detail: "" }, "tests");
        return [];
      },
      async measure() {
        spent.measurements++;
        const metrics = Object.fromEntries(valuesOf(held).map((value, axis) => [objectives[axis].name, value]));
        return { metrics, nonFinite: [], directions: {} };
      },
    };
  };
  const all = [...hunks.keys()];
  const edits = [...new Set(hunks.map(({ edit }) => edit))];
  const known = (isKnown ? edits : []).flatMap((edit) => {
    for (;;) {
      const pairs = Array.from({ length: KNOWN_PAIRS }, () => ({
        reference: valuesOf([edit]),
        candidate: valuesOf([]),
      }));
      const gain = sum(pairs.map(({ reference, candidate }) => sum(candidate) - sum(reference)));
      if (gain >= 0) return pairs.map((pair) => ({ plus: [edit], minus: [], pair }));
    }
  });

  const trials = new Trials({
    root: "[]",
    whole: JSON.stringify(all),
    search: { seed, objectives, constraints: [], archive: { epsilon: 0 } },
    isNoisy: noise > 0,
    maxEvaluations,
    checkouts: [checkout(), checkout()],
    stored: [],
    onMeasured: async () => {},
    onEvaluation: () => {},
  });
  const judge = await Judge.start(trials);
  const level = (held, unitOf, contrasts) => ({
    groups: [[...new Set(held.map(unitOf))]],
    known: contrasts,
    dropped: new Set(),
    commitWithout: async (units) => JSON.stringify(held.filter((place) => !units.has(unitOf(place)))),
  });
  try {
    if (judge)
      await prune(
        judge,
        level(all, (place) => hunks[place].edit, known),
      );
    if (judge)
      await prune(
        judge,
        level(JSON.parse(judge.smallest), (place) => place, []),
      );
  } catch (error) {
    if (!(error instanceof OutOfEvaluations)) throw error;
  }

  const kept = judge ? JSON.parse(judge.smallest) : all;
  const isGone = (edit) => kept.every((place) => hunks[place].edit !== edit);
  return {
    ...spent,
    kept,
    judge,
    /** The true values of what was kept, over the root's. */
    ratios: gainsOf(kept).map((gain) => Math.exp(-gain)),
    shareKept: sum(gainsOf(kept)) / sum(gainsOf(all)),
    shareDropped: patch.uselessEdits.filter((any) => any.some(isGone)).length / patch.uselessEdits.length,
  };
}
