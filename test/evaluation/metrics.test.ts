import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readMetrics } from "../../src/evaluation/readers/metrics";
import { encodeText } from "../../src/host/text-encoding";

const read = (stdout, resultFile = null) =>
  readMetrics({ stdout: Buffer.from(stdout), resultFile: resultFile === null ? null : Buffer.from(resultFile) });

describe("where metrics come from", () => {
  test("the result file wins over JSON, and JSON over METRIC lines", () => {
    const stdout = '{"a": 2}\nMETRIC a=3\n';
    expect(read(stdout, '{"a": 1}').metrics).toEqual({ a: 1 });
    expect(read(stdout, "\n").metrics).toEqual({ a: 2 });
    expect(read('{"message": "done"}\nMETRIC a=3\n').metrics).toEqual({ a: 3 });
  });

  test("a plain test run reports nothing", () => {
    expect(read("ok 1 - adds {a, b}\n  expected { a: [Object] }\n")).toEqual({
      metrics: {},
      nonFinite: [],
      directions: {},
      units: {},
      summary: null,
    });
  });

  test("the listed form carries units, directions and a summary", () => {
    const metrics = [
      { name: "time", value: "1.5", unit: "ms", higher_is_better: false },
      { name: "score", value: 2, higher_is_better: true },
      { name: "lost" },
    ];
    expect(read(`start\n${JSON.stringify({ summary: "a } b", metrics }, null, 2)}\n[done]\n`)).toEqual({
      metrics: { time: 1.5, score: 2 },
      nonFinite: ["lost"],
      directions: { time: "min", score: "max" },
      units: { time: "ms" },
      summary: "a } b",
    });
  });
});

test.each([
  ["the last of several objects", '{"a": 1}\n{"a": 2}\nbye', { a: 2 }],
  ["a log prefix", '[12:00] result: {"a": 1} in 3 s', { a: 1 }],
  ["colours", '\x1b[32m{\x1b[1m"a"\x1b[0m: \x1b[33m1\x1b[39m}\x1b[0m', { a: 1 }],
  ["numbers as strings", '{"a": " 1e-3 ", "b": "−2"}', { a: 0.001, b: -2 }],
  ["nested objects", '{"latency": {"p99": 3}, "metrics": {"a": 1}}', { "latency.p99": 3, a: 1 }],
  ["a beginning within an object", 'e": 1}, {"name": "x", "value": 9}]}\n{"a": 1}', { a: 1 }],
  ["only the inner parts of a cut object", 'e": 1}, {"name": "x", "value": 9}]}\n', {}],
  ["stray braces and quotes", 'if (x) { say "hi\n{"a": 1}\n}{', { a: 1 }],
  ["a Python dict", "{'a': 1, 'b': 2.5}", { a: 1, b: 2.5 }],
  ["a logged object after JSON", '{"a": 1}\n{ a: 2 }', { a: 1 }],
  ["METRIC lines", "METRIC a=1\r\n# METRIC b = 2 c=3\r\nMETRIC a=4\rNOMETRIC d=1", { a: 4, b: 2, c: 3 }],
  ["names of the prototype", '{"__proto__": 1, "constructor": 2}', JSON.parse('{"__proto__": 1, "constructor": 2}')],
])("reads %s", (_, stdout, metrics) => {
  expect(read(stdout).metrics).toEqual(metrics);
});

test("what is not a finite number is never a score", () => {
  const json = '{"a": NaN, "b": -Infinity, "c": null, "d": 1e999, "e": "", "f": true, "g": [1], "h": "0x10", "ok": 0}';
  expect(read(json)).toMatchObject({ metrics: { ok: 0 }, nonFinite: [..."abcdefgh"] });
  expect(read("METRIC a=nan\nMETRIC b=\nMETRIC c=12ms").nonFinite).toEqual(["a", "b", "c"]);
});

test.each([
  ['{"a": "1,234"}', /"a" is "1,234".*locale/],
  ["METRIC a=1,5", /locale/],
  ["METRIC a=1 234.5", /locale/],
  ['{"a": 1}\n{"a": 1,234}', /not valid/],
  ['{"a": 1}\n{"a": 2', /cut off/],
  ['{"a": oops, "b": {"c": 1}}', /not valid.*oops/],
  ['{"a": 1, "a": 2}', /twice/],
  ['{"metrics": [{"value": 1}]}', /needs a "name"/],
  ['{"metrics": [{"name": "a", "value": 1, "higher_is_better": "maybe"}]}', /higher_is_better/],
  [`{"${"a".repeat(201)}": 1}`, /200 characters/],
  [JSON.stringify({ ...Array(1001).fill(1) }), /at most 1000/],
])("refuses to guess (%#)", (stdout, problem) => {
  expect(read(stdout).problem).toMatch(problem);
});

test("a result file without metrics is named", () => {
  expect(read('{"a": 1}', "12.5").problem).toMatch(/LORELEY_RESULT holds "12.5"/);
});

test.each(["utf8-bom", "utf16le", "utf16le-bom", "utf16be", "utf16be-bom", "latin1"])("reads %s", (encoding) => {
  const bytes = encodeText({ text: '{\r\n  "time_µs": 1\r\n}\r\n', encoding });
  expect(read(bytes).metrics).toEqual({ time_µs: 1 });
  expect(read("", bytes).metrics).toEqual({ time_µs: 1 });
});

test("output that begins within a character keeps its names", () => {
  expect(read(Buffer.from('é\n{"time_µs": 1}').subarray(1)).metrics).toEqual({ time_µs: 1 });
});

test("any JSON report comes back from between any log lines", () => {
  const metrics = fc.dictionary(
    fc.stringMatching(/^[a-z"\\{}é]{1,8}$/),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    { minKeys: 1 },
  );
  const log = fc.string().filter((line) => !line.includes("{"));
  fc.assert(
    fc.property(metrics, fc.string(), log, fc.nat(4), (expected, before, after, indent) => {
      const json = JSON.stringify(expected, null, indent);
      expect(read(`${before}\n${json}\n${after}`).metrics).toEqual(JSON.parse(json));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("any bytes give finite metrics or a problem", () => {
  const piece = fc.constantFrom(...'{}[]":,\n\\= ', '"a"', "1", "NaN", "METRIC ", '"metrics"', "\x1b[", "\0");
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), fc.string({ unit: piece, maxLength: 60, size: "max" })), (stdout) => {
      const result = read(stdout);
      return "problem" in result || Object.values(result.metrics).every(Number.isFinite);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each(['{"a":', "{", '{"', " ", "\n", "METRIC ", "\x1b]", "\x1b[;", "1", "\\"])(
  "gets through a mebibyte of %j",
  (piece) => {
    const flood = piece.repeat(2 ** 20 / piece.length);
    expect(read(`METRIC ${flood}\nx\n{"a": 1}`).metrics).toEqual({ a: 1 });
  },
);
