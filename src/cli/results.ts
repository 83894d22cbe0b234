// What is printed when long work has ended.
import { relative } from "node:path";
import type { Detached, FrontMember, Optimized, Status } from "../contract";
import { countOf, outcomeText, warningsOf } from "../present";
import { frontText, statusText } from "./text";

const FRONT_ROWS = 10;
const VERIFY = "`loreley verify` proves the gain";

export function runSummary(status: Status, front: readonly FrontMember[], proof: string = VERIFY): string {
  if (!status.root) return statusText(status);
  if (front.length === 0)
    return `${statusText(status)}\n\nNo candidate is valid yet. \`loreley jobs\` shows why each failed.`;
  const more =
    front.length > FRONT_ROWS ? `\n…and ${front.length - FRONT_ROWS} more: \`loreley front\` lists them all.` : "";
  const next =
    status.best?.ordinal === null
      ? "Nothing has beaten the root yet. `loreley jobs` shows what was tried."
      : `Next: ${status.spend.agentCalls > 0 ? "`loreley edits` shows what each edit buys, " : ""}\`loreley diff best\` shows the change, ${proof}, \`loreley branch best\` keeps it.`;
  const heading = `The front, ${countOf(front.length, "commit")}:`;
  return [statusText(status), `${heading}\n${frontText(status, front.slice(0, FRONT_ROWS))}${more}`, next].join("\n\n");
}

export function optimizedText(result: Optimized): string {
  const { branch, subjects, verification, suspicion } = result;
  const report = `Report: ${relative(".", result.report)}`;
  if (!branch || !verification)
    return `${outcomeText(result)}\n${report}\n\`loreley jobs\` shows what was tried; a larger budget searches on.`;
  return [
    outcomeText(result),
    ...warningsOf(verification).map(({ name, detail }) => `warning: ${name}: ${detail}`),
    ...(suspicion ? [`warning: ${suspicion}`] : []),
    `The branch ${branch} has ${countOf(subjects.length, "commit")}:`,
    ...subjects.map((subject) => `  ${subject}`),
    report,
  ].join("\n");
}

export function detachedText({ work, pid, isLive, step, end, log }: Detached): string {
  if (end?.result) return optimizedText(end.result);
  if (isLive)
    return `Process ${pid} works in the background${step === null ? "" : ` (${step})`}. \`loreley attach\` follows it.`;
  if (!end) return `The detached process was killed. \`loreley ${work} --detach\` goes on.`;
  return `The detached process has ended${end.error ? `: ${end.error.problem}` : "."}\nIts output is in ${log}.`;
}
