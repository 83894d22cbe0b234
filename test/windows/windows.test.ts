import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/repository";
import { windowsRepository } from "./wine";

const PATIENCE_MS = 300_000;
const objectives = [{ name: "score", direction: "max" }];
const genes = { "params.json": { x: { type: "int", min: 0, max: 99 } } };

/** `linger.js` never ends. The set-up leaves one running, and so does each job while the file `hold` exists. */
const FILES = {
  "params.json": '{ "x": 1 }\r\n',
  "linger.js": "setInterval(() => {}, 1000);",
  "daemon.js":
    'require("child_process").spawn(process.execPath, ["linger.js", process.argv[2]], { detached: true, stdio: "ignore" }).unref();',
  "score.js": `const { env } = process;
    if (env.LORELEY_JOB >= 0 && require("fs").existsSync(env.TEST_FOLDER + "/hold")) {
      require("child_process").execFileSync(process.execPath, ["daemon.js", "of-benchmark"]);
      require("./linger.js");
    } else console.log(JSON.stringify({ score: require("./params.json").x }));`,
};

const scratchFolders = ({ temp }) => readdirSync(temp).filter((name) => /^loreley-\d/.test(name));

async function holdingRepository(evaluator, jobs) {
  const commands = { setup: "node daemon.js of-setup", command: "node score.js" };
  const repo = await windowsRepository(FILES, {
    objectives,
    genes,
    evaluator: { ...commands, ...evaluator },
    budget: { jobs },
  });
  writeFileSync(join(repo.outside, "hold"), "");
  return {
    ...repo,
    release: () => rmSync(join(repo.outside, "hold")),
    leftovers: () => ["linger.js", "score.js", "worker.js"].flatMap(repo.processes),
    /** Starts a run, and resolves when its first job hangs. */
    async hang() {
      const run = {
        result: null,
        ended: repo.loreley("run", "--processes", "1").then((result) => (run.result = result)),
      };
      const hangs = () => ["of-setup", "of-benchmark"].every((name) => repo.processes(`linger.js ${name}`).length > 0);
      await until(() => run.result || hangs(), PATIENCE_MS);
      expect(run.result).toBeNull();
      return run;
    },
  };
}

test("an example goes from init to a verified branch", async () => {
  const repo = await windowsRepository();
  await repo.json("init", ".", "--example", "circle-packing");
  const status = await repo.json("run", "--processes", "2", "--max-jobs", "8");
  expect(status).toMatchObject({ state: "finished", jobs: { succeeded: 8 } });
  await repo.json("verify", "best");
  await repo.json("branch", "best", "better");
  expect(repo.git("rev-parse", "better")).toBe(status.best.commit);
  expect([repo.git("status", "--porcelain"), repo.git("fsck", "--no-dangling")]).toEqual(["", ""]);
  expect(readdirSync(join(repo.dir, ".loreley/default"))).toContain("experiment.db");
  await repo.json("clean", "--yes");
  expect(readdirSync(repo.dir)).not.toContain(".loreley");
});

test("an agent in a .cmd file edits a deep path and leaves a read-only file", async () => {
  const file = `src/${"très long dossier/".repeat(6)}naïve.txt`;
  const repo = await windowsRepository(
    {
      [file]: "1",
      "agent.cmd": "@node agent.js %*\r\n",
      "agent.js": `const fs = require("fs");
        fs.writeFileSync(${JSON.stringify(file)}, String(fs.readFileSync(0, "utf8").includes("Plus élevé") ? 2 : 0));
        fs.writeFileSync("src/locked.txt", "", { mode: 0o444 });
        console.log("Raise " + process.argv[2]);`,
      "score.js": `console.log("METRIC score=" + require("fs").readFileSync(${JSON.stringify(file)}));`,
    },
    {
      goal: "Plus élevé",
      objectives,
      evaluator: { check: "git config core.longpaths", command: "node score.js", sandbox: false },
      agents: [{ type: "command", command: "agent.cmd", args: ["the number"] }],
      editable: ["src/**"],
      budget: { jobs: 1 },
    },
  );
  const { best } = await repo.json("run", "--processes", "1");
  expect(best, repo.read(".loreley/default/logs/job-0.log")).toMatchObject({
    objectives: { score: 2 },
    subject: "Raise the number",
  });
  await repo.json("apply", "best");
  expect([repo.read(file), scratchFolders(repo)]).toEqual(["2", []]);
});

test("a timeout ends the benchmark with its orphans, and the run ends what the set-up left", async () => {
  const repo = await holdingRepository({ timeoutSeconds: 30 }, 1);
  await (await repo.hang()).ended;
  expect(await repo.json("jobs")).toMatchObject([{ reason: "timeout" }]);
  expect([repo.leftovers(), scratchFolders(repo)]).toEqual([[], []]);
});

test("nothing outlives a stop, a killed worker or a killed run, and a resume finishes", async () => {
  const repo = await holdingRepository({}, 2);
  const home = ".git/loreley/default";
  const endings = [
    [0, () => repo.json("stop", "--now")],
    [
      1,
      () =>
        repo.kill(
          repo
            .read(`${home}/logs/worker-0.log`)
            .match(/(?<=started as process )\d+/g)
            .at(-1),
        ),
    ],
    [1, () => repo.kill(Number.parseInt(readdirSync(join(repo.dir, home, "lock"))[0], 10))],
  ];
  for (const [code, end] of endings) {
    const run = await repo.hang();
    await end();
    expect(await run.ended).toMatchObject({ code });
    await until(() => repo.leftovers().length === 0);
  }
  repo.release();
  expect(await repo.json("run", "--processes", "1")).toMatchObject({
    state: "finished",
    jobs: { total: 2, failed: 0 },
  });
  expect([repo.leftovers(), scratchFolders(repo)]).toEqual([[], []]);
});
