import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { scriptedModel } from "../../agents/project";
import { makeRepository } from "../../support/repository";

const LOOP_JS = (name, rounds) =>
  `export function ${name}() {\n  let sum = 0;\n  for (let i = 0; i < ${rounds}; i++) sum += JSON.stringify([i]).length;\n  return sum;\n}\n`;
const C = {
  "src/work.c": `volatile long sink;
__attribute__((noinline)) void cold(long n) { for (long i = 0; i < n; i++) sink += i; }
void hot(long n);

__attribute__((noinline)) void
hot(long n) {
  for (long i = 0; i < 9 * n; i++) sink += i;
}
`,
  "bench.c": "void hot(long), cold(long);\nint main(void) { cold(80000000); hot(80000000); }\n",
};
const NATIVE = { check: "cc -O2 -o bench bench.c src/work.c", command: "./bench" };

/** In each, `hot` does about nine times the work of `cold`. */
const PROGRAMS = {
  "Node under npm run": {
    files: {
      "package.json": '{ "type": "module", "scripts": { "bench": "node bench.js" } }',
      "src/work.js": LOOP_JS("cold", 1e5) + LOOP_JS("hot", 9e5),
      "bench.js": 'import { cold, hot } from "./src/work.js";\ncold();\nhot();\n',
    },
    evaluator: { command: "npm run bench" },
    hottest: "hot, src/work.js:6",
  },
  "Node, built by joining files": {
    files: {
      "src/cold.js": LOOP_JS("cold", 1e5),
      "src/hot.js": `// The rest.\n${LOOP_JS("hot", 9e5)}`,
      "bench.mjs": 'import { cold, hot } from "./all.mjs";\ncold();\nhot();\n',
    },
    evaluator: { check: "cat src/*.js > all.mjs", command: "node bench.mjs" },
    hottest: "hot, src/hot.js:2",
  },
  "Python under pytest, with a path of its own": {
    files: {
      "src/work.py":
        "def cold():\n    return sorted(map(str, range(100000)))\n\ndef hot():\n    return sorted(map(str, range(900000)))\n",
      "test_speed.py":
        "from src.work import cold, hot\ndef test_speed(benchmark):\n    benchmark.pedantic(lambda: (cold(), hot()))\n",
    },
    evaluator: { command: "export PYTHONPATH=. && python3 -m pytest -q" },
    hottest: "hot, src/work.py:4",
  },
  "Go, in several packages": {
    files: {
      "go.mod": "module example.com/m\n\ngo 1.19\n",
      "main.go": "package main\n\nfunc main() {}\n",
      "src/work.go": `package work\n\nvar sink int\n${[
        ["Cold", 4e7],
        ["Hot", 36e7],
      ]
        .map(([name, n]) => `\nfunc ${name}() {\n\tfor i := 0; i < ${n}; i++ {\n\t\tsink += i\n\t}\n}\n`)
        .join("")}`,
      "src/work_test.go":
        'package work\n\nimport "testing"\n\nfunc BenchmarkBoth(b *testing.B) {\n\tCold()\n\tHot()\n}\n',
    },
    evaluator: { command: "go test -vet=off -bench . -benchtime 1x ./..." },
    hottest: "src.Hot, src/work.go:11",
  },
  "C that is all inlined, with perf": {
    files: { ...C, "src/work.c": C["src/work.c"].replaceAll("__attribute__((noinline)) ", "") },
    evaluator: { command: "cc -O2 -g -flto -o bench bench.c src/work.c && ./bench" },
    hottest: "hot, src/work.c:6",
    programs: { valgrind: "#!/bin/sh\nexit 1\n" },
  },
  "C, with valgrind where perf is not allowed": {
    files: { ...C, "bench.c": C["bench.c"].replaceAll("80000000", "2000000") },
    evaluator: NATIVE,
    hottest: "hot, src/work.c:6",
    programs: { perf: "#!/bin/sh\necho perf is not allowed >&2; exit 255\n" },
  },
};

describe("the prompt names the hottest function", { timeout: 300_000 }, () => {
  it.each(Object.keys(PROGRAMS))("of %s", async (kind) => {
    const { files, evaluator, hottest, programs = {} } = PROGRAMS[kind];
    const model = await scriptedModel(() => ({ text: "Nothing" }));
    const repo = makeRepository(
      { ...files, ".gitignore": "/bench\n" },
      {
        objectives: [{ name: "score", direction: "min" }],
        evaluator: {
          ...evaluator,
          command: `${evaluator.command} >&2 && echo METRIC score=1`,
          selfCheck: false,
          sandbox: true,
        },
        agents: [{ type: "openai", baseUrl: model.url, model: "m" }],
        genes: {},
        editable: ["src"],
        budget: { agentCalls: 1 },
      },
    );
    const bin = repo.env.PATH.split(":")[0];
    for (const [name, text] of Object.entries(programs)) writeFileSync(join(bin, name), text, { mode: 0o755 });
    const { stderr } = await repo.start(["run", "--processes", "1"], {
      env: { PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin` },
    }).exited;

    const prompt = model.requests[0]?.body.messages[0].content ?? stderr;
    const [, share, first] = /Where the time goes.*?\n- (\d+)% (.*?)\n/s.exec(prompt) ?? [];
    expect(first, (await repo.loreley("logs", "baseline")).stdout).toBe(hottest);
    expect(Number(share)).toBeGreaterThan(60);
  });
});
