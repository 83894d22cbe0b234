import * as z from "zod";
import { matching, type ToolReader, timeOf, toMs } from "../tool";

const NAME = /^test (.*?\S) +\.\.\.(?: |$)/;
const RESULT = /\bbench: +([\d,.]+ ns)\/iter/;

const event = z.object({ type: z.literal("bench"), name: z.string(), median: z.number() });

/** Rust's own `#[bench]`, and the bencher crate and criterion where they copy its format. */
export const libtest: ToolReader = {
  name: "libtest",
  mark: / ns\/iter \(\+\/-|"type": ?"bench"/,
  readText(lines) {
    let name = "";
    return lines.flatMap((line) => {
      name = NAME.exec(line)?.[1] ?? name;
      const time = RESULT.exec(line)?.[1];
      return time ? [{ name, ms: timeOf(time) }] : [];
    });
  },
  readJson: (values) => matching(event, values).map(({ name, median }) => ({ name, ms: toMs(median, "ns") })),
};
