import { test } from "vitest";
import { expectToSurviveKills } from "../cli/seeded-run";

test("a run that is killed 50 times ends as an undisturbed one does", { timeout: 600_000 }, () =>
  expectToSurviveKills({ kills: 50, jobs: 220 }),
);
