// What `verify` has shown besides the numbers, in the same words everywhere.

import type { CheckResult, Verification } from "../contract";
import { countOf, withThousands } from "./format";

export function resultText({ result }: CheckResult): string {
  return result.replace("-", " ");
}

export function sameOutputText(lines: number): string {
  return `Same output on fresh inputs (${withThousands(`${lines}`)} ${lines === 1 ? "line" : "lines"})`;
}

export function warningsOf({ checks = [] }: Pick<Verification, "checks">): CheckResult[] {
  return checks.filter(({ result }) => result === "warning");
}

/** Such as "1 warning (diff); behaviour checked by your tests alone". Empty for a failure, or a verdict without checks. */
export function shownText(verification: Pick<Verification, "verdict" | "checks">): string {
  const { verdict, checks } = verification;
  if (!checks || verdict === "failed") return "";
  const passed = (name: string): CheckResult | undefined =>
    checks.find((check) => check.name === name && check.result === "passed");
  const warnings = warningsOf(verification).map(({ name }) => name);
  // The first clause of such a check's detail says on how much it compared.
  const [compared] = (passed("probe") ?? passed("same-output"))?.detail.replace(/^S/, "s").split(/[,.](?: |$)/) ?? [];
  return [
    warnings.length > 0 && `${countOf(warnings.length, "warning")} (${warnings.join(", ")})`,
    compared ?? (passed("tests") ? "behaviour checked by your tests alone" : "behaviour not checked"),
    !passed("fresh-inputs") && !passed("second-workload") && "measured on the search's own inputs",
  ]
    .filter(Boolean)
    .join("; ");
}
