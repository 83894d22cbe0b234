import * as z from "zod";
import { matching, TIME, type ToolReader, timeOf } from "../tool";

const HEADING = /^Benchmark #?\d+: (.+)/;
const RESULT = new RegExp(String.raw`^\s*Time \((?:mean|abs) [^)]*\): +(${TIME})`);

const report = z.object({
  results: z.array(z.object({ command: z.string(), mean: z.number(), median: z.number().optional() })),
});

export const hyperfine: ToolReader = {
  name: "hyperfine",
  mark: /Time \((?:mean|abs) |"command"/,
  command: /\bhyperfine\b/,
  matchesByOrder: true,
  hasFixedCount: (command) => /\s(?:-r\s*|--runs[\s=]+)\d/.test(ownOptions(command)),
  readText(lines) {
    let name = "";
    return lines.flatMap((line) => {
      name = HEADING.exec(line)?.[1] ?? name;
      const time = RESULT.exec(line)?.[1];
      return time ? [{ name, ms: timeOf(time) }] : [];
    });
  },
  readJson: (values) =>
    matching(report, values).flatMap(({ results }) =>
      results.map(({ command, mean, median }) => ({ name: command, ms: 1000 * (median || mean) })),
    ),
};

/** In `hyperfine './sort -r 5'`, the -r belongs to the program that is timed. */
function ownOptions(command: string): string {
  return command.replace(/\bhyperfine\b.*/s, (call) => call.replace(/'[^']*'|"[^"]*"/g, ""));
}
