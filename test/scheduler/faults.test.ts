import { expect, test } from "vitest";
import { checkSeed, disturbedRun, undisturbedRun } from "../support/faults";

test("the scenario has twins, failures, broken constraints and migrants to get wrong", async () => {
  const jobs = (await Promise.all([0, 1, 2].map(undisturbedRun))).flatMap(({ essence }) => essence.jobs);
  expect(jobs.map(({ reason }) => reason)).toEqual(
    expect.arrayContaining([null, "duplicate", "check-failed", "constraint"]),
  );
  expect(jobs.some(({ migrant }) => migrant)).toBe(true);
});

test("a crash at any one write changes nothing", { timeout: 300_000 }, async () => {
  const { essence, writes } = await undisturbedRun(1);
  expect(writes).toBeGreaterThan(100);
  for (let failAt = 1; failAt <= writes; failAt++) {
    const fault = ["kill", "power", "full"][failAt % 3];
    expect(await disturbedRun(1, { failAt, fault }), `${fault} at write ${failAt}`).toEqual(essence);
  }
});

test.for([0, 50, 100, 150])(
  "50 seeds of mixed faults from %i on end as the undisturbed runs do",
  { timeout: 300_000 },
  async (first) => {
    for (let seed = first; seed < first + 50; seed++) await checkSeed(seed);
  },
);

test("a report that comes again as the run ends is not acknowledged before the first is synced", () => checkSeed(4482));
