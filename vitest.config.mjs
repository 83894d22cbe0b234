import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = { globalSetup: "test/support/build.ts", testTimeout: 120_000, hookTimeout: 180_000 };

/** These need only Node and git, but start so many processes that `npm test` would take over five minutes with them. */
const SLOW = [
  "agents/experiment",
  "cli/gene-knowledge",
  "cli/handover",
  "cli/reproducible",
  "cli/run",
  "evaluation/own-code",
  "proof/shrink",
  "scheduler/faults",
  "search/generational/command-line",
].map((name) => `test/${name}.test.ts`);

export default defineConfig({
  test: {
    // Most tests wait for child processes, so even two cores are best used by two at once.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      {
        test: {
          ...shared,
          name: "default",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{real,windows}/**", ...SLOW],
        },
      },
      { test: { ...shared, name: "windows", include: ["test/windows/*.test.ts"], testTimeout: 600_000 } },
      { test: { ...shared, name: "real", include: ["test/real/**/*.test.ts", ...SLOW] } },
    ],
  },
});
