import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { notes } from "../../fleet/harness";
import { openFolder, TUNING, tuningRepository, until } from "../../support/repository";
import { startRedis } from "./redis";

/** While `$HOME/hold` exists, a job that starts waits, so that a test can strike in the middle of one. */
const command =
  'if [ "$LORELEY_JOB" -ge 0 ]; then echo "$LORELEY_JOB" >> "$HOME/started"; while [ -e "$HOME/hold" ]; do sleep 0.1; done; fi; sh score.sh';
const CONFIG = { ...TUNING.config, seed: 3, evaluator: { command }, maxUnfinishedJobs: 6, budget: { jobs: 30 } };

async function redisFor(options) {
  const redis = await startRedis(options);
  onTestFinished(() => redis.kill());
  return redis;
}

/** A clone with a home and a temporary folder of its own, as another machine would have. */
function cloneOf(repo, config = CONFIG) {
  const clone = openFolder();
  clone.git("clone", "--quiet", "--no-local", repo.dir, ".");
  clone.configure(config);
  return {
    ...clone,
    started: () => notes(clone, "started"),
    hold: () => writeFileSync(join(clone.env.HOME, "hold"), ""),
    release: () => execFileSync("rm", [join(clone.env.HOME, "hold")]),
    work: (url, processes = 1, env = {}) =>
      clone.start(["worker", "--queue", url, "--processes", String(processes)], { env }),
  };
}

const schedule = (repo, url) => repo.start(["scheduler", "--queue", url, "--json"]);
const commitsOf = async (repo) => (await repo.json("jobs")).map(({ commit, state }) => `${commit} ${state}`);
const childrenOf = ({ child }) =>
  execFileSync("ps", ["-o", "pid=,args=", "--ppid", String(child.pid)], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes("worker.js"))
    .map((line) => Number.parseInt(line, 10));

let localCommits = null;
async function expectAsLocal(repo, scheduler) {
  const { code, stderr } = await scheduler.exited;
  expect(code, stderr).toBe(0);
  if (!localCommits) {
    const local = tuningRepository(CONFIG);
    await local.json("run", "--processes", "2");
    localCommits = await commitsOf(local);
    expect(localCommits).toHaveLength(30);
  }
  expect(await commitsOf(repo)).toEqual(localCommits);
  repo.git("gc", "--quiet", "--prune=now");
  expect(repo.git("fsck", "--no-dangling")).toBe("");
}

test("a run gives a local one's commits though one worker is killed and another frozen", {
  timeout: 400_000,
}, async () => {
  const { url, ask } = await redisFor();
  const repo = tuningRepository(CONFIG);
  const [killed, frozen, steady] = [cloneOf(repo), cloneOf(repo), cloneOf(repo)];
  killed.hold();
  frozen.hold();
  const workers = [killed.work(url), frozen.work(url)];
  await until(() => workers.every(({ output }) => output.stderr.includes("Waiting for the scheduler")));
  const scheduler = schedule(repo, url);
  await until(() => killed.started().length > 0 && frozen.started().length > 0);
  const status = await until(() => repo.json("status").then((status) => status.workers.length === 2 && status));
  expect(status.workers.map(({ job }) => String(job)).sort()).toEqual(
    [...killed.started(), ...frozen.started()].sort(),
  );
  expect(status.workers[0].host).toBeTruthy();

  workers[0].child.kill("SIGKILL");
  const sleepers = [workers[1].child.pid, ...childrenOf(workers[1])];
  for (const pid of sleepers) process.kill(pid, "SIGSTOP");
  steady.hold();
  const latecomer = steady.work(url, 6);
  // BullMQ notices both stalled jobs and hands them to the worker that came last.
  await until(() => [killed, frozen].every((clone) => steady.started().includes(clone.started()[0])), 180_000);
  frozen.release();
  for (const pid of sleepers) process.kill(pid, "SIGCONT");
  steady.release();
  await expectAsLocal(repo, scheduler);

  expect((await repo.json("jobs")).every(({ host }) => host)).toBe(true);
  for (const worker of [workers[1], latecomer]) {
    worker.child.kill("SIGINT");
    expect((await worker.exited).code).toBe(0);
  }
  expect((await ask((client) => client.keys("*"))).length).toBeLessThan(10);
  expect([
    existsSync(steady.path(".loreley/default/experiment.db")),
    steady.git("for-each-ref", "refs/loreley"),
  ]).toEqual([false, ""]);
});

test("a result outlasts a killed scheduler, and a Redis that restarts empty loses nothing", {
  timeout: 400_000,
}, async () => {
  const redis = await redisFor();
  const repo = tuningRepository(CONFIG);
  const clone = cloneOf(repo);
  clone.hold();
  const worker = clone.work(redis.url, 2);
  const first = schedule(repo, redis.url);
  await until(() => clone.started().length === 2);
  first.child.kill("SIGKILL");
  await first.exited;
  clone.release();
  await until(() => /job 0: measured/.test(worker.output.stderr) && /job 1: measured/.test(worker.output.stderr));

  clone.hold();
  const second = schedule(repo, redis.url);
  await until(async () => {
    const { jobs, workers } = await repo.json("status");
    return jobs.succeeded >= 2 && workers.length > 0;
  });
  await redis.kill();
  await until(() => second.output.stderr.includes("Lost the connection"));
  await redis.start();
  clone.release();
  await expectAsLocal(repo, second);
  expect(
    clone
      .started()
      .filter((ordinal) => Number(ordinal) < 2)
      .sort(),
  ).toEqual(["0", "1"]);
});

test("experiments of one name share a Redis over TLS, its password stays secret, and hosts that disagree are named", async () => {
  const other = tuningRepository(
    { ...TUNING.config, budget: { jobs: 3 } },
    { "score.sh": "echo METRIC gain=1000; echo METRIC cost=1" },
  );
  const tls = { cert: join(other.outside, "cert.pem"), key: join(other.outside, "key.pem") };
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync(
    "openssl",
    ["req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", tls.key, "-out", tls.cert, ...subject],
    { stdio: "pipe" },
  );
  const { url } = await redisFor({ password: "s3cr3t/p@ss", tls });
  const env = { LORELEY_QUEUE: url, NODE_EXTRA_CA_CERTS: tls.cert };
  const evaluator = {
    command:
      'env; while [ "$LORELEY_JOB" -ge 0 -a -e "$HOME/hold" ]; do sleep 0.1; done; sh score.sh | sed "s/gain=/gain=$SLOWER/"',
  };
  const config = { ...TUNING.config, evaluator, budget: { jobs: 4 } };
  const repo = tuningRepository(config);

  const schedulers = [repo, other].map((each) => each.start(["scheduler", "--json"], { env }));
  await until(() =>
    schedulers.every(({ output }) => output.stderr.includes("Waiting for workers on rediss://127.0.0.1")),
  );
  const clones = [cloneOf(repo, config), cloneOf(repo, config), cloneOf(other, TUNING.config)];
  for (const clone of clones.slice(0, 2)) clone.hold();
  const workers = clones.map((clone, index) =>
    clone.start(["worker", "--processes", "1"], { env: { ...env, SLOWER: index === 1 ? "-" : "" } }),
  );
  await until(() => /baselines disagree beyond noise: the root's "gain"/.test(schedulers[0].output.stderr));
  expect(JSON.parse((await schedulers[1].exited).stdout)).toMatchObject({
    state: "finished",
    baseline: { gain: 1000 },
    jobs: { succeeded: 3 },
  });
  for (const clone of clones.slice(0, 2)) clone.release();
  expect(JSON.parse((await schedulers[0].exited).stdout)).toMatchObject({
    state: "finished",
    baseline: { cost: 2500 },
  });

  const wrong = await repo.start(["scheduler", "--queue", url.replace("s3cr3t", "s3cr3t-not")], { env }).exited;
  const malformed = await repo.start(["worker", "--queue", "redis://:s3cr3t/x@127.0.0.1"]).exited;
  expect([wrong, malformed]).toMatchObject([
    { code: 1, stderr: expect.stringContaining("WRONGPASS") },
    { code: 2, stderr: expect.stringContaining("URL is not valid") },
  ]);
  const stored = [repo, ...clones].flatMap((each) =>
    readdirSync(each.path(".loreley"), { recursive: true })
      .map((name) => each.path(`.loreley/${name}`))
      .flatMap((path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : [])),
  );
  expect(stored.join()).toContain("LORELEY_COMMIT=");
  expect(
    JSON.stringify([stored, wrong, malformed, ...[...schedulers, ...workers].map(({ output }) => output)]),
  ).not.toContain("s3cr3t");
});

test("a worker refuses another config or a missing root, and ends with its siblings when a process dies", async () => {
  const { url } = await redisFor();
  const repo = tuningRepository(CONFIG);
  const stale = cloneOf(repo);
  const root = repo.commit({ "later.txt": "" });
  const scheduler = schedule(repo, url);
  const different = cloneOf(repo, { ...CONFIG, evaluator: { command: "true" }, seed: 4, budget: { jobs: 1 } });
  expect(await Promise.all([stale.work(url).exited, different.work(url).exited])).toMatchObject([
    { code: 2, stderr: expect.stringContaining(`lacks the scheduler's root commit ${root}`) },
    { code: 2, stderr: expect.stringContaining("differs from the scheduler's in: seed, evaluator.command.") },
  ]);

  const clone = cloneOf(repo);
  clone.hold();
  const worker = clone.work(url, 2);
  await until(() => clone.started().length === 2);
  const [victim, sibling] = childrenOf(worker);
  process.kill(victim, "SIGKILL");
  expect(await worker.exited).toMatchObject({ code: 1, stderr: expect.stringContaining("was killed by SIGKILL") });
  expect(() => process.kill(sibling, 0)).toThrow();

  // With no worker left, a stop takes the queued jobs back instead of waiting for them.
  await until(() => scheduler.output.stderr.includes("gave up"));
  await repo.json("stop");
  expect(JSON.parse((await scheduler.exited).stdout)).toMatchObject({ state: "stopped", jobs: { failed: 0 } });
});
