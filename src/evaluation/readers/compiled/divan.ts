import { type CaseResult, TIME, type ToolReader, timeOf } from "../tool";

const HEADING = /^(\S+) +fastest +│ slowest +│ median/;
/** A branch of the tree of names, three characters deeper for each level. */
const BRANCH = /^((?:[│ ] {2})*)[├╰]─ (.*)/;
const FASTEST = new RegExp(` ${TIME}$`);

export const divan: ToolReader = {
  name: "divan",
  mark: /fastest +│ slowest/,
  readText(lines) {
    const results: CaseResult[] = [];
    let scope = "";
    let path: string[] = [];
    for (const line of lines) {
      scope = HEADING.exec(line)?.[1] ?? scope;
      const [, indent, row] = BRANCH.exec(line) ?? [];
      if (indent === undefined || row === undefined) continue;
      const [first = "", , median] = row.split("│").map((cell) => cell.trim());
      path = [...path.slice(0, indent.length / 3), median ? first.replace(FASTEST, "").trim() : first];
      if (median) results.push({ name: path.join("/"), scope, ms: timeOf(median) });
    }
    return results;
  },
};
