// What Loreley itself costs. Usage: npm run bench:overhead [-- [job] [long] [busy] [--jobs N]]
import { execFileSync, execSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { clamp, median, sum } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";
import { EVALUATOR, git, withRepository, writeParams } from "./overhead/repository";
import { AS_SCHEDULER, beScheduler, timedRun } from "./overhead/timed-run";

const ROUNDS = 3;
const BUSY_PROCESSES = 8;
const WARM_UP_JOBS = 16;

function show(what, value, unit, target) {
  const isMet = !target || (value <= (target.atMost ?? Infinity) && value >= (target.atLeast ?? -Infinity));
  const verdict = target
    ? `  (target ${target.atMost ? `<= ${target.atMost}` : `>= ${target.atLeast}`}: ${isMet ? "met" : "MISSED"})`
    : "";
  console.log(`  ${what.padEnd(48)}${value.toFixed(2).padStart(9)} ${unit}${verdict}`);
  if (!isMet) process.exitCode = 1;
}

function timeMs(action) {
  const startMs = performance.now();
  action();
  return performance.now() - startMs;
}

/** What one would write without Loreley: no search, no store, and nothing synced to disk. */
function bareLoopMs(dir, jobs) {
  const root = git(dir, "rev-parse", "HEAD");
  const worktree = join(dir, "../loop");
  git(dir, "worktree", "add", "--quiet", "--detach", worktree);
  const job = (index) => {
    git(worktree, "reset", "--quiet", "--hard", root);
    git(worktree, "clean", "-fdxq");
    writeParams(worktree, index);
    git(worktree, "add", "--all");
    const commit = git(worktree, "commit-tree", git(worktree, "write-tree"), "-p", root, "-m", `Job ${index}`);
    git(worktree, "update-ref", `refs/loop/${index}`, commit);
    execSync(EVALUATOR, { cwd: worktree });
  };
  return sum(Array.from({ length: jobs }, (_, index) => timeMs(() => job(index)))) / jobs;
}

/** From the first result to the last, so the first checkout counts on neither side. Duplicates are not jobs done. */
function jobMs(dir, maxJobs, processes) {
  const { ingestedAtMs, jobs } = timedRun(dir, { maxJobs, processes });
  return (ingestedAtMs.at(-1) - ingestedAtMs[0]) / (jobs.succeeded - 1);
}

async function benchJob(jobs = 300) {
  for (const files of [10, 5000]) {
    console.log(`One job in a repository of ${files} files (${jobs} jobs, median of ${ROUNDS} alternating rounds)`);
    const [loop, one, usual] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      loop.push(await withRepository(files, {}, (dir) => bareLoopMs(dir, jobs)));
      one.push(await withRepository(files, {}, (dir) => jobMs(dir, jobs, 1)));
      usual.push(await withRepository(files, {}, (dir) => jobMs(dir, jobs, undefined)));
    }
    show("bare loop of six git commands", median(loop), "ms");
    show("Loreley, 1 process", median(one), "ms");
    show("Loreley, default processes", median(usual), "ms");
    show("Loreley with 1 process over the loop", median(one) / median(loop), "x", { atMost: 1 });
  }
}

function benchLong(jobs = 20_000) {
  console.log(`A run of ${jobs} jobs`);
  return withRepository(10, {}, (dir) => {
    const untouched = join(dir, "../untouched");
    cpSync(dir, untouched, { recursive: true });
    const { ingestedAtMs, peakMb } = timedRun(dir, { maxJobs: jobs });
    const part = Math.floor(jobs / 20);
    const perJobMs = (first) => (ingestedAtMs[first + part - 1] - ingestedAtMs[first]) / (part - 1);
    show(`a job of the first ${part}`, perJobMs(0), "ms");
    show(`a job of the last ${part}`, perJobMs(jobs - part), "ms");
    show("last over first", perJobMs(jobs - part) / perJobMs(0), "x", { atMost: 1.25 });
    show("the scheduler's peak memory", peakMb, "MB", { atMost: 400 });
    const statusMs = timeMs(() => execFileSync(process.execPath, [resolve("dist/cli.js"), "status"], { cwd: dir }));
    show("loreley status", statusMs / 1000, "s", { atMost: 2 });
    show("a resume, to its first result", timedRun(dir, { maxJobs: jobs + 1 }).ingestedAtMs[0] / 1000, "s", {
      atMost: 2,
    });
    for (const command of ["status", "log"]) {
      // In turns, since the machine's speed drifts.
      const pairs = Array.from({ length: 101 }, () => [untouched, dir].map((cwd) => timeMs(() => git(cwd, command))));
      show(`git ${command} in a copy from before`, median(pairs.map(([before]) => before)), "ms");
      show(`git ${command} afterwards`, median(pairs.map(([, after]) => after)), "ms");
    }
  });
}

function benchBusy(jobs = 800) {
  console.log(`${BUSY_PROCESSES} processes, ${jobs} jobs that sleep for a log-normal time (median 1 s, sigma 0.5)`);
  const random = new Random(0);
  const seconds = Array.from({ length: jobs }, () => Math.exp(0.5 * random.normal()).toFixed(3));
  const sleep =
    's=$(sed -n "$((LORELEY_JOB + 2))p" "$LORELEY_WORKSPACE/../seconds"); sleep $s; echo $LORELEY_JOB $s $(date +%s.%N) >> "$LORELEY_WORKSPACE/../slept"';
  const config = {
    evaluator: { command: `${sleep}; ${EVALUATOR}` },
    maxUnfinishedJobs: 4 * BUSY_PROCESSES,
    archive: { warmupJobs: WARM_UP_JOBS },
  };
  return withRepository(10, config, (dir) => {
    writeFileSync(join(dir, "../seconds"), [0, ...seconds, ""].join("\n"));
    const { ingestedAtMs } = timedRun(dir, { maxJobs: jobs, processes: BUSY_PROCESSES });
    const sleeps = readFileSync(join(dir, "../slept"), "utf8")
      .trim()
      .split("\n")
      .map((line) => {
        const [job, length, end] = line.split(" ").map(Number);
        return { job, length, start: end - length, end };
      });
    // The warm-up must end before any other job starts, and after the last start there is nothing left to hand out.
    const starts = sleeps.filter(({ job }) => job >= WARM_UP_JOBS).map(({ start }) => start);
    const [from, to] = [Math.min(...starts), Math.max(...starts)];
    const between = sum(sleeps.map(({ start, end }) => clamp(end, from, to) - clamp(start, from, to)));
    const percent = (slept, elapsed) => (100 * slept) / BUSY_PROCESSES / elapsed;
    show("asleep, from the warm-up's end to the last start", percent(between, to - from), "%");
    show(
      "asleep, over the whole run",
      percent(sum(sleeps.map(({ length }) => length)), ingestedAtMs.at(-1) / 1000),
      "%",
      { atLeast: 95 },
    );
  });
}

async function main() {
  if (process.argv[2] === AS_SCHEDULER) return beScheduler(JSON.parse(process.argv[3]));
  const parts = { job: benchJob, long: benchLong, busy: benchBusy };
  const { values, positionals } = parseArgs({ options: { jobs: { type: "string" } }, allowPositionals: true });
  const jobs = values.jobs === undefined ? undefined : Number(values.jobs);
  if (positionals.some((name) => !Object.hasOwn(parts, name)) || !(jobs === undefined || jobs >= 40)) {
    throw new Error(`The parts are ${Object.keys(parts).join(", ")}, and --jobs is at least 40.`);
  }
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) await parts[name](jobs);
}

main();
