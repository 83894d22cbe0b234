// One small library in four ecosystems. Each removes repeats from a list in quadratic time, and its benchmark counts
// the comparisons: an exact metric keeps the proof short.
import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";

const lines = (...rows) => `${rows.join("\n")}\n`;

const npm = {
  name: "npm workspaces",
  command: "npm run bench",
  files: {
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({
      workspaces: ["packages/*"],
      scripts: { test: "node test/unique.js", bench: "node bench/unique.js" },
    }),
    "packages/unique/package.json": JSON.stringify({ name: "unique", version: "1.0.0" }),
    "packages/unique/index.js": lines(
      "exports.unique = (sorted, equal) =>",
      "  sorted.filter((item, i) => !sorted.slice(0, i).some((other) => equal(item, other)));",
    ),
    "test/unique.js": 'require("assert").deepEqual(require("unique").unique([1, 1, 2, 3, 3], Object.is), [1, 2, 3]);\n',
    "bench/unique.js": lines(
      "let calls = 0;",
      'require("unique").unique(Array.from({ length: 200 }, (_, i) => i >> 1), (a, b) => (calls++, a === b));',
      "console.log(JSON.stringify({ calls }));",
    ),
  },
  /** The installed workspace package is a link into the user's own checkout. */
  install(repo) {
    mkdirSync(repo.path("node_modules"));
    symlinkSync("../packages/unique", repo.path("node_modules/unique"));
    const program = execFileSync("sh", ["-c", "command -v npm"], { encoding: "utf8" }).trim();
    symlinkSync(realpathSync(program), join(repo.outside, "bin/npm"));
  },
  edit: ["packages/unique/index.js", "slice(0, i)", "slice(Math.max(0, i - 1), i)"],
};

const python = {
  name: "Python with an editable install",
  command: "python bench/run.py",
  files: {
    ".gitignore": ".venv\n__pycache__\n",
    "pyproject.toml": '[project]\nname = "unique"\nversion = "1.0"\n',
    "src/unique/__init__.py": lines(
      "def unique(items, equal):",
      "    return [x for i, x in enumerate(items) if not any(equal(x, y) for y in items[0:i])]",
    ),
    "tests/test_unique.py": lines(
      "import operator, unittest",
      "from unique import unique",
      "class Test(unittest.TestCase):",
      "    def test_repeats(self):",
      "        self.assertEqual(unique([1, 1, 2, 3, 3], operator.eq), [1, 2, 3])",
    ),
    "bench/run.py": lines(
      "from unique import unique",
      "calls = []",
      "unique([i // 2 for i in range(200)], lambda a, b: calls.append(a) or a == b)",
      'print(f"METRIC calls={len(calls)}")',
    ),
  },
  /** The environment lies outside the repository, is active, and leads to the user's own code. */
  install(repo) {
    const venv = join(repo.outside, "venv");
    execFileSync("python3", ["-m", "venv", "--without-pip", venv], { env: repo.env });
    const note = "import site, sys; open(site.getsitepackages()[0] + '/unique.pth', 'w').write(sys.argv[1])";
    execFileSync(join(venv, "bin/python"), ["-c", note, repo.path("src")]);
    repo.env.PATH = join(venv, "bin") + delimiter + repo.env.PATH;
  },
  edit: ["src/unique/__init__.py", "0:i", "max(0, i - 1):i"],
};

const go = {
  name: "Go",
  command: "go run ./bench",
  files: {
    "go.mod": "module example.com/unique\n\ngo 1.19\n",
    "unique.go": lines(
      "package unique",
      "func Count(sorted []int, equal func(a, b int) bool) (count int) {",
      "\tfor i, item := range sorted {",
      "\t\tisNew := true",
      "\t\tfor j := i - 1; j >= 0; j-- { isNew = isNew && !equal(item, sorted[j]) }",
      "\t\tif isNew { count++ }",
      "\t}",
      "\treturn",
      "}",
    ),
    "unique_test.go": lines(
      "package unique",
      'import "testing"',
      "func TestCount(t *testing.T) {",
      "\tif Count([]int{1, 1, 2, 3, 3}, func(a, b int) bool { return a == b }) != 3 { t.Fail() }",
      "}",
    ),
    "bench/main.go": lines(
      "package main",
      'import ("fmt"; "example.com/unique")',
      "func main() {",
      "\titems, calls := make([]int, 200), 0",
      "\tfor i := range items { items[i] = i / 2 }",
      "\tunique.Count(items, func(a, b int) bool { calls++; return a == b })",
      '\tfmt.Printf("METRIC calls=%d\\n", calls)',
      "}",
    ),
  },
  install() {},
  edit: ["unique.go", "j >= 0;", "j >= 0 && j == i-1;"],
};

const cmake = {
  name: "CMake",
  command: "./build/bench",
  files: {
    ".gitignore": "build\n",
    "CMakeLists.txt": lines(
      "cmake_minimum_required(VERSION 3.20)",
      "project(unique C)",
      "enable_testing()",
      "add_library(unique src/unique.c)",
      "link_libraries(unique)",
      "add_executable(bench bench/main.c)",
      "add_executable(check test/main.c)",
      "add_test(NAME check COMMAND check)",
    ),
    "src/unique.c": lines(
      "int count_unique(const int *sorted, int n, int (*equal)(int, int)) {",
      "  int count = 0;",
      "  for (int i = 0; i < n; i++) {",
      "    int is_new = 1;",
      "    for (int j = i - 1; j >= 0; j--) is_new = is_new && !equal(sorted[i], sorted[j]);",
      "    count += is_new;",
      "  }",
      "  return count;",
      "}",
    ),
    "test/main.c": lines(
      "int count_unique(const int *, int, int (*)(int, int));",
      "static int equal(int a, int b) { return a == b; }",
      "int main(void) { return count_unique((int[]){1, 1, 2, 3, 3}, 5, equal) != 3; }",
    ),
    "bench/main.c": lines(
      "#include <stdio.h>",
      "int count_unique(const int *, int, int (*)(int, int));",
      "static int calls, items[200];",
      "static int equal(int a, int b) { calls++; return a == b; }",
      "int main(void) {",
      "  for (int i = 0; i < 200; i++) items[i] = i / 2;",
      "  count_unique(items, 200, equal);",
      '  printf("METRIC calls=%d\\n", calls);',
      "}",
    ),
  },
  install() {},
  edit: ["src/unique.c", "j >= 0;", "j >= 0 && j == i - 1;"],
};

export const PROJECTS = [npm, python, go, cmake];
