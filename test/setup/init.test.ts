import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { expect, test } from "vitest";
import { interview } from "../../src/cli/interview";
import { parseConfig } from "../../src/contract/config/parse";
import { renderConfig } from "../../src/setup/new-config";
import { proposeProtected } from "../../src/setup/protected-paths";
import { suggestSetup } from "../../src/setup/suggestions";
import { guessDirection, runTrial } from "../../src/setup/trial-run";
import { makeRepository, openFolder } from "../support/repository";

const NODE_PROJECT = {
  "package.json": JSON.stringify({
    scripts: { "test:watch": "x", test: "node --test", bench: "node tools/measure.js src/lib.js" },
    devDependencies: {},
  }),
  "package-lock.json": "{}",
  "src/lib.js": "",
  "src/lib.test.js": "",
  "test/data.txt": "",
  "tools/measure.js": "console.log(JSON.stringify({ ops_per_s: 5, p99_ms: 2 }))",
};

test("an example becomes the same commit whatever the user's git settings", async () => {
  const [plain, hostile] = [openFolder(), openFolder("with space é")];
  hostile.write({
    "../gitconfig":
      "[commit]\ngpgSign=true\n[core]\nautocrlf=true\n[user]\nuseConfigOnly=true\n[i18n]\ncommitEncoding=latin1\n",
    "../home/.config/git/ignore": "*.json\n",
  });
  const args = ["init", "--example", "circle-packing"];
  expect((await plain.loreley(...args)).code).toBe(0);
  const env = { GIT_CONFIG_GLOBAL: join(hostile.outside, "gitconfig"), GIT_AUTHOR_NAME: "Other" };
  expect((await hostile.start([...args, hostile.dir], { env }).exited).code).toBe(0);
  expect(hostile.git("rev-parse", "HEAD")).toBe(plain.git("rev-parse", "HEAD"));
  expect(plain.git("status", "--porcelain")).toBe("");
});

test("init refuses an occupied folder, an unknown example, a folder without git and an existing config", async () => {
  const folder = openFolder();
  folder.write({ "mine/notes.txt": "keep" });
  const repo = makeRepository({ "loreley.json": "mine", "src/a.js": "" });
  const refusals = await Promise.all([
    folder.loreley("init", "mine", "--example", "circle-packing"),
    folder.loreley("init", "new", "--example", "../src"),
    folder.loreley("init"),
    repo.start(["init"], { cwd: repo.path("src") }).exited,
  ]);
  expect(refusals).toMatchObject(
    [/not an empty folder/, /Choose one of .*circle-packing/, /not in a git repository/, /exists already/].map(
      (message) => ({ code: 2, stderr: expect.stringMatching(message) }),
    ),
  );
  expect([folder.exists("new"), folder.exists("mine/.git"), repo.read("loreley.json")]).toEqual([false, false, "mine"]);
});

test("without a terminal, init writes its suggestions and says what is left", async () => {
  const repo = makeRepository(NODE_PROJECT);
  const { stdout } = await repo.start(["init"], { cwd: repo.path("src") }).exited;
  expect(stdout).toMatch(/Left to fill in:\n {2}"agents" or "genes"/);
  const uncommented = repo.read("loreley.json").replace(/\/\/ (?=")/g, "");
  expect(parseConfig(uncommented, "loreley.json")).toMatchObject({
    evaluator: { setup: "npm ci", check: "npm test", command: "npm run bench" },
    protected: ["test/**", "**/*.test.*", "package.json", "tools/measure.js"],
  });
  expect(repo.git("status", "--porcelain")).toBe("?? loreley.json");
});

test("the questions lead to a valid config, past a failed trial and wrong answers", async () => {
  const repo = makeRepository(NODE_PROJECT);
  const typed = [
    'Be "fast"',
    "none",
    "",
    "exit 3",
    "",
    "node tools/measure.js",
    "",
    "p98",
    "p99_ms, ops_per_s",
    "",
    "",
    "claude",
    "",
    "many",
    "12",
  ];
  const output = new PassThrough({ encoding: "utf8" });
  const input = Readable.from(`${typed.join("\n")}\n`);
  const answers = await interview(repo.dir, await suggestSetup(repo.dir, {}), { input, output });
  expect(output.read()).toMatch(/exited with code 3.*"p98" is not.*"many" is not/s);
  const config = parseConfig(renderConfig(answers), "loreley.json");
  expect(config).toMatchObject({
    goal: 'Be "fast"',
    search: {
      objectives: [
        { name: "p99_ms", direction: "min" },
        { name: "ops_per_s", direction: "max" },
      ],
    },
    evaluator: { check: "npm test", command: "node tools/measure.js" },
    agents: [{ type: "claude" }],
    budget: { agentCalls: 12 },
  });
  expect(config.protected).toContain("tools/measure.js");
});

test.each([
  [
    { "Cargo.toml": "", "benches/a.rs": "" },
    { command: ["cargo bench"], keep: ["target"] },
  ],
  [
    { "pyproject.toml": "", "uv.lock": "", "bench.py": "" },
    { setup: ["uv sync --frozen"], command: ["uv run python bench.py"] },
  ],
  [{ "go.mod": "" }, { check: ["go test ./..."] }],
  [
    { Makefile: "bench := 1\r\ncheck:\r\ntest: all\r\nperf:\r\n" },
    { check: ["make test", "make check"], command: ["make perf"] },
  ],
  [
    { "package.json": '\uFEFF{"scripts": {"bench": "x"}}', "pnpm-lock.yaml": "" },
    { setup: [], command: ["pnpm run bench"] },
  ],
  [{ "package.json": "not json" }, { check: [], command: [] }],
])("suggests commands for %j", async (files, expected) => {
  expect(await suggestSetup(makeRepository(files).dir, {})).toMatchObject(expected);
});

test("the program to improve is not proposed for protection", async () => {
  const repo = makeRepository({ "main.py": "", "score.py": "", "pkg/tests/a.py": "" });
  expect(await proposeProtected(repo.dir, ["python main.py | python ./score.py"])).toEqual(["**/tests/**", "score.py"]);
});

test("a trial reads the result file, believes a declared direction and leaves the checkout clean", async () => {
  const report = JSON.stringify({ metrics: [{ name: "time", value: 1, higher_is_better: true }] });
  const repo = makeRepository({ "b.js": `require("fs").writeFileSync(process.env.LORELEY_RESULT, '${report}')` });
  expect(await runTrial({ dir: repo.dir, command: "node b.js" })).toMatchObject([
    { name: "time", value: 1, direction: "max" },
    ...["wall_ms", "cpu_ms", "peak_rss_mb"].map((name) => ({ name, direction: "min" })),
  ]);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
});

test("directions are guessed from names and units", () => {
  expect(["p99", "bundleSize", "val_loss", "parse ns/op", "error_rate"].map(guessDirection)).not.toContain("max");
  expect(["accuracy", "tokens_per_second", "read MB/s", "items"].map(guessDirection)).not.toContain("min");
});
