import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { tuningRepository } from "../../support/repository";
import { startRedis } from "../queue/redis";
import { startEditor } from "./editor";
import { eventually } from "./fixture";

test("with loreley.queue the editor schedules, and a worker in another clone runs the jobs", async () => {
  const redis = await startRedis({ password: "made-up-password" });
  onTestFinished(() => redis.kill());
  const env = { LORELEY_QUEUE: redis.url };
  const settings = { "loreley.queue": `\${env:LORELEY_QUEUE}` };
  const editor = await startEditor({ packageDir: inject("packageDir"), env, settings });
  onTestFinished(editor.close);
  const evaluator = { command: 'while [ "$LORELEY_JOB" = 2 ]; do sleep 0.2; done; sh score.sh' };
  const repo = tuningRepository({ evaluator });
  repo.commit({ "loreley.json": repo.read("loreley.json") });
  const clone = join(repo.outside, "clone");
  repo.git("clone", "--quiet", ".", clone);
  const worker = repo.start(["worker", "--processes", "1"], { cwd: clone, env });

  const window = await editor.open(repo.dir);
  await window.command("Loreley: Start Experiment");
  await eventually(() => window.tree("Jobs")).toMatch(/^ {2}#2 \S+ \| measuring/m);
  const [{ host }] = (await repo.json("status")).workers;
  expect(await window.tree("Jobs")).toContain(` · ${host}`);
  expect(worker.output.stderr).toMatch(/job 1\b/i);

  await window.command("Loreley: Stop Experiment Now");
  await eventually(() => window.notifications()).toEqual([expect.stringContaining("stopped after 2/12 jobs")]);
});
