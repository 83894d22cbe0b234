import { readFileSync } from "node:fs";
import { readMetrics } from "../../src/evaluation/readers/metrics";

export const sample = (name) => readFileSync(`test/fixtures/benchmark-tools/${name}.txt`, "utf8");

export function reading(stdout, { stderr = "", resultFile = null, ...options } = {}) {
  const [out, err, file] = [stdout, stderr, resultFile].map((text) => (text === null ? null : Buffer.from(text)));
  return readMetrics(
    { stdout: out, stderr: err, resultFile: file, builtIn: new Map() },
    { wanted: [], rules: {}, dir: ".", yardstick: null, rename: String, ...options },
  );
}

/** The measurement, or the failure. */
export function read(stdout, options?) {
  const result = reading(stdout, options);
  return result.measurement ?? result;
}
