// What a hosted Redis does to its clients: it fills up, has ACLs, fails over, and routes by the TLS server name.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { notes } from "../../fleet/harness";
import { openFolder, TUNING, tuningRepository, until } from "../../support/repository";
import { startRedis } from "./redis";

const command =
  'if [ "$LORELEY_JOB" -ge 0 ]; then echo "$LORELEY_JOB" >> "$HOME/started"; while [ -e "$HOME/hold" ]; do sleep 0.1; done; fi; sh score.sh';
const CONFIG = { ...TUNING.config, evaluator: { command }, budget: { jobs: 4 } };

async function redisForTest() {
  const redis = await startRedis();
  onTestFinished(() => redis.kill());
  return { ...redis, call: (...words) => redis.ask((client) => client.call(...words)) };
}

/** Passes each new connection on to the port that `route` gives then, as a service's one address does. */
async function startProxy(route, tls?) {
  const pass = (client) => {
    const port = route(client);
    if (!port) return client.destroy();
    const server = connect(port, "127.0.0.1");
    client
      .on("error", () => server.destroy())
      .pipe(server.on("error", () => client.destroy()))
      .pipe(client);
  };
  const proxy = (tls ? createTlsServer(tls, pass) : createServer(pass)).listen(0, "127.0.0.1");
  onTestFinished(() => void proxy.close());
  await once(proxy, "listening");
  return proxy.address().port;
}

/** Resolves once a worker is in the middle of the first job, where it stays until `release`. */
async function startHeldRun(env) {
  const repo = tuningRepository(CONFIG);
  const clone = openFolder();
  clone.git("clone", "--quiet", "--no-local", repo.dir, ".");
  clone.configure(CONFIG);
  writeFileSync(join(clone.env.HOME, "hold"), "");
  const scheduler = repo.start(["scheduler", "--json"], { env });
  const worker = clone.start(["worker", "--processes", "1"], { env });
  await until(() => {
    for (const { child, output } of [scheduler, worker]) if (child.exitCode !== null) throw new Error(output.stderr);
    return notes(clone, "started").length > 0;
  });
  return {
    worker,
    clone,
    release: () => rmSync(join(clone.env.HOME, "hold")),
    async expectToFinish() {
      const { code, stdout, stderr } = await Promise.race([scheduler.exited, worker.exited]);
      expect(code, stderr).toBe(0);
      expect(JSON.parse(stdout)).toMatchObject({ state: "finished", jobs: { total: 4, failed: 0 } });
      expect(notes(clone, "started")).toEqual(["0", "1", "2", "3"]);
      worker.child.kill("SIGINT");
      expect((await worker.exited).code).toBe(0);
    },
  };
}

test("a result that a full Redis refuses is sent when there is room", async () => {
  const redis = await redisForTest();
  const run = await startHeldRun({ LORELEY_QUEUE: redis.url });
  await redis.call("config", "set", "maxmemory", "1");
  await until(() => run.worker.output.stderr.includes("OOM"));
  run.release();
  await until(() => run.clone.read(".loreley/default/logs/worker-0.log").includes("job 0: measured"));
  const refusals = async () => Number(/errorstat_OOM:count=(\d+)/.exec(await redis.call("info", "errorstats"))[1]);
  const before = await refusals();
  await until(async () => (await refusals()) > before + 20);
  await redis.call("config", "set", "maxmemory", "0");
  await run.expectToFinish();
  expect(run.worker.output.stderr.match(/OOM/g)).toHaveLength(1);
});

test("a user with no channels and no INFO can run, over TLS with a server name; one with no keys is told", async () => {
  const redis = await redisForTest();
  await redis.call("acl", "setuser", "some", "on", ">pass", "~loreley:*", "resetchannels", "+@all", "-@dangerous");
  await redis.call("acl", "setuser", "none", "on", ">pass", "~other:*", "+@all");
  const repo = tuningRepository(CONFIG);
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(repo.outside, name));
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  const request = ["req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", key, "-out", cert, ...subject];
  execFileSync("openssl", request, { stdio: "pipe" });
  const tls = { key: readFileSync(key), cert: readFileSync(cert) };
  const port = await startProxy(({ servername }) => servername === "localhost" && redis.port, tls);
  const envOf = (user) => ({ LORELEY_QUEUE: `rediss://${user}:pass@localhost:${port}`, NODE_EXTRA_CA_CERTS: cert });

  const run = await startHeldRun(envOf("some"));
  run.release();
  await run.expectToFinish();
  for (const role of ["scheduler", "worker"]) {
    const { code, stderr } = await repo.start([role], { env: envOf("none") }).exited;
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/NOPERM.*\nGive its user the keys/) });
  }
});

test("the scheduler and its workers follow a failover", async () => {
  const [first, second] = [await redisForTest(), await redisForTest()];
  await first.call("config", "set", "repl-diskless-sync-delay", "0");
  await second.call("config", "set", "repl-diskless-load", "swapdb");
  await second.call("replicaof", "127.0.0.1", first.port);
  let master = first;
  const run = await startHeldRun({ LORELEY_QUEUE: `redis://127.0.0.1:${await startProxy(() => master.port)}` });
  await until(async () => (await second.call("info", "replication")).includes("master_link_status:up"));
  await first.call("failover");
  master = second;
  await until(async () => (await first.call("role"))[0] === "slave");
  run.release();
  await run.expectToFinish();
});
