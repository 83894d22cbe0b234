import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeText } from "../../src/host/files/text-encoding";
import { read } from "./read";

describe("where metrics come from", () => {
  test("the result file wins over JSON, and JSON over METRIC lines", () => {
    const stdout = '{"a": 2}\nMETRIC a=3\n';
    expect(read(stdout, { resultFile: '{"a": 1}' }).metrics).toEqual({ a: 1 });
    expect(read(stdout, { resultFile: "\n" }).metrics).toEqual({ a: 2 });
    expect(read('{"message": "done"}\nMETRIC a=3\n').metrics).toEqual({ a: 3 });
  });

  test("all sources are merged", () => {
    const stdout = '{"a": 1}\nMETRIC b=2\n{"c": 3}\n';
    expect(read(stdout, { stderr: "METRIC d=4", resultFile: '{"e": 5}' }).metrics).toEqual({
      a: 1,
      b: 2,
      c: 3,
      d: 4,
      e: 5,
    });
  });

  test("a JSON log line hides nothing, even where it uses the metric's name", () => {
    const log = '{"level": 30, "time": 1700000000000, "msg": "closing"}';
    expect(read(`METRIC time=9\n${log}`).metrics.time).toBe(9);
    expect(read(`{"time": 9}\n${log}`).metrics.time).toBe(9);
    expect(read('METRIC time=9\n{"time": "12:00"}').metrics.time).toBe(9);
  });

  test("a value that went wrong is not replaced by an earlier one", () => {
    expect(read('{"a": 1}\n{"a": "diverged"}').nonFinite).toEqual(["a"]);
    expect(read('METRIC a=1\n{"a": NaN}').nonFinite).toEqual(["a"]);
    expect(read('{"a": 1}\n{"a": 2', { wanted: ["a"] }).detail).toMatch(/cut off/);
  });

  test("what cannot be read matters only where the config names it", () => {
    expect(read('METRIC a=1 b=1,5\n{"c": oops}', { wanted: ["a"] }).metrics).toEqual({ a: 1 });
    expect(read("METRIC a=1 b=1,5", { wanted: ["b"] }).detail).toMatch(/locale/);
  });

  test("the items of a long array are kept only where the config names them", () => {
    const stdout = JSON.stringify({ a: 1, times: Array.from({ length: 5000 }, (_, index) => index) });
    expect(read(stdout, { wanted: ["a", "times.70"] }).metrics).toEqual({ a: 1, "times.70": 70 });
    expect(read(stdout, { wanted: ["times"] }).detail).toMatch(/is an array.*"times.0"/);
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
  ["arrays", '{"runs": [{"id": "a", "mean": 2}], "p": [7]}', { "runs.0.mean": 2, "p.0": 7 }],
  ["a list of named values", 'done\n[{"name": "parse", "unit": "ms", "value": 9}]', { parse: 9 }],
  ["units", "METRIC a=12.3ms b=990 µs c=1m30s, d=5%", { a: 12.3, b: 990, c: 90, d: 5 }],
  ["a bare number", " 12.5\r\n", { value: 12.5 }],
  ["no bare number among other lines", "starting\n12.5\n", {}],
  ["names of the prototype", '{"__proto__": 1, "constructor": 2}', JSON.parse('{"__proto__": 1, "constructor": 2}')],
])("reads %s", (_, stdout, metrics) => {
  expect(read(stdout).metrics).toEqual(metrics);
});

test("what is not a finite number is never a score", () => {
  const json = '{"a": NaN, "b": -Infinity, "c": null, "d": 1e999, "e": "", "f": true, "h": "0x10", "ok": 0}';
  expect(read(json)).toMatchObject({ metrics: { ok: 0 }, nonFinite: [..."abcdefh"] });
  expect(read("METRIC a=nan\nMETRIC b=\nMETRIC c=").nonFinite).toEqual(["a", "b", "c"]);
});

test.each([
  ["METRIC a=about 5", /"a" is "about 5"/],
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
  expect(read(stdout, { wanted: ["a"] }).detail).toMatch(problem);
});

test("a result file without metrics is named", () => {
  expect(read("", { resultFile: "done", wanted: ["a"] }).detail).toMatch(/LORELEY_RESULT holds "done"/);
});

test.each(["utf8-bom", "utf16le", "utf16le-bom", "utf16be", "utf16be-bom", "latin1"])("reads %s", (encoding) => {
  const bytes = encodeText({ text: '{\r\n  "time_µs": 1\r\n}\r\n', encoding });
  expect(read(bytes).metrics).toEqual({ time_µs: 1 });
  expect(read("", { resultFile: bytes }).metrics).toEqual({ time_µs: 1 });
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
  // Between "[" and "]", the report would be an item of a list.
  const log = fc.string().filter((line) => !line.includes("{") && !line.trim().startsWith("]"));
  fc.assert(
    fc.property(metrics, fc.string(), log, fc.nat(4), (expected, before, after, indent) => {
      const json = JSON.stringify(expected, null, indent);
      expect(read(`${before}\n${json}\n${after}`).metrics).toMatchObject(JSON.parse(json));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("any bytes give finite metrics or a problem", () => {
  const piece = fc.constantFrom(...'{}[]":,\n\\= ', '"a"', "1", "NaN", "METRIC ", '"metrics"', "\x1b[", "\0");
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), fc.string({ unit: piece, maxLength: 60, size: "max" })), (stdout) => {
      const result = read(stdout);
      return "reason" in result || Object.values(result.metrics).every(Number.isFinite);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each(['{"a":', '[{"a":', "{", '{"', " ", "\n", "METRIC ", "\x1b]", "\x1b[;", "1", "\\"])(
  "gets through a mebibyte of %j",
  (piece) => {
    const flood = piece.repeat(2 ** 20 / piece.length);
    expect(read(`METRIC ${flood}\nx\n{"a": 1}`).metrics).toEqual({ a: 1 });
  },
);

describe("a candidate's units become the root's", () => {
  const convert = (root, candidate) =>
    read(`METRIC a=${candidate}`, { wanted: ["a"], yardstick: read(`METRIC a=${root}`) });

  test.each([
    ["999 µs", "1.01 ms", 1010],
    ["999us", "1.01 μs", 1.01],
    ["59.5s", "1m2s", 62],
    ["1.5 MiB", "512 KiB", 0.5],
    ["900 kB", "1.2 MB", 1200],
    ["990", "1.5k", 1500],
    ["990 ops/s", "1.2 Kops/s", 1200],
    ["5 ms/op", "900 us/op", 0.9],
    ["1 item", "2 items", 2],
    ["5 ms", "7", 7],
  ])("%s, then %s", (root, candidate, value) => {
    expect(convert(root, candidate)).toMatchObject({ metrics: { a: value }, units: read(`METRIC a=${root}`).units });
  });

  test("also in the listed form", () => {
    const listed = (value, unit) => JSON.stringify({ metrics: [{ name: "a", value, unit }] });
    expect(read(listed(1.2, "seconds"), { yardstick: read(listed(900, "ms")) }).metrics).toEqual({ a: 1200 });
  });

  test("units of different things fail the candidate", () => {
    expect(convert("5 ms", "5 MB")).toEqual({
      reason: "evaluator-failed",
      detail: expect.stringMatching(/"MB".*"ms"/),
    });
  });
});
