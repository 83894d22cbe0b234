import { expect, test } from "vitest";
import { Random } from "../../../src/search/random";
import { findChange, momentsOf } from "../../../src/search/statistics/change";

const NOISES = {
  normal: (random) => 1 + 0.3 * random.normal(),
  "rare failures": (random) => Number(random.chance(0.98)),
  "a coin": (random) => Number(random.chance(0.5)),
  "a long tail": (random) => Math.exp(1.5 * random.normal()),
};

test.each(Object.keys(NOISES))("steady values with %s for noise show no change", (noise) => {
  const random = new Random(1, noise);
  const found = Array.from({ length: 200 }, () => findChange(Array.from({ length: 500 }, () => NOISES[noise](random))));
  expect(found.filter((index) => index !== null).length).toBeLessThanOrEqual(1);
});

test("a step is placed where it is, also between earlier values and the series", () => {
  const random = new Random(1);
  const around = (level, length) => Array.from({ length }, () => level + 0.02 * random.normal());
  for (const place of [10, 250, 490])
    expect(findChange([...around(1, place), ...around(0.7, 500 - place)])).toBe(place);
  expect(findChange(around(0.7, 50), momentsOf(around(1, 1000)))).toBe(0);
  expect(findChange([...around(1, 5000), ...around(0.99, 5000)])).toBeNull();
});
