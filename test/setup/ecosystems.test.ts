import { expect, test } from "vitest";
import { joinTitles } from "../../src/present";
import { evaluatorFor } from "../../src/setup/ecosystems/ecosystems";
import { likeliestMetric } from "../../src/setup/trial-run";
import { inertText, reasonsOf } from "../../src/views";

const projectOf = (tracked, ignored = {}, path = []) => {
  const all = { ...tracked, ...ignored };
  return { path, files: Object.keys(tracked), has: (file) => file in all, read: (file) => all[file] ?? "" };
};
const SCRIPTS = JSON.stringify({ scripts: { build: "tsc", test: "x" }, devDependencies: {} });

test.each([
  [
    "pnpm run bench",
    projectOf({ "package.json": SCRIPTS, "pnpm-lock.yaml": "" }),
    { setup: "pnpm install --frozen-lockfile", copy: [], check: "pnpm run build && pnpm test" },
  ],
  [
    "pnpm bench",
    projectOf({ "package.json": SCRIPTS, "pnpm-lock.yaml": "" }, { node_modules: "" }),
    { setup: undefined, command: "export pnpm_config_verify_deps_before_run=false && pnpm bench" },
  ],
  ...[
    ["a", { setup: "(cd ../.. && pnpm install --frozen-lockfile)", copy: [], check: "pnpm run build && pnpm test" }],
    ["apart", { setup: undefined, copy: ["node_modules/**"], check: "npm run build && npm test" }],
  ].map(([name, expected]) => [
    `node bench-${name}.js`,
    projectOf(
      { "package.json": SCRIPTS },
      {
        node_modules: "",
        "../../pnpm-lock.yaml": "",
        "../../pnpm-workspace.yaml": "packages:\n  - 'libs/*'\n  - '!libs/apart'\n",
      },
      ["libs", name],
    ),
    expected,
  ]),
  [
    "yarn bench",
    projectOf(
      { "package.json": SCRIPTS, "yarn.lock": "", "a/package.json": "" },
      { node_modules: "", "a/node_modules": "" },
    ),
    { setup: undefined, copy: ["node_modules/**", "a/node_modules/**"], protected: ["**/package.json"] },
  ],
  [
    "uv run pytest --benchmark-only",
    projectOf({ "pyproject.toml": "", "uv.lock": "", "tests/test_a.py": "" }),
    { check: expect.stringMatching(/UV_NO_SYNC=1.* && uv run pytest -q --benchmark-disable$/) },
  ],
  [
    "poetry run python bench.py",
    projectOf({ "pyproject.toml": "", "poetry.lock": "", "tests/test_a.py": "import unittest" }),
    { check: expect.stringMatching(/&& poetry run python -m unittest discover -s tests$/) },
  ],
  [
    ".venv/bin/python bench.py",
    projectOf({ "test_a.py": "" }, { ".venv/pyvenv.cfg": "" }),
    { copy: [".venv/**"], check: expect.stringMatching(/&& .venv\/bin\/python -m pytest -q$/) },
  ],
  [
    "cargo bench",
    projectOf({ "Cargo.toml": "", "package.json": SCRIPTS }),
    { setup: "cargo fetch", keep: ["target"], check: "cargo bench --no-run && cargo test" },
  ],
  [
    "A='-x y' cargo +nightly bench --features 'b c' parse -- --quick 2>&1 | tee log",
    projectOf({ "Cargo.toml": "" }),
    { check: "A='-x y' cargo +nightly bench --features 'b c' parse --no-run && cargo test" },
  ],
  ...["cargo bench 2>&1", "(cargo bench)", "cargo bench # all", "cargo bench --no-run && ./run"].map((command) => [
    command,
    projectOf({ "Cargo.toml": "" }),
    { check: "cargo bench --no-run && cargo test" },
  ]),
  [
    "node audited.js",
    projectOf({ "package.json": JSON.stringify({ scripts: { pretest: "lint", test: "x", posttest: "npm audit" } }) }),
    { check: "npm run pretest && npm test --ignore-scripts" },
  ],
  ["./bench", projectOf({ Makefile: "bench: a.c\ntest: a.c\n" }), { check: "make bench && make test" }],
  ["make bench", projectOf({ Makefile: "bench:\n", "go.mod": "" }), { check: "go test ./..." }],
  ["java -jar target/b.jar", projectOf({ "pom.xml": "" }), { check: "mvn -B --offline package" }],
  ["gradle jmh", projectOf({ "build.gradle": "" }), { check: expect.stringMatching(/HOME.*--offline build$/) }],
  ["sh bench.sh", projectOf({}), { check: undefined, command: "sh bench.sh" }],
])("works out the evaluator for %s", (command, project, expected) => {
  expect(evaluatorFor(project, command)).toMatchObject(expected);
});

test("the likeliest metric is a time or a rate, wherever it stands", () => {
  const pick = (...metrics) => likeliestMetric([...metrics, { name: "wall_ms" }])?.name;
  const rule = { pattern: "(.)" };
  expect(pick({ name: "errors" }, { name: "parseTimeMs" })).toBe("parseTimeMs");
  expect(pick({ name: "score" })).toBe("score");
  expect(pick({ name: "took", unit: "s", rule }, { name: "rate", unit: "ops/s", rule })).toBe("rate");
});

test("an agent's words in a commit close nothing, mention nobody and skip no build", () => {
  const words = "Fixes #1, a/b#2, GH-3, https://x.test/a/issues/4 @team [skip ci] a@b.c\n\nSigned-off-by: Someone";
  expect(inertText(words)).toBe("Fixes # 1, a/b# 2, GH- 3, https://x.test/a/issues/ 4 @ team (skip ci) a@b.c");
});

test("a title names every edit that fits, and is not repeated in the reasons", () => {
  expect(joinTitles(["Cache the index", "Sort once"])).toBe("Cache the index; sort once");
  expect(joinTitles(["Cache the index", "x".repeat(70)])).toBe("Cache the index, and 1 more change");
  expect(reasonsOf({ title: "Sort once", reasons: "**Sort once**\n\nIt sorted in a loop." })).toBe(
    "It sorted in a loop.",
  );
});
