import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/optimize";
import { makeRepository, until } from "../support/repository";
import { connect } from "./client";

test("a chat sets up an experiment and measures its own edits, and nothing of the user's changes", async () => {
  const { repo } = project();
  const { call, finish } = await connect(repo, "--no-sandbox");
  await expect(call("measure")).rejects.toThrow(/There is no loreley.json.*Call set_up/s);
  const wish = { command: "sh bench.sh", check: "sh test.sh", agent: "vscode" };
  await expect(call("set_up", { ...wish, sandbox: false })).rejects.toThrow(/sandbox/);
  expect(await finish("set_up", wish)).toMatch(/Wrote .*loreley.json.*lower cost.*24 calls/s);
  await expect(call("set_up", wish)).rejects.toThrow(/exists/);

  repo.write({ "bench.sh": "echo METRIC cost=1\n", "test.sh": "true\n" });
  repo.git("add", "test.sh");
  await expect(call("measure")).rejects.toThrow(/no change .* left out: bench.sh \(.*\), test.sh \(/);

  // One staged, one unstaged and one new file.
  repo.write({ "src/a.sh": "A=30\n" });
  repo.git("add", "src/a.sh");
  repo.write({ "src/b.sh": ". src/new.sh\n", "src/new.sh": "B=45\n" });
  const usersState = () => [
    repo.git("--no-optional-locks", "status", "--porcelain", "--ignored"),
    repo.git("for-each-ref"),
    readFileSync(repo.path(".git/index")),
    statSync(repo.path(".git/index")).mtimeMs,
    readdirSync(repo.path(".git")),
  ];
  const before = usersState();
  expect(await call("measure")).toMatch(/Task 2 .* has started/);
  repo.write({ "src/new.sh": "B=1\n" });
  expect(await call("wait")).toMatch(
    /changes src\/a.sh, src\/b.sh, src\/new.sh.*left out: bench.sh.*verified gain.*cost: 100 -> 75, -25.0% \(exact\)/s,
  );
  expect(usersState()).toEqual(before);

  rmSync(repo.path("src/c.sh"));
  expect(await finish("measure")).toMatch(/src\/c.sh.*failed verification\n +tests: /s);
  await expect(call("measure", { against: "--all" })).rejects.toThrow(/names no commit/);
  await expect(call("start")).rejects.toThrow(/language model of VS Code/);
});

test("measure sees through a drifting benchmark, and its task can be polled and cancelled", async () => {
  // Each run costs 1 more than the one before it, whichever side that was.
  const bench =
    '. ./lib.sh; echo >> "$HOME/runs"; sleep $PAUSE; echo "METRIC cost=$((COST + $(wc -l < "$HOME/runs")))"\n';
  const repo = makeRepository(
    { "bench.sh": bench, "lib.sh": "COST=1000 PAUSE=0\n" },
    {
      objectives: [{ name: "cost", direction: "min" }],
      evaluator: { command: "sh bench.sh" },
      agents: [{ type: "command", command: "true" }],
    },
  );
  const { client, call, finish } = await connect(repo);
  repo.commit({ "lib.sh": "COST=900 PAUSE=0\n" });
  expect(await finish("measure", { against: "HEAD~1" })).toMatch(
    /verified gain.*cost: \d.*, -(9|10)\.\d%.*95% confidence/s,
  );

  repo.write({ "lib.sh": 'COST=900 PAUSE=600; touch "$HOME/paused"\n' });
  await call("measure");
  await until(() => repo.exists("../home/paused"));
  expect(await call("wait", { seconds: 0 })).toMatch(/Task 2 .* still running: Round 1 of/);
  await expect(call("measure")).rejects.toThrow(/Task 2 .* still running/);
  expect(await call("cancel")).toMatch(/Task 2 was cancelled/);
  expect(await call("wait", { task: 1 })).toContain("verified gain");

  await call("measure");
  await client.close();
  await until(() => readdirSync(repo.temp).filter((name) => /^loreley-\d+-/.test(name)).length === 0);
});

test("a search outlives the chat that started it, and the next chat steers it and takes its result", async () => {
  const { repo, agentCommand } = project();
  repo.write({ "../hold": "" });
  repo.configure({
    objectives: [{ name: "cost", direction: "min" }],
    evaluator: { command: "sh bench.sh" },
    agents: [{ type: "command", command: `tee "$HOME/prompt" | ${agentCommand}` }],
  });
  const limits = { maxJobs: 1, processes: 1 };
  const first = await connect(repo);
  onTestFinished(() => repo.loreley("stop", "--now"));
  expect(await first.finish("start", limits)).toContain("The search is running");
  await first.client.close();
  await until(() => repo.exists("../held"));

  const { call, finish } = await connect(repo);
  const hasEnded = (state) => async () => {
    const status = JSON.parse(await call("status"));
    return status.state === state && !status.detached.isLive;
  };
  await expect(call("start")).rejects.toThrow(/running/);
  await call("hint", { text: "Look at a." });
  expect(await call("stop", { now: true })).toContain("Stopping");
  await until(hasEnded("stopped"));
  await finish("start", limits);
  await until(hasEnded("finished"));
  expect(repo.read("../home/prompt")).toContain("Look at a.");

  expect(JSON.parse(await call("front"))).toMatchObject({ total: 1, front: [{ objectives: { cost: 80 } }] });
  expect(await call("diff")).toContain("-A=40\n+A=20");
  expect(await finish("verify")).toMatch(/verified gain.*cost: 100 -> 80/s);
  expect(await call("report")).toMatch(/^# Halve a.*Verified gain/s);
});
