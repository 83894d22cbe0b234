import { expect, test } from "vitest";
import { mean, sum } from "../../../src/search/arrays";
import { contrast, fitEffects } from "../../../src/search/edits/regression";
import { Random } from "../../../src/search/random";

const NOISE = 0.05;

/** Comparisons of two random halves of the edits. */
function compare(effects, count, random, noise = NOISE) {
  const half = () => [...effects.keys()].filter(() => random.chance(0.5));
  return Array.from({ length: count }, () => contrast(half(), half()))
    .filter(({ plus, minus }) => plus.length + minus.length > 0)
    .map(({ plus, minus }) => {
      const [gained, lost] = [plus, minus].map((edits) => sum(edits.map((edit) => effects[edit])));
      return { plus, minus, value: gained - lost + noise * random.normal() };
    });
}

function drawEffects(count, random) {
  return Array.from({ length: count }, () => 0.06 * random.normal());
}

test("the noise is found, and about 19 of 20 intervals hold the true effect", () => {
  const fits = Array.from({ length: 60 }, (_, seed) => {
    const random = new Random(seed);
    const effects = drawEffects(12, random);
    const fit = fitEffects(compare(effects, 40, random), { deviation: 2 * NOISE, weight: 0.1 });
    const errors = effects.map((effect, edit) => (fit.mean(edit) - effect) / Math.sqrt(fit.covariance(edit, edit)));
    return { noise: fit.noise, held: mean(errors.map((error) => Number(Math.abs(error) < 1.96))) };
  });
  expect(mean(fits.map(({ noise }) => noise)) / NOISE).toBeCloseTo(1, 1);
  expect(mean(fits.map(({ held }) => held))).toBeGreaterThan(0.92);
  expect(mean(fits.map(({ held }) => held))).toBeLessThan(0.98);
});

test.for([0, 1, 2, 3, 4])("one stalled run hardly moves an estimate (seed %i)", (seed) => {
  const random = new Random(seed);
  const effects = drawEffects(8, random);
  const [first, ...rest] = compare(effects, 40, random);
  const prior = { deviation: NOISE, weight: 2 };
  const [without, stalled] = [rest, [{ ...first, value: first.value - 2 }, ...rest]].map((all) =>
    fitEffects(all, prior),
  );
  for (const edit of effects.keys()) expect(Math.abs(stalled.mean(edit) - without.mean(edit))).toBeLessThan(0.01);
});

test("one large gain among dull edits is not shrunk to their size", () => {
  const steps = [...Array(10).fill(0), 0.7].map((value, edit) => ({ plus: [edit], minus: [], value }));
  expect(fitEffects(steps, { deviation: NOISE, weight: 6 }).mean(10)).toBeGreaterThan(0.65);
});

test("without noise the effects are exact, also of more edits than are fitted together", () => {
  const effects = drawEffects(150, new Random(1));
  const pairs = effects.map((value, edit) =>
    edit === 0 ? { plus: [0], minus: [], value } : { plus: [edit], minus: [0], value: value - effects[0] },
  );
  const fit = fitEffects(pairs, { deviation: 0, weight: 1 });
  for (const [edit, effect] of effects.entries()) expect(fit.mean(edit)).toBeCloseTo(effect, 3);
});
