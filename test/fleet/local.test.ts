import { spawn } from "node:child_process";
import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { tuningRepository, until } from "../support/repository";
import { experimentIn, isRunning, localFleet, notes, scratchFolders, startFleet } from "./harness";
import { describeFleet } from "./suite";

describeFleet("the local fleet", localFleet);

const HANG = { command: 'trap "" TERM; sleep 600 & echo "$PPID $!" >> "$HOME/pids"; wait' };

/** Gives [worker, its evaluator's child] for each of `count` hanging jobs. */
async function hanging(repo, count) {
  await until(() => notes(repo, "pids").length === count);
  return notes(repo, "pids").map((line) => line.split(" ").map(Number));
}

async function startHanging(processes) {
  const repo = tuningRepository();
  const started = await startFleet(localFleet, repo, { evaluator: HANG }, { processes });
  for (let x = 0; x < processes; x++) await started.dispatch({ kind: "genes", genome: [x, 1] });
  return { repo, ...started, pids: await hanging(repo, processes) };
}

const nothingIsLeft = (repo, pids) => until(() => !pids.flat().some(isRunning) && scratchFolders(repo).length === 0);

test("each worker has its own number, worktree and log", async () => {
  const repo = tuningRepository();
  const command =
    'echo "$LORELEY_WORKER $PWD" >> "$HOME/places"; until [ $(wc -l < "$HOME/places") = 2 ]; do sleep 0.1; done';
  const { fleet, genes } = await startFleet(localFleet, repo, { evaluator: { command } }, { processes: 2 });
  await Promise.all([genes([1, 1]), genes([2, 2])]);
  const [first, second] = notes(repo, "places")
    .sort()
    .map((line) => line.split(" "));
  expect([first[0], second[0]]).toEqual(["0", "1"]);
  expect(first[1]).not.toBe(second[1]);
  expect(first[1].startsWith(repo.temp)).toBe(true);
  expect(repo.read(".loreley/default/logs/worker-1.log")).toMatch(/job 1: measured/);
  await fleet.close();
  expect(scratchFolders(repo)).toEqual([]);
});

test("a worker that is killed fails the fleet and stops its siblings", async () => {
  const { repo, heard, pids } = await startHanging(2);
  process.kill(pids[0][0], "SIGKILL");
  await nothingIsLeft(repo, pids);
  expect(heard.failures.map(({ problem }) => problem)).toEqual([expect.stringMatching(/was killed by SIGKILL/)]);
  expect(heard.reports).toEqual([]);
});

test("closing leaves nothing, even of a frozen worker", async () => {
  const { repo, fleet, heard, pids } = await startHanging(2);
  process.kill(pids[0][0], "SIGSTOP");
  await fleet.close();
  expect(pids.map(([worker]) => isRunning(worker))).toEqual([false, false]);
  await nothingIsLeft(repo, pids);
  expect(heard.failures).toEqual([]);
});

test.each([
  ["its parent", false],
  ["it and its parent", true],
])("a worker leaves nothing behind when %s get kill -9", async (_, both) => {
  const repo = tuningRepository();
  const root = repo.git("rev-parse", "HEAD");
  const job = {
    ordinal: -1,
    token: "t",
    inherited: { edits: [], tuning: null },
    root,
    rounds: 1,
    yardstick: null,
    shortcuts: null,
    plan: { base: root, variation: { kind: "commit", commit: root } },
  };
  const messages = [
    { type: "start", experiment: experimentIn(repo.dir, { evaluator: HANG }), worker: 0 },
    { type: "job", job },
  ];
  const script = `const worker = require("child_process").fork(process.argv[1], { execArgv: [], detached: true });
    for (const message of JSON.parse(process.argv[2])) worker.send(message);`;
  const args = ["-e", script, join(inject("packageDir"), "dist/worker.js"), JSON.stringify(messages)];
  const parent = spawn(process.execPath, args, { env: repo.env, stdio: "ignore" });
  onTestFinished(() => void parent.kill("SIGKILL"));
  const pids = await hanging(repo, 1);
  expect(scratchFolders(repo)).toHaveLength(1);
  if (both) process.kill(pids[0][0], "SIGKILL");
  parent.kill("SIGKILL");
  await nothingIsLeft(repo, pids);
});
