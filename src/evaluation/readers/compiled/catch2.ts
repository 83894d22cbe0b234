import { type CaseResult, TIME, type ToolReader, timeOf } from "../tool";

/** The end of the name, the samples, the iterations, and the estimated time of the whole run or else the mean. */
const COUNTS = new RegExp(String.raw`^(\S(?:.*?\S)?) +\d+ +\d+ +(${TIME})$`);
const MEANS = new RegExp(`^ *(${TIME}) +${TIME} +${TIME}$`);
/** What a benchmark prints itself pushes the figures to later lines. */
const MAX_LINES_TO_MEANS = 1000;
const RULE = /^-{20,}$/;

export const catch2: ToolReader = {
  name: "Catch2",
  mark: /^benchmark name +samples +iterations/m,
  readText(lines) {
    const results: CaseResult[] = [];
    let [scope, isInTable, isAnalysed] = ["", false, true];
    let nameLines: string[] = [];
    for (const [index, line] of lines.entries()) {
      if (/^\.{20,}$/.test(line)) [scope, isInTable] = [titleBefore(lines, index), false];
      if (/^benchmark name +samples/.test(line)) [isInTable, isAnalysed] = [true, !line.endsWith("mean")];
      const counts = isInTable ? COUNTS.exec(line) : null;
      if (counts) {
        const means = lines.slice(index, index + MAX_LINES_TO_MEANS).find((later) => MEANS.test(later));
        const time = isAnalysed ? MEANS.exec(means ?? "")?.[1] : counts[2];
        results.push({ name: [...nameLines, counts[1]].join(" "), scope, ms: timeOf(time) });
      }
      // A long name is wrapped, and the figures follow its last line.
      nameLines = counts || !/^\S/.test(line) || RULE.test(line) ? [] : [...nameLines.slice(-8), line];
    }
    return results;
  },
};

/** The test case and its sections stand between two rules, above the line of dots. */
function titleBefore(lines: readonly string[], index: number): string {
  const above = lines.slice(Math.max(0, index - 20), index);
  const end = above.findLastIndex((line) => RULE.test(line));
  const start = above.slice(0, end).findLastIndex((line) => RULE.test(line));
  return above
    .slice(start + 1, end)
    .map((line) => line.trim())
    .join("/");
}
