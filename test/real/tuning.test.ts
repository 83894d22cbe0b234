// Real programs, tuned through the files that they ship with. .ci/install-tuned-programs fetches both.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeRepository } from "../support/repository";

const PROGRAMS = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "loreley/tuned-programs");
const LONG = { timeout: 400_000 };

const changedLines = (patch) => patch.split("\n").filter((line) => /^[+-](?![+-]{2} )/.test(line));

test("bzip2 gets smaller by the flags in its own Makefile, and still passes its own tests", LONG, async () => {
  const source = join(PROGRAMS, "bzip2");
  const files = Object.fromEntries(readdirSync(source).map((name) => [name, readFileSync(join(source, name))]));
  const repo = makeRepository(files, {
    objectives: [{ name: "bytes", direction: "min" }],
    evaluator: {
      check: "make -j2 test",
      command: "strip bzip2",
      metrics: { bytes: { size: "bzip2" } },
    },
    genes: { Makefile: { CFLAGS: { type: "flags", options: [["-O1", "-O2", "-Os"], "-fno-inline"] } } },
    budget: { jobs: 4 },
  });
  const { best, baseline, jobs } = await repo.json("run");
  expect(jobs).toMatchObject({ succeeded: 4 });
  expect(best.objectives.bytes).toBeLessThan(0.9 * baseline.bytes);
  expect(changedLines((await repo.json("diff", "best")).patch)).toEqual([
    "-CFLAGS=-Wall -Winline -O2 -g $(BIGFILES)",
    expect.stringMatching(/^\+CFLAGS=-Wall -Winline -Os -g \$\(BIGFILES\)( -fno-inline)?$/),
  ]);

  await repo.json("apply", "best");
  execFileSync("sh", ["-c", "make -j2 test && strip bzip2"], { cwd: repo.dir, stdio: "pipe" });
  expect(readFileSync(repo.path("bzip2")).length).toBe(best.objectives.bytes);
});

test("Redis needs less memory by the values in its own config file", LONG, async () => {
  const command = [
    // These options keep the server inside the checkout, and off the network.
    "redis-server redis.conf --port 0 --unixsocket s --pidfile pid --logfile log --save '' &",
    "until redis-cli -s s ping >/dev/null 2>&1; do kill -0 $! || exit 1; sleep 0.05; done",
    'for key in a b c d e f g h; do seq 700 | sed "s/.*/HSET $key field& &/"; done | redis-cli -s s --pipe &&',
    "redis-cli -s s info memory; status=$?; redis-cli -s s shutdown; exit $status",
  ].join("\n");
  const repo = makeRepository(
    { "redis.conf": readFileSync(join(PROGRAMS, "redis.conf")) },
    {
      objectives: [{ name: "bytes", direction: "min" }],
      evaluator: { command, metrics: { bytes: { pattern: "used_memory:(\\d+)" } } },
      genes: {
        "redis.conf": {
          "hash-max-listpack-entries": { type: "int", min: 128, max: 2048, log: true },
          "auto-aof-rewrite-min-size": { type: "int", min: 16, max: 256, unit: "mb" },
          "maxmemory-samples": { type: "int", min: 3, max: 10, default: 5 },
          activerehashing: { type: "bool" },
        },
      },
      budget: { jobs: 20 },
    },
  );
  const { best, baseline, jobs } = await repo.json("run");
  expect(jobs).toMatchObject({ failed: 0 });
  expect(best.objectives.bytes).toBeLessThan(0.85 * baseline.bytes);
  expect((await repo.json("importance"))[0]).toMatchObject({ key: "hash-max-listpack-entries" });

  const written = changedLines((await repo.json("diff", "best")).patch).filter((line) => line.startsWith("+"));
  for (const line of written)
    expect(line).toMatch(/^\+(hash-\S+ \d+|auto-\S+ \d+mb|maxmemory-samples \d+|activerehashing no)$/);
  expect(Number(/^\+hash-max-listpack-entries (\d+)$/m.exec(written.join("\n"))[1])).toBeGreaterThanOrEqual(700);
});
