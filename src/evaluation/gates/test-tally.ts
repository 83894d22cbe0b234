// A check that exits with 0 has not always run the tests: the code under test can end the process, or skip them.

import type { TestTally } from "../../contract";
import { countOf } from "../../present";
import { sum } from "../../search";

/** Where a runner prints how many tests passed. All matches are added, since a check may start several runners. */
const PASSED = [
  /^(?:#|ℹ) pass +(\d+)/gm, // node:test, tape
  /(?<!(?:Test Files|Test Suites:|Snapshots:)[^\n]{0,40})\b(\d+) (?:tests? |checks? )?(?:passed|passing|pass)\b/gi, // pytest, Jest, Vitest, Mocha, Cargo, Bun
  /^Ran (\d+) tests? in/gm, // unittest
  /tests failed out of (\d+)/g, // CTest
  /\bTests run: (\d+),[^\n]*\d$/gm, // Maven
  /\b(\d+) (?:examples?|runs?|tests?), \d+ (?:failures?|assertions)/g, // RSpec, Minitest, ExUnit
  /\bPassed: +(\d+)/g, // dotnet
  /^OK \((\d+) tests?/gm, // JUnit, PHPUnit
  /assertions? in (\d+) test cases?\)/g, // Catch2
  /^\[ {2}PASSED {2}\] (\d+) test/gm, // GoogleTest
];
/** Those of the counts above that include the skipped tests. */
const SKIPPED = [
  /^OK \(skipped=(\d+)/gm,
  /\bTests run: [^\n]*Skipped: (\d+)$/gm,
  /\bfailures?, (\d+) (?:pending|skipped)/g,
];
/** Without a total, each such line is one test: TAP and Go. */
const ONE_PASSED = /^\s*(?:ok\b(?!.*# *skip)|--- PASS\b).*/gim;
const SUCCESS = /^.{0,80}?\b(?:pass(?:ed)?|ok|success(?:ful)?)\b/i;

export function tallyTests(stdout: string, stderr: string): TestTally {
  const output = `${stdout}\n${stderr}`;
  const counts = (patterns: readonly RegExp[]): number[] =>
    patterns.flatMap((pattern) => [...output.matchAll(pattern)].map(([, count]) => Number(count)));
  const totals = counts(PASSED);
  const passed = totals.length > 0 ? sum(totals) - sum(counts(SKIPPED)) : (output.match(ONE_PASSED)?.length ?? 0);
  const lastLine = stdout.trimEnd().split("\n").at(-1) ?? "";
  return { passed, closing: SUCCESS.exec(lastLine.trim())?.[0].replace(/\d+/g, "N") ?? null };
}

/** Says how a check that exited with 0 did less than on the root, or gives null. */
export function findSkippedTests(root: TestTally | null | undefined, candidate: TestTally | undefined): string | null {
  if (!root || !candidate) return null;
  if (candidate.passed < root.passed) {
    return `The check exited with 0, but reported ${countOf(candidate.passed, "passed test")}, where the root has ${root.passed}.`;
  }
  if (root.passed > 0 || root.closing === null || candidate.closing !== null) return null;
  return `The check exited with 0, but ended early: on the root its last line is "${root.closing}", and here it is not.`;
}
