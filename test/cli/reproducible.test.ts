import { expect, test } from "vitest";
import { evaluationsOf, expectToSurviveKills, experiment, outcome } from "./seeded-run";

test("one seed gives the same commits at 1, 2, 4, 8 and 16 processes", { timeout: 400_000 }, async () => {
  const outcomes = [];
  for (const processes of [1, 2, 4, 8, 16]) {
    const repo = experiment(48, 16);
    await repo.json("run", "--processes", String(processes));
    outcomes.push(await outcome(repo));
    expect(new Set(evaluationsOf(repo)).size).toBe(evaluationsOf(repo).length);
  }
  expect(new Set(outcomes[0].jobs.map(({ commit }) => commit)).size).toBe(48);
  for (const other of outcomes.slice(1)) expect(other).toEqual(outcomes[0]);
});

test("kill -9 loses no result, repeats only what was in flight, and leaves nothing behind", () =>
  expectToSurviveKills({ kills: 4, jobs: 30 }));
