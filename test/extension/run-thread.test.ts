import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { startRunInThread } from "../../src/api/thread/host";
import { isRunning } from "../../src/store/inbox/submit";
import { loadExperiment } from "../../src/views/load";
import { isRunning as isProcessRunning } from "../fleet/harness";
import { makeRepository, tuningRepository, until } from "../support/repository";

async function open(repo) {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries(repo.env)) vi.stubEnv(name, value);
  return loadExperiment(repo.path("loreley.json"));
}

test("a thread's run gets its variables and the editor's model, and an error keeps its code and place", async () => {
  const repo = makeRepository(
    { "a.txt": "" },
    {
      objectives: [{ name: "n", direction: "max" }],
      evaluator: { command: 'echo "METRIC n=$GIVEN"', selfCheck: false },
      agents: [{ type: "vscode" }],
    },
  );
  const experiment = await open(repo);
  const askModel = vi.fn(async () => ({ kind: "fatal", code: "not-logged-in", problem: "No.", remedy: "Allow it." }));
  const options = { packageDir: inject("packageDir"), processes: 1, env: { GIVEN: "7" } };
  const place = { key: ["agents", 0] };
  await expect(startRunInThread(experiment, options)).rejects.toMatchObject({ code: "agent-unavailable", place });

  const run = await startRunInThread(experiment, { ...options, askModel });
  await expect(run.done).rejects.toMatchObject({ code: "not-logged-in", remedy: "Allow it.", place });
  expect(askModel.mock.calls[0][0].messages[0].text).toMatch(/\b7\b/);
  expect(isRunning(experiment)).toBe(false);
});

test("a thread that crashes leaves no lock, worker or scratch folder, and the run resumes", async () => {
  const wait = '[ "$LORELEY_JOB" -lt 0 ] || [ -e "$HOME/pid" ] || { echo $$ > "$HOME/pid"; sleep 600; }';
  const repo = tuningRepository({ evaluator: { command: `${wait}; sh score.sh` }, budget: { jobs: 2 } });
  const experiment = await open(repo);
  const [dist, pidFile] = [join(inject("packageDir"), "dist"), join(repo.env.HOME, "pid")];
  mkdirSync(join(repo.outside, "dist"));
  symlinkSync(join(dist, "worker.js"), join(repo.outside, "dist/worker.js"));
  writeFileSync(
    join(repo.outside, "dist/extension-thread.js"),
    `require(${JSON.stringify(join(dist, "extension-thread.js"))});
    require("node:worker_threads").parentPort.on("message", () => { throw new Error("planted"); });`,
  );

  const run = await startRunInThread(experiment, { packageDir: repo.outside, processes: 1 });
  const evaluator = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, "utf8")));
  expect(isRunning(experiment)).toBe(true);
  run.request({ kind: "pause" });
  await expect(run.done).rejects.toThrow("planted");
  expect(isRunning(experiment)).toBe(false);
  await until(() => !isProcessRunning(evaluator) && readdirSync(repo.temp).length === 0);

  const resumed = await startRunInThread(experiment, { packageDir: inject("packageDir"), processes: 1 });
  expect(await resumed.done).toMatchObject({ state: "finished", jobs: { succeeded: 2 } });
});
