import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { QueueWorker } from "../../../src/fleet/redis/queue-worker";
import { RedisFleet } from "../../../src/fleet/redis/redis-fleet";
import { createBundle } from "../../../src/git/bundle";
import { localFleet, startFleet } from "../../fleet/harness";
import { describeFleet } from "../../fleet/suite";
import { tuningRepository } from "../../support/repository";
import { startRedis } from "./redis";

let redis = null;
let experiments = 0;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.kill());

/** The scheduler's end in the test's repository, and a worker in a clone of it. */
async function redisFleet(repo, { processes, env, ...given }) {
  const experiment = { ...given.experiment, config: { ...given.experiment.config, name: `suite-${experiments++}` } };
  const dir = join(repo.outside, "clone");
  repo.git("clone", "--quiet", "--no-local", ".", dir);
  const stateDir = join(dir, ".loreley/default");
  mkdirSync(stateDir, { recursive: true });
  const remote = { ...experiment, workspace: { ...experiment.workspace, dir, top: dir, stateDir } };
  const worker = await QueueWorker.start({
    url: redis.url,
    experiment: remote,
    processes,
    fleet: localFleet(repo, { experiment: remote, processes, env }),
    checkSetUp: async () => null,
    keep: async () => {},
    finished() {},
    inform() {},
  });
  onTestFinished(() => {
    worker.stop({ now: true });
    return worker.done;
  });
  const fleet = await RedisFleet.connect(redis.url, experiment, repo.git("rev-parse", "HEAD"));
  const start = fleet.start.bind(fleet);
  fleet.start = (listener) => start({ isCurrent: () => true, baseline() {}, inform() {}, ...listener });
  return fleet;
}

describeFleet("the Redis fleet", redisFleet);

test("an agent's commit travels back, unless it is larger than the limit", async () => {
  const command =
    'head -c "$(cat "$HOME/size")" /dev/urandom > a.bin; head -c "$(cat "$HOME/size")" /dev/urandom > b.bin';
  const repo = tuningRepository();
  const { agent } = await startFleet(redisFleet, repo, { agents: [{ type: "command", command }] });
  writeFileSync(join(repo.env.HOME, "size"), "1000");
  expect(repo.git("cat-file", "-s", `${(await agent()).candidate.commit}:a.bin`)).toBe("1000");
  writeFileSync(join(repo.env.HOME, "size"), "9000000");
  expect(await agent()).toMatchObject({
    candidate: null,
    failure: { detail: expect.stringContaining("the queue carries at most 16 MiB") },
  });
});

test("git itself reads our bundles", async () => {
  const repo = tuningRepository();
  const root = repo.git("rev-parse", "HEAD");
  const clone = join(repo.outside, "clone");
  repo.git("clone", "--quiet", "--no-local", ".", clone);
  const commit = repo.commit({ "new.txt": "new" });
  writeFileSync(join(clone, "sent.bundle"), await createBundle(repo.dir, [commit], [root]));
  execFileSync("git", ["fetch", "--quiet", "sent.bundle", `refs/loreley/bundle/${commit}`], {
    cwd: clone,
    env: repo.env,
  });
  expect(repo.git("-C", clone, "show", `${commit}:new.txt`)).toBe("new");
});
