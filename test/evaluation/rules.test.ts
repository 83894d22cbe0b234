import { expect, test } from "vitest";
import { checkConfig } from "../../src/contract/config/parse";
import { findLooseNumbers } from "../../src/evaluation/readers/loose-numbers";
import { openFolder } from "../support/repository";
import { read, reading } from "./read";

const take = (rule, stdout, options?) => reading(stdout, { rules: { m: rule }, wanted: ["m"], ...options });
const taken = (...args) => take(...args).measurement.metrics.m;

test("a pattern takes the first group of its last match, in either stream", () => {
  const rule = { pattern: "took ([\\d.]+) ms" };
  expect(taken(rule, "took 5 ms\n\x1b[1mtook\x1b[0m 7.5 ms\nMETRIC m=1")).toBe(7.5);
  expect(taken(rule, "", { stderr: "took 3 ms" })).toBe(3);
  expect(take(rule, "METRIC m=1")).toMatchObject({
    measurement: { metrics: {} },
    misses: new Map([["m", expect.stringMatching(/finds nothing/)]]),
  });
});

test("a unit within the group is converted to the root's", () => {
  const rule = { pattern: "^took (.*)$" };
  expect(taken(rule, "took 1.01 s", { yardstick: take(rule, "took 999 ms").measurement })).toBe(1010);
});

test("a number with a comma needs its decimal mark", () => {
  const rule = { pattern: "rate (\\S+)" };
  expect(take(rule, "rate 1,234").detail).toMatch(/decimalMark/);
  expect(taken({ ...rule, decimalMark: "." }, "rate 1,234")).toBe(1234);
  expect(taken({ ...rule, decimalMark: "," }, "rate 1,234")).toBe(1.234);
  expect(taken({ ...rule, decimalMark: "," }, "rate 1.234,5")).toBe(1234.5);
});

test("a path selects one number, from the output or a file", () => {
  const json = '{"runs": [{"id": "a", "p50": 1}, {"id": "b", "p50": "2.5"}]}';
  const { dir, write } = openFolder();
  write({ "out.json": `\uFEFF${json}`, "list.json": "[4, 5]" });
  expect(taken({ path: "$.runs[?@.id == 'b'].p50" }, `log\n${json}\n{"done": true}`)).toBe(2.5);
  expect(taken({ path: "$.runs[0].p50", file: "out.json" }, "", { dir })).toBe(1);
  expect(taken({ path: "$[-1]", file: "list.json" }, "", { dir })).toBe(5);
  expect(take({ path: "$.runs[*].p50" }, json).misses.get("m")).toMatch(/finds 2 values/);
  expect(take({ path: "$.runs[0].id" }, json).detail).toMatch(/"a", which is no number/);
  expect(take({ path: "$.a", file: "none.json" }, "", { dir }).misses.get("m")).toMatch(/no file "none.json"/);
});

test("a size is the total of the matching files, and no files are not a size of zero", () => {
  const { dir, write } = openFolder();
  write({ "dist/a.js": "123", "dist/.b.js": "45", "dist/deep/c.css": "6789" });
  expect([taken({ size: "dist/*.js" }, "", { dir }), taken({ size: "dist" }, "", { dir })]).toEqual([5, 9]);
  expect(take({ size: "build/*" }, "", { dir }).misses.get("m")).toMatch(/No file matches/);
});

test.each([
  [{ pattern: "took \\d+" }, /needs a group/],
  [{ pattern: "took (" }, /not a regular expression/],
  [{ path: "runs[0]" }, /not a JSONPath/],
  [{ path: "$.a", size: "dist" }, /exactly one/],
  [{ pattern: "(a)", file: "../out" }, /stay inside/],
])("the config refuses %j", (rule, message) => {
  const config = { objectives: [{ name: "m", direction: "min" }], evaluator: { command: "x", metrics: { m: rule } } };
  expect(checkConfig(JSON.stringify(config), "loreley.json").problems[0].message).toMatch(message);
});

test("the rules that are offered for plain output also read the next run's", () => {
  const output = (time, rate) => `v1.2.3 at 12:30:05 on 2024-05-01\nParsed (all) in ${time}\n${rate} rows/s\n`;
  const offered = findLooseNumbers([{ text: output("999 ms", "1,200") }]);
  expect(offered).toMatchObject([
    { name: "parsed_all_in", value: 999, unit: "ms" },
    { name: "rows_s", value: 1200 },
  ]);
  const rules = Object.fromEntries(offered.map(({ name, rule }) => [name, rule]));
  const yardstick = read(output("999 ms", "1,200"), { rules });
  expect(read(output("1.2s", "950"), { rules, yardstick }).metrics).toEqual({ parsed_all_in: 1200, rows_s: 950 });
});

test("each percentile in plain output is offered under its own name", () => {
  const text = "run a3f9 p50: 3.1 ms\np99 latency = 8 ms, p99.9 latency = 12 ms\n";
  expect(findLooseNumbers([{ text }])).toMatchObject([
    { name: "p50", value: 3.1 },
    { name: "p99_latency", value: 8 },
    { name: "p99_9_latency", value: 12 },
  ]);
});
