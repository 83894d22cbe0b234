import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TUNING, tuningRepository, until } from "../support/repository";

/** An experiment whose jobs wait, once they have started, until the test opens the gate. */
function gatedRepository(config = {}) {
  const gate =
    'if [ "$LORELEY_JOB" -ge 0 ]; then touch "$HOME/started-$LORELEY_JOB"; until [ -e "$HOME/open" ]; do sleep 0.1; done; fi';
  const repo = tuningRepository({ evaluator: { command: `${gate}; sh score.sh` }, ...config });
  return {
    ...repo,
    started: (count) =>
      until(() => readdirSync(repo.env.HOME).filter((name) => name.startsWith("started")).length >= count),
    open: () => writeFileSync(join(repo.env.HOME, "open"), ""),
  };
}

test("a run fills the public JSON, from a subfolder, and leaves the checkout as it was", async () => {
  const repo = tuningRepository(
    { islands: ["a", "b"], migrationIntervalJobs: 2, archive: { warmupJobs: 2 }, maxUnfinishedJobs: 4 },
    { "sub/file": "" },
  );
  const root = repo.git("rev-parse", "HEAD");
  repo.write({ "sub/file": "stashed" });
  repo.git("stash");
  repo.write({
    "params.env": "X=1\nY=1\n",
    ".git/hooks/reference-transaction": `#!/bin/sh\ntouch "${repo.outside}/hook-ran"\n`,
  });
  chmodSync(repo.path(".git/hooks/reference-transaction"), 0o755);
  const checkout = () => [
    readFileSync(repo.path(".git/index")),
    repo.git("--no-optional-locks", "status", "--porcelain"),
    repo.git("for-each-ref", "refs/heads", "refs/tags", "refs/stash"),
    repo.git("worktree", "list"),
    repo.read("params.env"),
  ];
  const before = checkout();

  const run = await repo.start(["run", "--json", "--processes", "2"], { cwd: repo.path("sub") }).exited;
  expect(run.code, run.stderr).toBe(0);
  expect(run.stderr).toContain("uncommitted changes to params.env");
  expect(run.stderr).toMatch(/12\/12 jobs · best gain \d+ \(/);
  const status = await repo.json("status");
  expect(JSON.parse(run.stdout)).toEqual(status);
  expect(status).toMatchObject({
    name: "default",
    state: "finished",
    root,
    baseline: { gain: 14, cost: 2500, wall_ms: expect.any(Number) },
    jobs: { total: 12, unfinished: 0, succeeded: 12, failed: 0 },
    islands: [{ id: "a" }, { id: "b" }],
  });
  expect(checkout()).toEqual(before);
  expect(existsSync(join(repo.outside, "hook-ran"))).toBe(false);

  repo.git("gc", "--quiet", "--prune=now");
  const jobs = await repo.json("jobs");
  expect(jobs.map(({ ordinal, island }) => `${ordinal}${island}`).join()).toBe("0a,1b,2a,3b,4a,5b,6a,7b,8a,9b,10a,11b");
  for (const { commit, base, genes, metrics } of jobs) {
    const { X, Y } = genes["params.env"];
    expect(repo.git("log", "-1", "--format=%P", commit)).toBe(base);
    expect(repo.git("show", `${commit}:params.env`)).toBe(`X=${X}\nY=${Y}`);
    expect(metrics).toMatchObject({ gain: X - (Y - 3) ** 2, cost: X * X });
  }
  const migrated = jobs.find(({ migrant }) => migrant);
  expect(migrated.inspirations).toContain(migrated.migrant);
  expect(migrated.donorIsland).toBe(migrated.island === "a" ? "b" : "a");

  const measured = [{ commit: root, metrics: status.baseline }, ...jobs];
  const isBeaten = ({ metrics: a }) =>
    measured.some(({ metrics: b }) => b.gain >= a.gain && b.cost <= a.cost && (b.gain > a.gain || b.cost < a.cost));
  const front = await repo.json("front");
  const vectors = (items) => [...new Set(items.map(({ gain, cost }) => `${gain} ${cost}`))].sort();
  expect(vectors(front.map(({ objectives }) => objectives))).toEqual(
    vectors(measured.filter((item) => !isBeaten(item)).map(({ metrics }) => metrics)),
  );
  expect(status.best.objectives.gain).toBe(Math.max(...measured.map(({ metrics }) => metrics.gain)));

  const elites = await repo.json("elites");
  expect(elites).toHaveLength(status.islands[0].elites + status.islands[1].elites);
  expect(elites[0]).toMatchObject({
    island: "a",
    cell: expect.any(Number),
    measures: [expect.any(Number), expect.any(Number)],
  });
  expect(await repo.json("elites", "--island", "b")).toEqual(elites.filter(({ island }) => island === "b"));
  expect((await repo.loreley("logs", "3")).stdout).toMatch(/\$ sh score.sh\nMETRIC gain=/);
  expect(await repo.json("export", "--format", "json")).toEqual(jobs);
  expect((await repo.loreley("export", "--format", "csv")).stdout.split("\n")).toHaveLength(14);
  expect(readdirSync(repo.temp)).toEqual([]);
});

test("a run can be seen and stopped after `git clean -x` and whatever its config holds", async () => {
  const repo = gatedRepository({ budget: { jobs: 2 } });
  const config = repo.read("loreley.json");
  const run = repo.start(["run", "--processes", "1"]);
  await repo.started(1);
  // Frozen meanwhile, so that it adds no file to a folder that git is removing.
  run.child.kill("SIGSTOP");
  repo.git("clean", "-fdx");
  run.child.kill("SIGCONT");
  await until(() => repo.exists(".loreley/default/experiment.db"));
  expect(repo.git("status", "--porcelain")).toBe("");
  const running = { name: "default", state: "running", baseline: { gain: 14 }, jobs: { total: 2 } };
  expect(await repo.json("status")).toMatchObject(running);
  repo.configure({ ...TUNING.config, name: "next", objectives: [{ name: "cost", direction: "max" }] });
  expect(await repo.json("status")).toMatchObject(running);

  repo.write({ "loreley.json": '{ "half an edit' });
  const stop = repo.start(["stop"]);
  await until(async () => (await repo.json("status")).state === "stopping");
  repo.open();
  expect(await stop.exited).toMatchObject({ code: 0, stdout: expect.stringContaining("Stopped") });

  repo.git("clean", "-fdx");
  const [, saved] = /The last run's version is (.*)\.\n/.exec((await repo.loreley("run")).stderr);
  expect(readFileSync(saved, "utf8")).toBe(config);
  repo.write({ "loreley.json": config });
  expect((await repo.json("status")).jobs).toMatchObject({ total: 2, succeeded: 1 });
});

describe("ending a run", () => {
  test("a job that kills every worker is given up after the fourth, and the run goes on", async () => {
    const command = 'if [ "$LORELEY_JOB" = 0 ]; then kill -9 $PPID; fi; sh score.sh';
    const repo = tuningRepository({ evaluator: { command }, budget: { jobs: 2 } });
    for (let death = 0; death < 4; death++) {
      const { code, stderr } = await repo.loreley("run", "--processes", "1");
      expect([code, stderr]).toEqual([1, expect.stringContaining("was killed by SIGKILL during job 0")]);
    }
    expect((await repo.json("run")).state).toBe("finished");
    expect((await repo.json("jobs")).map(({ reason }) => reason)).toEqual(["abandoned", null]);
  });

  test("Ctrl-C finishes the running jobs, and a second one stops now", async () => {
    const repo = gatedRepository();
    const killed = repo.start(["run", "--processes", "2", "--json"]);
    await repo.started(2);
    killed.child.kill("SIGINT");
    await until(() => killed.output.stderr.includes("Press Ctrl-C again"));
    killed.child.kill("SIGINT");
    expect(JSON.parse((await killed.exited).stdout)).toMatchObject({ state: "stopped", jobs: { succeeded: 0 } });

    for (const name of readdirSync(repo.env.HOME)) rmSync(join(repo.env.HOME, name));
    const finished = repo.start(["run", "--processes", "2", "--json"]);
    await repo.started(2);
    finished.child.kill("SIGINT");
    await until(() => finished.output.stderr.includes("Finishing the running jobs"));
    repo.open();
    const { code, stdout } = await finished.exited;
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { state: "stopped", jobs: { succeeded: 2 } }]);
  });

  test("another terminal sees the run, cannot start a second, and pauses, adds to and stops it", async () => {
    const repo = gatedRepository();
    const run = repo.start(["run", "--processes", "1"]);
    await repo.started(1);
    const { workers } = await until(() => repo.json("status").then((status) => status.workers.length > 0 && status));
    expect(workers).toMatchObject([{ job: 0, worker: 0 }]);
    expect((await repo.json("jobs")).slice(0, 2).map(({ state }) => state)).toEqual(["running", "pending"]);
    for (const args of [["run"], ["clean", "--yes"]]) {
      expect(await repo.loreley(...args)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`already running in process ${run.child.pid}`),
      });
    }

    await repo.json("pause");
    await until(async () => (await repo.json("status")).state === "paused");
    const mine = repo.commit({ "params.env": "X=77\nY=3\n" }, "Mine");
    expect(await repo.json("add", "HEAD")).toEqual({ commit: mine, job: null });
    expect(await repo.json("stop", "--now")).toEqual({ wasRunning: true });
    expect((await run.exited).code).toBe(0);
    expect(await repo.json("stop")).toEqual({ wasRunning: false });

    repo.open();
    expect((await repo.json("run")).state).toBe("finished");
    expect((await repo.json("jobs")).filter(({ operator }) => operator === "user")).toMatchObject([
      { commit: mine, metrics: { gain: 77 } },
    ]);
  });
});

test("--max-jobs sets the total budget, and `add` evaluates a commit beyond it", async () => {
  const repo = tuningRepository();
  expect((await repo.json("run", "--max-jobs", "3")).jobs.total).toBe(3);
  expect((await repo.json("run", "--max-jobs", "5")).jobs.total).toBe(5);
  const mine = repo.commit({ "params.env": "X=101\nY=3\n" }, "Beyond the range");
  expect((await repo.json("add", "HEAD")).job).toMatchObject({ commit: mine, operator: "user", state: "succeeded" });
  expect(await repo.json("status")).toMatchObject({ state: "finished", best: { commit: mine }, jobs: { total: 6 } });
  repo.commit({ "params.env": "X=1\n" }, "Lose a gene");
  expect((await repo.json("add", "HEAD")).job).toMatchObject({
    state: "failed",
    detail: expect.stringContaining("gene unreadable"),
  });
});

describe("what is refused", () => {
  const refusal = (code, pattern) => ({ code, stdout: "", stderr: expect.stringMatching(pattern) });

  test("a wrong call, config or folder exits 2 with the remedy and no stack trace", async () => {
    const repo = tuningRepository({ genes: { "params.env": { Z: { type: "bool" } } } });
    const cases = [
      [["run"], /params.env.*Z|Z.*params.env/],
      [["run", "--processes", "0"], /whole number from 1/],
      [["stauts"], /Did you mean status/],
      [["status", "--config", "other.json"], /no config other.json/],
      [["elites", "--island", "x"], /no island "x".*\nChoose one of: main/],
      [["logs", "7"], /no job 7/],
    ];
    for (const [args, pattern] of cases) {
      const result = await repo.loreley(...args);
      expect(result, args.join(" ")).toMatchObject(refusal(2, pattern));
      expect(result.stderr).not.toMatch(/^\s+at /m);
    }
    const plain = join(repo.outside, "plain");
    mkdirSync(plain);
    expect(await repo.start(["run"], { cwd: plain }).exited).toMatchObject(
      refusal(2, /no loreley.json.*\n.*loreley init/),
    );
    writeFileSync(join(plain, "loreley.json"), JSON.stringify(TUNING.config));
    expect(await repo.start(["run"], { cwd: plain }).exited).toMatchObject(refusal(2, /not in a git repository/));
    repo.git("init", "--quiet", plain);
    expect(await repo.start(["run"], { cwd: plain }).exited).toMatchObject(refusal(2, /no commits yet/));
  });

  test("a root that cannot be evaluated stops the run with the evaluator's output, and is not pinned", async () => {
    const repo = tuningRepository({}, { "score.sh": "echo 'no such module' >&2; exit 3" });
    expect(await repo.loreley("run")).toMatchObject(refusal(1, /could not be evaluated[\s\S]*no such module/));
    const root = repo.commit(TUNING.files);
    expect(await repo.json("run", "--max-jobs", "1")).toMatchObject({ state: "finished", root });
  });

  test("changed objectives need `rebuild`; a changed evaluator or root needs a new experiment", async () => {
    const repo = tuningRepository({ budget: { jobs: 6 } });
    await repo.json("run");
    const change = (changes) => repo.configure({ ...TUNING.config, budget: { jobs: 6 }, ...changes });

    change({ evaluator: { command: "sh ./score.sh" } });
    expect(await repo.loreley("run")).toMatchObject(
      refusal(2, /"evaluator.command" was "sh score.sh".*\n.*loreley clean/),
    );
    repo.commit({ other: "" });
    change({ root: "main" });
    expect(await repo.loreley("run")).toMatchObject(refusal(2, /"root" now names/));
    change({ archive: { cellsPerDimension: 3 } });
    expect(await repo.loreley("run")).toMatchObject(refusal(2, /archive.cellsPerDimension.*\n.*loreley rebuild/));
    change({ objectives: [{ name: "unheard", direction: "min" }] });
    expect(await repo.loreley("rebuild")).toMatchObject(refusal(2, /no metric "unheard"/));

    const adopted = {
      objectives: [{ name: "cost", direction: "max" }],
      genes: { "params.env": { X: { type: "int", min: 0, max: 200 } } },
    };
    change(adopted);
    for (const args of [["run"], ["status"], ["jobs"], ["elites"], ["front"], ["export"], ["diff", "best"]]) {
      expect(await repo.loreley(...args), args[0]).toMatchObject(refusal(2, /loreley rebuild/));
    }
    await repo.json("rebuild");
    const jobs = await repo.json("jobs");
    expect(jobs.map(({ genes, metrics }) => genes["params.env"].X ** 2 - metrics.cost)).toEqual([0, 0, 0, 0, 0, 0]);
    const highest = { objectives: { cost: Math.max(...jobs.map(({ metrics }) => metrics.cost)) } };
    expect(await repo.json("front")).toMatchObject([highest]);
    expect(await repo.json("elites")).toContainEqual(expect.objectContaining(highest));

    change({
      ...adopted,
      goal: "Other words",
      evaluator: { command: "sh score.sh", timeoutSeconds: 60 },
      budget: { jobs: 8 },
    });
    expect(await repo.json("run")).toMatchObject({
      jobs: { total: 8 },
      warnings: [expect.stringContaining("HEAD has moved")],
    });
  });
});

test("`clean` asks, and removes only its own experiment", async () => {
  const repo = tuningRepository({ budget: { jobs: 1 } });
  repo.configure({ ...TUNING.config, budget: { jobs: 2 } }, "other.loreley.json");
  await repo.json("run");
  await repo.json("run", "--config", "other.loreley.json");
  expect((await repo.loreley("clean")).code).toBe(2);
  expect((await repo.json("status")).jobs.total).toBe(1);
  expect((await repo.start(["clean"], { input: "y\n" }).exited).code).toBe(0);
  expect(await repo.json("status")).toMatchObject({ root: null, jobs: { total: 0 } });
  expect(repo.git("for-each-ref", "--format=%(refname)", "refs/loreley")).toBe("refs/loreley/other/top/candidates");
  expect(await repo.json("status", "--config", "other.loreley.json")).toMatchObject({
    name: "other",
    jobs: { total: 2 },
  });
});

test("a wrong call does not repeat the password in a URL", async () => {
  const { code, stderr } = await tuningRepository().loreley("run", "--queue=redis://:s3cr@t@localhost");
  expect([code, stderr]).toEqual([2, expect.stringContaining("unknown option '--queue=redis://…@localhost'")]);
});
