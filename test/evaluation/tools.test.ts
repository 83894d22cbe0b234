import { readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findFixedTimeTool } from "../../src/evaluation/readers/advice";
import { hyperfine } from "../../src/evaluation/readers/programs/hyperfine";
import { read, reading, sample } from "./read";

const [ns, us] = [1e-6, 1e-3];
const WRAPPED = "a very long name that has to be wrapped over more than a single line of the table, twice";
const LONG = "a rather long name for a benchmark that is sorted";

/** By sample, each case's milliseconds as a person reads them there. */
const CASES = {
  ab: { ab: 1000 / 1578.56 },
  "benchmark-dotnet": { "Codec/Decode/N=10": 12.5 * us, "Decode all": 1234.56 * us, "Parser/Decode/N=10": 1.01 },
  "benchmark-dotnet-json": { "Decode/N=10": 12500 * ns },
  "benchmark-js": { "RegExp#test x 2": 1000 / 34_229_366, "slow sort": 1000 / 83.12 },
  "benchmark-js-json": { "RegExp#test x 2": 1000 / 34_229_366, "slow sort": 12.03016 },
  catch2: { "Fibonacci/fib 10": 305.833 * ns, [WRAPPED]: 1.90923, "Other/fib 10": 495.895 * ns },
  "catch2-no-analysis": { "fib 10": 497.777 * ns },
  criterion: { "fib 10": 412.01 * ns, "a group with a long name/fib 25": 594.36 * us },
  "criterion-bencher": { "fib 10": 380 * ns, "a group with a long name/fib 25": 667_804 * ns },
  "criterion-json": { "codec/decode": 1250 * ns },
  divan: { decode: 1.01, "encode/wait 5 ms": 12.5 * ns, "encode/Vec<u8>/64": 999 * us },
  go: {
    "example.com/m/a/BenchmarkJoin/size-10": 92.12 * ns,
    "example.com/m/a/BenchmarkJoin/size-1000": 991.6 * ns,
    "example.com/m/b/BenchmarkJoin/size-10": 88.2 * ns,
    "example.com/m/b/BenchmarkJoin/size-1000": 1250 * ns,
    BenchmarkLouda: 0.5454 * ns,
    BenchmarkLoudb: 0.5531 * ns,
  },
  "go-count": {
    "BenchmarkJoin/size-10": 85.26 * ns,
    "BenchmarkJoin/size-10-2": 96.33 * ns,
    "BenchmarkJoin/size-1000": 578.2 * ns,
    "BenchmarkJoin/size-1000-2": 1223 * ns,
  },
  "go-json": { "BenchmarkJoin/size-10": 208.8 * ns, "BenchmarkJoin/size-1000": 1981 * ns },
  "google-benchmark": { "BM_Fill/8": 5.96 * ns, "BM_Fill/4096": 88 * ns, "sleep a while/real_time": 2.06 },
  "google-benchmark-aggregates": { "sleep a while/real_time": 2.07 },
  "google-benchmark-json": { "sleep a while/real_time": 2.071552 },
  "google-benchmark-repeated": { "sleep a while/real_time": 2.06 },
  hyperfine: { "sleep 0.01": 13.3, "echo a: b": 1.5, "sleep 1.01": 1011 },
  "hyperfine-json": { "sleep 0.01": 10.70641, "sleep 0.02": 20.72416 },
  "hyperfine-named": { "no op": 12.4, true: 0.3 },
  "hyperfine-once": { "sleep 0.01": 11 },
  jmh: {
    "Codec.decode/size=10": 0.5,
    "Codec.decode/size=1000": 2,
    "Codec.encode": 402.113 * ns,
    "Codec.parse": 70.5 * us,
  },
  "jmh-json": { "Codec.decode/size=10": 0.5 },
  libtest: { "big::fill": 2116.28 * ns, small: 1.37 * ns },
  "libtest-json": { "big::fill": 1126.755 * ns, small: 1.371542 * ns },
  mitata: {
    "small list": 226.96 * ns,
    [LONG]: 7.84,
    "big ones/small list": 181.92 * ns,
    "len 1": 6.34 * ns,
    "len 8": 26.96 * ns,
  },
  "mitata-0.1": { "small list": 265 * ns, [LONG]: 11_556 * us, "big ones/small list": 279 * ns },
  "mitata-json": {
    "small list": 144.5774 * ns,
    [LONG]: 10.72631,
    "big ones/small list": 183.8794 * ns,
    "len 1": 6.026855 * ns,
    "len 8": 25.92993 * ns,
  },
  pgbench: { pgbench: 1000 / 452.719825 },
  "pgbench-scripts": { pgbench: 1000 / 345.381387 },
  pyperf: { "sort small": 454 * ns, join: 1.02 },
  "pyperf-json": { "sort small": 454.5823 * ns, join: 1.016804 },
  "pyperf-timeit": { pyperf: 586 * ns },
  "pytest-benchmark": { "test_sum[10]": 1.473 * us, "test_sum[a b]": 2183.126 * us, test_sleep: 10.076 },
  "pytest-benchmark-colour": { "test_sum[10]": 1182 * ns, "test_sum[a b]": 4_167_210 * ns, test_sleep: 10.0906 },
  "pytest-benchmark-json": { test_sleep: 10.0676 },
  timeit: { timeit: 588 * ns, "timeit 2": 1.03e6 * ns },
  tinybench: { "small list": 190 * ns, "it's large": 6_908_541 * ns },
  "tinybench-2": { "small list": 8267.765 * ns, "it's large": 26.31628 },
  "tinybench-json": { "small list": 190 * ns, "it's large": 6_908_541 * ns },
  vitest: {
    "small list": 1000 / 745_343.89,
    "a.bench.js > sorting/large": 14.7929,
    "a.bench.js > other/large": 1000 / 3_833_538.49,
    "top level": 1000 / 1_967_019.41,
  },
  "vitest-5": { "small list": 1000 / 5_639_121.1, large: 1000 / 73.9136 },
  "vitest-5-json": { "small list": 0.00018, large: 12.72522 },
  "vitest-compare": { "small list": 1000 / 1_316_090.07, large: 20.8768 },
  "vitest-json": {
    "top level": 0.00024,
    "small list": 0.00024,
    "a.bench.js > sorting/large": 13.7293,
    "a.bench.js > other/large": 0.00011,
  },
  wrk: { wrk: 1000 / 7589.37 },
};

function expectCases({ metrics }, cases) {
  const times = Object.values(cases);
  const mean = times.reduce((product, time) => product * time) ** (1 / times.length);
  const expected = [["bench_ms", mean], ...Object.entries(cases).map(([name, ms]) => [`bench_ms.${name}`, ms])];
  const names = Object.keys(metrics).filter((name) => name.startsWith("bench_ms"));
  expect(names.sort()).toEqual(expected.map(([name]) => name).sort());
  for (const [name, ms] of expected) expect(metrics[name] / ms, name).toBeCloseTo(1, 4);
}

test("every sample has its expected cases", () => {
  const files = readdirSync("test/fixtures/benchmark-tools").filter((file) => file.endsWith(".txt"));
  expect(files.map((file) => file.slice(0, -4)).sort()).toEqual(Object.keys(CASES).sort());
});

test.each(Object.entries(CASES))("reads %s from any stream, among logs, with CRLF and either mu", (name, cases) => {
  const log = 'Benchmark finished in 3 ms\n{"level": 30, "msg": "time: 5 ms"}\n50% done\r100% done\n';
  const text = sample(name);
  expectCases(read(text), cases);
  expectCases(read(log, { stderr: `${log}${text}${log}`.replaceAll("\n", "\r\n") }), cases);
  expectCases(read("", { resultFile: text.replace(/[µμ]/g, (mu) => (mu === "µ" ? "μ" : "µ")) }), cases);
});

test("Go's allocations, and a load generator's rate and latencies, are metrics too", () => {
  expect(read(sample("go")).metrics).toMatchObject({
    bench_bytes: 2080,
    bench_allocs: 4,
    "bench_allocs.BenchmarkLouda": 0,
  });
  expect(read(sample("wrk")).metrics).toMatchObject({
    requests_per_s: 7589.37,
    latency_ms: 0.94,
    latency_p50_ms: 0.135,
    latency_p99_ms: 8.94,
  });
  expect(read(sample("ab")).metrics).toMatchObject({ latency_ms: 1.267, latency_p99_ms: 6, failed_requests: 0 });
  expect(read(sample("pgbench")).metrics).toMatchObject({ requests_per_s: 452.719825, latency_ms: 4.408 });
});

test("requests that failed do not count as speed", () => {
  const failing = (count) => read(sample("wrk").replace("Requests/sec", `  Non-2xx or 3xx responses: ${count}\n$&`));
  expect(failing(3838).metrics).toMatchObject({ requests_per_s: 7589.37 / 2, failed_requests: 3838 });
  expect(failing(7676).metrics.bench_ms).toBeUndefined();
  const varying = sample("ab").replace(
    /(Failed requests: +)0/,
    "$1150\n   (Connect: 0, Receive: 0, Length: 150, Exceptions: 0)",
  );
  expect(read(varying).metrics.requests_per_s).toBe(1578.56);
});

const go = (cases) =>
  Object.entries(cases)
    .map(([name, time]) => `Benchmark${name}-8\t100\t${time} ns/op\n`)
    .join("");

test("the user's own metric wins, and the user's own cases have a mean", () => {
  expect(read(`METRIC bench_ms=7\n${go({ A: 1e6 })}`).metrics.bench_ms).toBe(7);
  expect(read(`{"bench_ms.BenchmarkA": 9}\n${go({ A: 1e6, B: 4e6 })}`).metrics.bench_ms).toBe(6);
  expect(read("METRIC bench_ms.read=4 bench_ms.write=0.009s").metrics.bench_ms).toBe(6);
});

test("a time that rounds to zero does not make the mean zero", () => {
  expect(read(sample("hyperfine-named").replace("0.3 ms ±", "0.0 ms ±")).metrics["bench_ms.true"]).toBe(0.05);
});

describe("beside the root", () => {
  const beside = (root, candidate) => read(candidate, { wanted: ["bench_ms"], yardstick: read(root) });

  test("a candidate that lacks a case has no score", () => {
    expect(beside(go({ A: 1e6, B: 9e6 }), go({ A: 1e6 }))).toEqual({
      reason: "missing-metric",
      detail: expect.stringContaining('"BenchmarkB"'),
    });
  });

  test("a new case does not move the mean", () => {
    expect(beside(go({ A: 1e6, B: 9e6 }), go({ A: 1e6, B: 4e6, C: 1 })).metrics.bench_ms).toBe(2);
  });

  test("hyperfine's commands may hold a gene's value", () => {
    const root = sample("hyperfine");
    expect(beside(root, root.replace("1: sleep 0.01", "1: sleep 0.02")).metrics).toEqual(read(root).metrics);
    expect(beside(root, root.slice(0, root.indexOf("Benchmark 3"))).reason).toBe("missing-metric");
  });
});

test.each([
  ["hyperfine", "hyperfine ./a", "hyperfine"],
  ["hyperfine", "hyperfine --runs 5 ./a", undefined],
  ["go", "make bench", "go test"],
  ["go", "go test -bench . -benchtime 1000x", undefined],
  ["pgbench", "sh load.sh", "pgbench"],
  ["pgbench-scripts", "sh load.sh", undefined],
  ["ab", "ab -n 200 -c 2 URL", undefined],
])("%s started by `%s` runs for a fixed time: %s", (name, command, tool) => {
  expect(findFixedTimeTool(reading(sample(name)), command)?.name).toBe(tool);
});

test("samples that are cut and mixed give finite metrics", () => {
  const piece = fc
    .tuple(fc.constantFrom(...Object.keys(CASES).map(sample)), fc.nat(1500), fc.nat(1500))
    .map(([text, start, length]) => text.slice(start, start + length));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), (pieces) =>
      Object.values(read(pieces.join("")).metrics ?? {}).every(Number.isFinite),
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("wrk's socket errors are failed requests", () => {
  const text = sample("wrk").replace("Requests/sec", "  Socket errors: connect 0, read 5, write 0, timeout 12\n$&");
  expect(read(text).metrics).toMatchObject({ failed_requests: 17, requests_per_s: 7589.37 });
});

test("a count among the timed program's options is not hyperfine's", () => {
  expect(hyperfine.hasFixedCount("hyperfine './sort -r 5'", "")).toBe(false);
  expect(hyperfine.hasFixedCount(`sh -c "hyperfine './sort' -r 5"`, "")).toBe(true);
});

test("a logger's own fields are no metrics", () => {
  const { metrics } = read('{"level":30,"time":1738315800000,"pid":7,"msg":"done","rows":12}\n');
  expect(Object.keys(metrics).filter((name) => name !== "wall_ms")).toEqual(["rows"]);
});
