// What to tell a user whose objective does not fit the command.

import { BENCH_MS, CPU_MS, INSTRUCTIONS, UserError, WALL_MS } from "../../contract";
import { formatValue } from "../../present";
import { findLooseNumbers } from "./loose-numbers";
import type { Reading } from "./metrics";
import type { ToolReader } from "./tool";

const MAX_NAMES = 20;

/** These grow with the number of runs, and such a tool makes more runs of faster code. */
export const TOTALS: readonly string[] = [WALL_MS, CPU_MS, INSTRUCTIONS];

/** The tool, if any, that repeats its cases until a set time is up. */
export function findFixedTimeTool({ tools, streams }: Reading, command: string): ToolReader | undefined {
  const output = streams.map(({ text }) => text).join("\n");
  return tools.find((tool) => !tool.hasFixedCount?.(command, output));
}

/** `objectives` are those that Loreley measures itself. */
export function refuseFixedTime(reading: Reading, command: string, objectives: readonly string[]): void {
  const total = objectives.find((name) => TOTALS.includes(name));
  const tool = total && findFixedTimeTool(reading, command);
  if (!tool) return;
  throw new UserError(
    `"${total}" cannot be the objective: ${tool.name} runs for a fixed time, so faster code does not end sooner, but is run more often.`,
    `Use the time that ${tool.name} reports: "objectives": [{ "name": "${BENCH_MS}", "direction": "min" }].`,
    "bad-config",
    { key: ["objectives"] },
  );
}

export function explainMissing(name: string, reading: Reading, mask: (text: string) => string): string {
  const { measurement, streams, misses } = reading;
  const reported = Object.entries(measurement.metrics).map(([metric, value]) => `${metric} = ${formatValue(value)}`);
  const more = reported.length > MAX_NAMES ? ` and ${reported.length - MAX_NAMES} more` : "";
  const lines = [
    [`The evaluator reported no metric "${name}".`, ...(misses.has(name) ? [misses.get(name)] : [])].join(" "),
    mask(`It reported: ${reported.slice(0, MAX_NAMES).join(", ")}${more}.`),
  ];
  const numbers = reading.tools.length > 0 ? [] : findLooseNumbers(streams.map(({ text }) => ({ text: mask(text) })));
  if (numbers.length > 0) lines.push('To take a number from its output, put the line below it into "evaluator":');
  for (const { line, value, unit, rule } of numbers) {
    lines.push(`  ${formatValue(value)}${unit ? ` ${unit}` : ""} in: ${line}`);
    lines.push(`    "metrics": ${JSON.stringify({ [name]: rule })}`);
  }
  return lines.join("\n");
}
