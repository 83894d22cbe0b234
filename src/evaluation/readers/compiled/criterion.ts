import * as z from "zod";
import { matching, TIME, type ToolReader, timeOf, toMs } from "../tool";

/** The estimate stands between the ends of its interval. */
const RESULT = new RegExp(String.raw`time: +\[${TIME} (${TIME}) ${TIME}\]`);

const estimate = z.object({ estimate: z.number(), unit: z.string() });
const message = z.object({
  reason: z.literal("benchmark-complete"),
  id: z.string(),
  typical: estimate,
  median: estimate.optional(),
});

export const criterion: ToolReader = {
  name: "criterion",
  mark: /time: +\[|"benchmark-complete"/,
  command: /\bcargo\s+(?:\+\S+\s+)?(?:bench|criterion)\b/,
  readText: (lines) =>
    lines.flatMap((line, index) => {
      const result = RESULT.exec(line);
      if (!result) return [];
      // A long name has the line above to itself.
      return [{ name: line.slice(0, result.index).trim() || (lines[index - 1] ?? ""), ms: timeOf(result[1]) }];
    }),
  readJson: (values) =>
    matching(message, values).map(({ id, typical, median = typical }) => ({
      name: id,
      ms: toMs(median.estimate, median.unit),
    })),
};
