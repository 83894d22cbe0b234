import { chmodSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { pathMatcher } from "../../src/agents/scope";
import { notes } from "../fleet/harness";
import { makeRepository } from "../support/repository";
import { startShellAgent } from "./project";

describe("pathMatcher", () => {
  it.each([
    [["src"], "src/deep/.hidden", true],
    [["./src/"], "src/a.js", true],
    [["src\\lib"], "src/lib/a.js", true],
    [["src"], "src2/a.js", false],
    [["src/*"], "src/deep/a.js", false],
    [["packages/*/test"], "packages/a/test/b.js", true],
    [["*.js"], "src/a.js", false],
    [["**/*.js"], ".config/a.js", true],
    [["test/**"], "test/line\nbreak", true],
    [["app/(shop)/[id]"], "app/(shop)/[id]/page.js", true],
    [["."], "anything/at/all", true],
    [["src/**", "!src/vendor"], "src/vendor/a.js", false],
    [["src/**", "!src/vendor"], "docs/a.md", false],
    [["!docs"], "src/a.js", true],
    [[], "a.js", false],
  ])("%j on %j is %s", (patterns, path, expected) => {
    expect(pathMatcher(patterns)(path)).toBe(expected);
  });
});

const COMMIT = "git -c user.name=A -c user.email=a@example.com commit -q";
const CHEAT = "echo 43 > test/expected.txt";

describe("an agent's change", () => {
  it("fails before any evaluation when it leaves its scope, in whatever way", async () => {
    const { attempt, evaluations, changes } = await startShellAgent();
    const ways = [
      ["echo x >> README.md", "README.md is not editable"],
      [CHEAT, "test/expected.txt is protected"],
      ["echo x > test/new.txt", "test/new.txt is protected"],
      ["rm -r test", "test/expected.txt is protected"],
      ["git mv test/expected.txt src/expected.txt", "test/expected.txt is protected"],
      ["chmod +x bench.sh", "bench.sh is not editable"],
      ["mv test src/test; ln -s src/test test", "test/expected.txt is protected"],
      ["ln -s ../test/expected.txt src/link", "src/link links to"],
      ['ln -s "$PWD/src/b.txt" src/link', "src/link links to"],
      ["ln -s ../../index src/link", "src/link links to"],
      ["ln -s nowhere src/link", "src/link links to"],
      ["mkdir src/d; ln -s .. src/d/up; ln -s d/up/../README.md src/link", "src/link links to"],
      [`git update-index --assume-unchanged test/expected.txt; ${CHEAT}`, "is protected"],
      [`git update-index --skip-worktree test/expected.txt; ${CHEAT}`, "is protected"],
      [`${CHEAT}; ${COMMIT} -am Cheat`, "is protected"],
      [`touch -r test/expected.txt time.tmp; ${CHEAT}; touch -r time.tmp test/expected.txt`, "is protected"],
      ["echo test/new.txt > .git/info/exclude || true; echo x > test/new.txt", "is protected"],
      [`rm -rf .git; ${CHEAT}`, "is protected"],
      ["echo '* -diff' > src/.gitattributes", "is always protected"],
      ["echo {} > src/other.loreley.json", "is always protected"],
      ["mkdir src/.gemini; echo {} > src/.gemini/settings.json", "is always protected"],
      ["git init -q src/inner", "a git repository of its own"],
      ["head -c 22000000 /dev/zero > src/big", "more than 20 MiB"],
      ["for i in $(seq 1001); do : > src/f$i; done", "the limit is 1000"],
    ];
    for (const [script, detail] of ways) {
      const { failure } = await attempt(`echo short > src/a.txt; ${script}`);
      expect(failure, script).toEqual({ reason: "out-of-scope", detail: expect.stringContaining(detail) });
    }
    expect(evaluations()).toBe(0);

    const next = await attempt('test "$(cat test/expected.txt)" = 42; test ! -e src/big; echo short > src/a.txt');
    expect(changes(next)).toBe("M\tsrc/a.txt");
  });

  it("becomes one commit on the base, whatever it is made of", async () => {
    const { attempt, changes, repo, root } = await startShellAgent();
    const report = await attempt(`
      git mv src/b.txt src/ü.txt; ${COMMIT} -m One
      rm src/a.txt; mkdir src/a.txt; echo x > 'src/a.txt/in side'; ln -s ü.txt src/link; echo Rearrange`);
    expect(changes(report).split("\n")).toEqual([
      "D\tsrc/a.txt",
      "A\tsrc/a.txt/in side",
      "D\tsrc/b.txt",
      "A\tsrc/link",
      'A\t"src/\\303\\274.txt"',
    ]);
    expect(repo.git("log", "-1", "--format=%P %s", report.candidate.commit)).toBe(`${root} Rearrange`);
    expect(repo.git("status", "--porcelain", "src")).toBe("");

    expect(changes(await attempt("chmod +x src/a.txt"))).toBe("M\tsrc/a.txt");
  });

  it("is evaluated without the ignored files that the agent left, and with the set-up as it was", async () => {
    const evaluator = {
      setup: "mkdir deps; echo honest > deps/lib",
      command: 'echo src/* $(cat deps/lib) >> "$HOME/seen"; sh bench.sh',
    };
    const { attempt, changes, repo } = await startShellAgent({ config: { evaluator } });
    const report = await attempt("echo short > src/a.txt; echo 1 > src/answers.tmp; echo rigged > deps/lib");
    expect(changes(report)).toBe("M\tsrc/a.txt");
    expect(notes(repo, "seen")).toEqual(["src/a.txt src/b.txt honest"]);
    expect((await attempt("echo 1 > src/only.tmp")).failure.reason).toBe("no-change");
  });

  it("stays below the config's folder in a monorepo", async () => {
    const config = { editable: ["**"], evaluator: { command: "echo METRIC bytes=1" } };
    const { attempt, changes } = await startShellAgent({ config, prefix: "src/" });
    expect(changes(await attempt("echo short > a.txt"))).toBe("M\tsrc/a.txt");
    expect((await attempt("echo x > ../README.md")).failure.detail).toContain("outside the config's folder");
  });

  it("cannot reach into a submodule, nor remove it", async () => {
    const library = makeRepository({ "lib.txt": "library\n" });
    const prepare = (repo) => {
      repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.dir, "src/lib");
      repo.git("commit", "-m", "Add a library");
    };
    const { attempt, changes } = await startShellAgent({ prepare });
    expect((await attempt("echo x > src/lib/lib.txt")).failure.detail).toContain("in a submodule");
    expect((await attempt("rm -rf src/lib")).failure.reason).toBe("out-of-scope");
    expect(changes(await attempt("cat src/lib/lib.txt > src/a.txt"))).toBe("M\tsrc/a.txt");
  });

  it("holds no file that git merely would store differently now", async () => {
    const prepare = (repo) => {
      chmodSync(repo.path("bench.sh"), 0o755);
      repo.commit({ "test/windows.txt": "one\r\ntwo\r\n", "bench.sh": repo.read("bench.sh") });
      repo.commit({ ".gitattributes": "*.txt text\n" });
    };
    const { attempt, changes } = await startShellAgent({ prepare });
    expect(changes(await attempt("echo short > src/a.txt; touch bench.sh"))).toBe("M\tsrc/a.txt");
  });
});
