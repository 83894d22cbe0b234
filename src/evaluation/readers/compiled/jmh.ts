import * as z from "zod";
import { type CaseResult, matching, type ToolReader, toMs } from "../tool";

const HEADING = /^(?:\[info\] )?Benchmark +((?:\(\S+\) +)*)Mode +(?:Cnt|Samples) +Score/;
/** The count is left out for a single sample, and so is the error. A console that lacks "±" prints another sign. */
const ROW =
  /^(?:\[info\] )?(\S+) +(.*?)\b(thrpt|avgt|sample|ss) +(?:\d+ +)?(\d+[.,]\d+|≈ \S+)(?: +\S{1,3} +\S+)? +(\S+)$/;

const report = z.array(
  z.object({
    benchmark: z.string(),
    mode: z.string(),
    params: z.record(z.string(), z.string()).default({}),
    primaryMetric: z.object({
      score: z.number(),
      scoreUnit: z.string(),
      scorePercentiles: z.object({ "50.0": z.number().optional() }).default({}),
    }),
  }),
);

export const jmh: ToolReader = {
  name: "JMH",
  mark: /Mode +(?:Cnt|Samples) +Score|"primaryMetric"/,
  command: /\bjmh\b|\bbenchmarks\.jar\b/,
  readText(lines) {
    const results: CaseResult[] = [];
    let keys: string[] = [];
    for (const line of lines) {
      const heading = HEADING.exec(line);
      if (heading) keys = heading[1]?.match(/[^\s()]+/g) ?? [];
      const [, benchmark, cells = "", mode, score = "", unit = ""] = ROW.exec(line) ?? [];
      if (!benchmark) continue;
      const values = cells.trim().split(/ {2,}/);
      const [method = "", secondary] = benchmark.split(":");
      const name = nameOf(
        method,
        keys.map((key, index) => [key, values[index] ?? ""]),
      );
      // JMH has no thousands separators, and takes its decimal mark from the locale. "≈ 10⁻⁴" is too rough to use.
      const ms = toMsPerOperation(Number(score.replace(",", ".")), unit);
      if (secondary === undefined) results.push({ name, scope: mode, ms });
      else if (secondary.endsWith("p0.50") && results.at(-1)?.name === name)
        results.splice(-1, 1, { name, scope: mode, ms });
    }
    return results;
  },
  readJson: (values) =>
    matching(report, values)
      .flat()
      .map(({ benchmark, mode, params, primaryMetric: { score, scoreUnit, scorePercentiles } }) => ({
        name: nameOf(benchmark.split(".").slice(-2).join("."), Object.entries(params)),
        scope: `${benchmark.split(".").slice(0, -2).join(".")} ${mode}`,
        ms: toMsPerOperation(scorePercentiles["50.0"] ?? score, scoreUnit),
      })),
};

function nameOf(method: string, parameters: readonly (readonly [string, string])[]): string {
  const given = parameters.filter(([, value]) => value !== "N/A");
  return [method, ...given.map(([key, value]) => `${key}=${value}`)].join("/");
}

function toMsPerOperation(score: number, unit: string): number {
  const [top = "", bottom = ""] = unit.split("/");
  return top === "ops" ? toMs(1 / score, bottom) : toMs(score, top);
}
