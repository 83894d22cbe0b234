import * as z from "zod";
import { type CaseResult, matching, numberOf, type ToolReader, timeOf } from "../tool";

const NAME = /^Benchmark(?![a-z])\S*/;
/** What a benchmark prints itself comes between its name and these figures, which then begin a later line. */
const FIGURES = /(?:^|\s)\d+\s+([\d.]+(?:e[+-]\d+)? ns)\/op\b/;

const event = z.object({ Action: z.literal("output"), Package: z.string().optional(), Output: z.string() });

export const go: ToolReader = {
  name: "go test",
  mark: / ns\/op/,
  command: /\bgo\s+test\b.*\s-bench\b/,
  hasFixedCount: (command) => /benchtime[\s=]+["']?\d+x/.test(command),
  readText,
  readJson(values) {
    const texts = new Map<string | undefined, string>();
    for (const { Package, Output } of matching(event, values)) texts.set(Package, (texts.get(Package) ?? "") + Output);
    return readText([...texts.values()].join("\n").split("\n"));
  },
};

function readText(lines: readonly string[]): CaseResult[] {
  const results: CaseResult[] = [];
  let [scope, name] = ["", ""];
  for (const line of lines) {
    scope = /^pkg: (\S+)/.exec(line)?.[1] ?? scope;
    // A name stands alone or before a tab. "Benchmark finished" is a log line.
    if (/^\S+ *(?:\t|$)/.test(line) || FIGURES.test(line)) name = NAME.exec(line)?.[0] ?? name;
    const time = FIGURES.exec(line)?.[1];
    if (!time || name === "") continue;
    const extras = {
      bench_bytes: numberOf(/\s(\d+) B\/op/.exec(line)?.[1]),
      bench_allocs: numberOf(/\s(\d+) allocs\/op/.exec(line)?.[1]),
    };
    results.push({ name, scope, ms: timeOf(time), extras });
    name = "";
  }
  return withoutProcessorCount(results);
}

/** Go ends each name in the number of processors, which differs between machines. `-cpu 1,4` makes it part of the case. */
function withoutProcessorCount(results: CaseResult[]): CaseResult[] {
  const endings = new Set(results.map(({ name }) => /-\d+$/.exec(name)?.[0]));
  return endings.size > 1 ? results : results.map((result) => ({ ...result, name: result.name.replace(/-\d+$/, "") }));
}
