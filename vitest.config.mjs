import { defineConfig } from "vitest/config";

const shared = { globalSetup: "test/support/build.ts", testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "default", include: ["test/**/*.test.ts"], exclude: ["test/real/**"] } },
      { test: { ...shared, name: "real", include: ["test/real/**/*.test.ts"] } },
    ],
  },
});
