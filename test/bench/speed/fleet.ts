// The Redis fleet on one machine, with workers in separate clones: its speed-up, and where the scheduler is the limit.
// Usage: npm run bench:fleet -- [SECONDS_PER_EVALUATION] [JOBS_PER_PROCESS]. Needs redis-server, and Linux for CPU times.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadExperiment } from "../../../src/views/load";
import { ExperimentWatch } from "../../../src/views/watch";
import { startRedis } from "../../real/queue/redis";

const [SECONDS = 4, JOBS_PER_PROCESS = 12] = process.argv.slice(2).map(Number);
const TICKS_PER_SECOND = 100;

/** The CPU seconds of a process and of the children that it has waited for. */
function cpuSecondsOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "latin1").split(") ")[1].split(" ");
  const [own, children] = [11, 13].map(
    (place) => (Number(fields[place]) + Number(fields[place + 1])) / TICKS_PER_SECOND,
  );
  return { own, children };
}

function makeClones(scratch, { clones, processes, jobs, seconds }) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], { cwd: scratch });
  git("init", "--quiet", "0");
  writeFileSync(join(scratch, "0/params.env"), "X=5000\nY=5000\n");
  git("-C", "0", "add", ".");
  git("-C", "0", "commit", "--quiet", "--message", "Root");
  const gene = { type: "int", min: 0, max: 10_000 };
  const pause = seconds > 0 ? `[ "$LORELEY_JOB" -lt 0 ] || sleep ${seconds}; ` : "";
  const config = {
    objectives: [
      { name: "gain", direction: "max" },
      { name: "cost", direction: "min" },
    ],
    evaluator: {
      command: `${pause}. ./params.env; echo "METRIC gain=$((X - (Y - 3000) * (Y - 3000) / 1000))"; echo "METRIC cost=$((X * X))"`,
    },
    genes: { "params.env": { X: gene, Y: gene } },
    archive: { warmupJobs: 4 * clones * processes },
    maxUnfinishedJobs: 4 * clones * processes,
    budget: { jobs },
  };
  return Array.from({ length: clones + 1 }, (_, index) => {
    if (index > 0) git("clone", "--quiet", "--no-local", "0", String(index));
    writeFileSync(join(scratch, `${index}/loreley.json`), JSON.stringify(config));
    return join(scratch, String(index));
  });
}

/** Rates are taken between the ends of the second and of the last but one job of each process, when all are busy. */
async function measure(url, shape) {
  const scratch = mkdtempSync(join(tmpdir(), "loreley-bench-"));
  const [home, ...clones] = makeClones(scratch, shape);
  const start = (cwd, ...args) =>
    spawn(process.execPath, [resolve("dist/cli.js"), ...args, "--queue", url], { cwd, stdio: "ignore" });
  const workers = clones.map((clone) => start(clone, "worker", "--processes", String(shape.processes)));
  const scheduler = start(home, "scheduler");
  const ended = [scheduler, ...workers].map((child) => once(child, "exit"));
  try {
    const watch = new ExperimentWatch(await loadExperiment(join(home, "loreley.json")));
    const reach = async (count) => {
      for (; scheduler.exitCode === null; await sleep(50)) {
        await watch.refresh();
        const done = watch.state.jobs.filter(({ result }) => result).length;
        if (done >= count) return { done, seconds: performance.now() / 1000, ...cpuSecondsOf(scheduler.pid) };
      }
      throw new Error("The scheduler ended early");
    };
    const margin = shape.clones * shape.processes;
    const [from, to] = [await reach(2 * margin), await reach(shape.jobs - margin)];
    const perJobMs = (key) => (1000 * (to[key] - from[key])) / (to.done - from.done);
    await ended[0];
    return { jobsPerSecond: 1000 / perJobMs("seconds"), schedulerMs: perJobMs("own"), gitMs: perJobMs("children") };
  } finally {
    for (const child of [scheduler, ...workers]) child.kill("SIGTERM");
    await Promise.all(ended);
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function main() {
  const redis = await startRedis();
  try {
    const one = await measure(redis.url, { clones: 1, processes: 1, jobs: 8, seconds: SECONDS });
    const many = await measure(redis.url, { clones: 4, processes: 8, jobs: 32 * JOBS_PER_PROCESS, seconds: SECONDS });
    const share = many.jobsPerSecond / (32 * one.jobsPerSecond);
    console.log(
      `An evaluator that sleeps ${SECONDS} s: ${one.jobsPerSecond.toFixed(3)} jobs/s on 1 process, ${many.jobsPerSecond.toFixed(2)} on 32.`,
    );
    console.log(`That is ${(100 * share).toFixed(1)}% of linear speed-up (target: 90%).`);
    if (share < 0.9) process.exitCode = 1;

    const { jobsPerSecond, schedulerMs, gitMs } = await measure(redis.url, {
      clones: 1,
      processes: 4,
      jobs: 1000,
      seconds: 0,
    });
    console.log(
      `An evaluator that only prints: ${jobsPerSecond.toFixed(0)} jobs/s, with Redis and the workers on the same cores.`,
    );
    console.log(
      `A job costs the scheduler ${schedulerMs.toFixed(1)} ms of CPU, and its git processes ${gitMs.toFixed(1)} ms.`,
    );
    console.log(`So one core saturates at about ${(1000 / (schedulerMs + gitMs)).toFixed(0)} jobs/s.`);
  } finally {
    await redis.kill();
  }
}

main();
