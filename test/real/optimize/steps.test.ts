import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { project } from "../../support/optimize";
import { until } from "../../support/repository";

test("without --yes and a terminal it shows the plan and writes nothing", async () => {
  const { repo, call } = project();
  const { code, stderr } = await repo.loreley(...call);
  expect(stderr).toMatch(/aim +lower cost.*protect +bench.sh, test.sh.*noise.*time.*cost +2 calls.*Add --yes/s);
  expect([code, repo.git("status", "--porcelain")]).toEqual([2, ""]);
});

test("finish takes the next leader when one is refuted, and makes no branch when all are", async () => {
  const { repo } = project();
  const holdout = '. src/a.sh; . src/b.sh; echo "METRIC cost=$((A == 20 ? 500 : A + B))"';
  const config = {
    objectives: [{ name: "cost", direction: "min" }],
    evaluator: { command: "sh bench.sh", holdout },
    agents: [{ type: "command", command: "true" }],
  };
  repo.configure(config);
  const add = async (files, subject) => {
    repo.git("checkout", "--quiet", "--detach", "main");
    const commit = repo.commit(files, subject);
    repo.git("checkout", "--quiet", "main");
    await repo.json("add", commit);
  };
  await add({ "src/a.sh": "A=20\n" }, "Suit the benchmark");
  expect(await repo.json("finish")).toMatchObject({ verdict: "worse", commit: null, branch: null });
  expect(repo.git("branch")).toBe("* main");
  await add({ "src/a.sh": "A=20 # again\n" }, "Suit it again");
  await add({ "src/b.sh": "B=55\n" }, "Trim b");
  expect(await repo.json("finish")).toMatchObject({ verdict: "improved", subjects: ["Trim b"] });
});

test("a drafted benchmark is left uncommitted, and is not searched with until it is committed", async () => {
  const { repo, flags } = project();
  const { stdout } = await repo.loreley("optimize", "--draft", "--function", "a", ...flags);
  // The printed command is whole: it names the check and the agent again.
  const printed = /^ {2}loreley (optimize 'sh new-bench.sh' .*)/m.exec(stdout)[1];
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${printed}`], { encoding: "utf8" })
    .trimEnd()
    .split("\n");
  const { stderr } = await repo.loreley(...words, "--yes");
  expect([stderr, repo.git("status", "--porcelain")]).toEqual([
    expect.stringContaining("Commit new-bench.sh"),
    "?? new-bench.sh",
  ]);
});

test("after a stop in the search, the same command goes on without a second check of the set-up", async () => {
  const { repo, call } = project();
  repo.write({ "../hold": "" });
  const first = repo.start([...call, "--yes"]);
  await until(() => repo.exists("../held"));
  first.child.kill("SIGTERM");
  expect(await first.exited).toMatchObject({ code: 1, stderr: expect.stringContaining("The search was stopped") });
  expect(repo.git("branch")).toBe("* main");
  const { stdout, stderr } = await repo.loreley(...call, "--json");
  expect(stderr).toMatch(/^== Searching/);
  expect(JSON.parse(stdout).verdict).toBe("improved");
});

test("a detached optimize is stopped while it proves, is known to have been killed, and ends in a branch", async () => {
  const { repo, agentCommand } = project();
  const holdout = `if mv ${repo.outside}/wait ${repo.outside}/waits 2>/dev/null; then sleep 600; fi; sh bench.sh`;
  repo.configure({
    objectives: [{ name: "cost", direction: "min" }],
    evaluator: { command: "sh bench.sh", holdout },
    agents: [{ type: "command", command: agentCommand }],
    budget: { agentCalls: 1 },
  });
  await repo.json("run");
  const startProving = async () => {
    repo.write({ "../wait": "" });
    const { pid } = await repo.json("optimize", "--detach");
    await until(() => !repo.exists("../wait"));
    return pid;
  };
  await startProving();
  expect((await repo.loreley("clean", "--yes")).stderr).toContain("already running");
  expect(await repo.json("stop")).toEqual({ wasRunning: true });
  expect((await repo.json("status")).detached).toMatchObject({
    isLive: false,
    end: { error: { code: "interrupted" } },
  });

  process.kill(await startProving(), "SIGKILL");
  expect((await repo.loreley("attach")).stderr).toContain("was killed");
  await repo.json("optimize", "--detach");
  expect((await repo.loreley("attach")).stdout).toMatch(/^Verified gain: cost -20\.0%.*has 1 commit/s);
});

test("the last message names an implausible jump, and the report does not call a whole change shrunk", async () => {
  const { repo, flags } = project();
  repo.write({ "../agent.sh": "echo A=1 > src/a.sh; echo B=1 > src/b.sh; echo Do less" });
  const { stdout } = await repo.loreley("optimize", "sh bench.sh", ...flags, "--calls", "1", "--yes");
  expect(stdout).toContain('warning: "cost" went from a best of 100 to 2 in one step');
  const report = repo.read(/^Report: (.*)/m.exec(stdout)[1]);
  expect([report.includes("implausible jump"), report.includes("was shrunk")]).toEqual([true, false]);
});
