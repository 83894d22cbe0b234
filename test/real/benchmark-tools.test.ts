// Small projects whose evaluator is the bare command of a real benchmark tool. A gene sets how much needless work they do.
import { symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { makeRepository } from "../support/repository";

const PROJECTS = {
  "pytest-benchmark": {
    command: "python3 -m pytest -q -p no:cacheprovider --benchmark-only --benchmark-max-time=0.02",
    cases: ["test_total[500]", "test_total[2000]"],
    gene: "total.py",
    files: {
      "total.py": "PASSES = 40\n\ndef total(n):\n    return [sum(range(n)) for _ in range(PASSES)][0]\n",
      "test_total.py": `import pytest
from total import total

@pytest.mark.parametrize("n", [500, 2000])
def test_total(benchmark, n):
    benchmark(total, n)
`,
    },
  },
  Go: {
    command: "go test -run '^$' -bench . -benchmem -benchtime 20ms -vet off",
    cases: ["BenchmarkRepeat"],
    gene: "repeat.go",
    files: {
      "go.mod": "module example.com/repeat\n\ngo 1.19\n",
      "repeat.go": `package repeat

import "strings"

const PASSES = 40

func Repeat(n int) (text string) {
	for i := 0; i < PASSES; i++ {
		text = strings.Repeat("ab", n)
	}
	return
}
`,
      "repeat_test.go": `package repeat

import "testing"

func BenchmarkRepeat(b *testing.B) {
	for i := 0; i < b.N; i++ {
		Repeat(500)
	}
}
`,
    },
  },
  "Google Benchmark": {
    check: "g++ bench.cc -lbenchmark -pthread -o bench",
    command: "./bench --benchmark_min_time=0.02",
    cases: ["Total/100", "Total/1000"],
    gene: "passes.h",
    files: {
      "passes.h": "#define PASSES 40\n",
      "bench.cc": `#include <benchmark/benchmark.h>
#include "passes.h"
static void Total(benchmark::State& state) {
  for (auto _ : state)
    for (long i = 0; i < PASSES * state.range(0); i++) benchmark::DoNotOptimize(i);
}
BENCHMARK(Total)->Arg(100)->Arg(1000);
BENCHMARK_MAIN();
`,
    },
  },
  vitest: {
    command: 'node "$LORELEY_WORKSPACE/../vitest/vitest.mjs" bench --run --globals --pool threads',
    cases: ["sorts a list"],
    gene: "sort.js",
    files: {
      "sort.js": `const PASSES = 40;
export const sort = (list) => Array.from({ length: PASSES }, () => list.toSorted())[0];
`,
      "sort.bench.js": `import { bench } from "vitest";
import { sort } from "./sort.js";
const list = Array.from({ length: 200 }, (_, index) => -index);
bench("sorts a list", () => void sort(list), { time: 30, warmupTime: 5 });
`,
    },
  },
  hyperfine: {
    command: '. ./settings.env && hyperfine -N --max-runs 4 "seq $((PASSES * 100000))"',
    cases: ["seq 4000000"],
    gene: "settings.env",
    files: { "settings.env": "PASSES=40\n" },
  },
};

test.each(Object.entries(PROJECTS))("a %s project runs to a verified gain", async (_, project) => {
  const { check, command, cases, gene, files } = project;
  const repo = makeRepository(files, {
    objectives: [{ name: "bench_ms", direction: "min" }],
    evaluator: { check, command },
    genes: { [gene]: { PASSES: { type: "choice", values: [40, 1] } } },
    budget: { jobs: 1 },
  });
  symlinkSync(resolve("node_modules/vitest"), `${repo.outside}/vitest`);
  await repo.json("run", "--processes", "1");
  const [verification] = await repo.json("verify");
  expect(verification.verdict).toBe("improved");
  expect(Object.keys(verification.cases).sort()).toEqual(cases.toSorted());
  for (const { change, baseline } of Object.values(verification.cases)) expect(change / baseline).toBeLessThan(-0.5);
});

test("instructions are counted over all processes, and follow the work", async () => {
  const repo = makeRepository(
    { "settings.env": "PASSES=40\n" },
    {
      objectives: [{ name: "instructions", direction: "min" }],
      evaluator: { command: ". ./settings.env; seq $((PASSES * 5000)) | cksum" },
      genes: { "settings.env": { PASSES: { type: "choice", values: [40, 1] } } },
      budget: { jobs: 1 },
    },
  );
  const { baseline, best } = await repo.json("run", "--processes", "1");
  expect(baseline.instructions).toBeGreaterThan(200_000 * 10);
  expect(best.objectives.instructions).toBeLessThan(baseline.instructions / 2);
});
