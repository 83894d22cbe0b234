// The real scheduler and store in a simulated world: a disk in memory, a clock that skips idle time, and a fleet whose
// jobs are function calls. It needs no test runner, so benchmarks use it too.
import { createHash } from "node:crypto";
import { parseConfig } from "../../src/contract/config/parse";
import { Scheduler } from "../../src/scheduler/scheduler";
import { Store } from "../../src/store/store";
import { Views } from "../../src/views/views";

export const hashOf = (...parts) => createHash("sha1").update(JSON.stringify(parts)).digest("hex");
export const ROOT = hashOf("root");

export function memoryDisk(files = new Map()) {
  const versions = new Map();
  let version = 0;
  const put = (name, chunks) => {
    files.set(name, chunks);
    versions.set(name, ++version);
  };
  return {
    location: "memory",
    files,
    list: () => [...files.keys()],
    read: (name, fromByte = 0) => (files.has(name) ? Buffer.concat(files.get(name)).subarray(fromByte) : null),
    stamp: (name) => (files.has(name) ? String(versions.get(name)) : null),
    append(name, bytes) {
      if (files.has(name)) files.get(name).push(bytes);
      else put(name, [bytes]);
    },
    write: async (name, bytes) => put(name, [bytes]),
    sync: async () => {},
    syncFolder: async () => {},
    async rename(from, to) {
      put(to, files.get(from));
      files.delete(from);
    },
    remove: (name) => void files.delete(name),
  };
}

/** Time passes only when nothing else is left to do. */
export function simulatedClock() {
  let elapsedMs = 0;
  const timers = new Set();
  const schedule = (timer) => {
    timers.add(timer);
    return () => void timers.delete(timer);
  };
  const clock = {
    /** Added to what `now` says, as when the clock is set. */
    offsetMs: 0,
    now: () => elapsedMs + clock.offsetMs,
    yieldToEvents: async () => {},
    after: (delayMs, callback) => schedule({ dueMs: elapsedMs + delayMs, callback }),
    every: (intervalMs, callback) => schedule({ dueMs: elapsedMs + intervalMs, intervalMs, callback }),
    /** Fires the timers in order until `promise` settles. */
    async runUntil(promise, limitMs = 100 * 3_600_000) {
      let isSettled = false;
      const settle = () => {
        isSettled = true;
      };
      promise.then(settle, settle);
      for (await new Promise(setImmediate); !isSettled; await new Promise(setImmediate)) {
        if (timers.size === 0) continue;
        const timer = [...timers].reduce((first, other) => (other.dueMs < first.dueMs ? other : first));
        if (timer.dueMs > limitMs) throw new Error("The simulated run does not end");
        elapsedMs = timer.dueMs;
        if (timer.intervalMs) timer.dueMs += timer.intervalMs;
        else timers.delete(timer);
        timer.callback();
      }
      return promise;
    },
  };
  return clock;
}

/**
 * `work(job)` gives what a worker would find: `{content, metrics}` for a candidate, where equal contents are equal
 * trees, or `{failure}`, or `{setback}`; and optionally `genome`, `change`, `usage` and `durationMs`. `metrics` may be a
 * function, which is called for each measurement. The baseline is the job with the ordinal -1.
 */
export function simulatedFleet({ clock, processes, work }) {
  const running = new Map();
  let listener = null;
  const finish = (job) => {
    running.get(job.ordinal)?.();
    running.delete(job.ordinal);
  };
  const fleet = {
    /** The ordinals of the jobs that were measured, in order. */
    evaluated: [],
    /** Hands a report to the scheduler. A test may replace it, to lose, delay or double reports. */
    deliver: (report) => listener.report(report),
    /** Whether a job's heartbeats arrive. */
    isHeard: (_job) => true,
    start: async (given) => {
      listener = given;
    },
    freeSlots: () => processes - running.size,
    dispatch(job) {
      const found = work(job);
      const { ordinal, token } = job;
      const beat = () =>
        fleet.isHeard(job) &&
        listener.heartbeat({ ordinal, token, at: { host: "simulated", worker: 0, stage: "measuring" } });
      const candidate = found.content === undefined ? null : toCandidate(job, found);
      const granted = !candidate || job.skipClaim || listener.claim(job, candidate.tree, candidate.commit);
      const stopBeating = clock.every(2000, beat);
      const stopWorking = clock.after(found.durationMs ?? 100, async () => {
        const isEvaluated = await granted;
        if (isEvaluated && candidate) fleet.evaluated.push(ordinal);
        finish(job);
        fleet.deliver({
          ordinal,
          token,
          setback: found.setback ?? null,
          log: "",
          prompt: null,
          result: toResult(job, found, candidate, isEvaluated),
        });
        listener.freed();
      });
      running.set(ordinal, () => [stopBeating(), stopWorking()]);
    },
    cancel: finish,
    close: async () => {
      for (const ordinal of [...running.keys()]) finish({ ordinal });
    },
  };
  return fleet;
}

/** The commit that the simulated fleet makes of a job. */
export function commitOf({ ordinal, plan }, content) {
  return plan.variation.kind === "commit" ? plan.variation.commit : hashOf("commit", ordinal, plan.base, content);
}

function toCandidate(job, { content, genome, change = null }) {
  const { variation } = job.plan;
  const subject = `Job ${job.ordinal}`;
  return {
    commit: commitOf(job, content),
    tree: hashOf("tree", content),
    subject,
    files: [],
    genome: genome ?? variation.genome ?? [],
    change,
  };
}

function toResult(job, found, candidate, isEvaluated) {
  const measure = () => (typeof found.metrics === "function" ? found.metrics() : found.metrics);
  const rounds = isEvaluated && found.metrics ? Array.from({ length: job.rounds }, measure) : [];
  const measurement = { metrics: rounds[0], nonFinite: [], directions: {}, units: {}, summary: null };
  return {
    host: "simulated",
    durationMs: found.durationMs ?? 100,
    candidate,
    measurement: rounds.length > 0 ? { ...measurement, ...(job.rounds > 1 && { rounds }) } : null,
    failure: (isEvaluated && found.failure) || null,
    summary: null,
    usage: found.usage ?? null,
  };
}

/** Opens the store on `disk` and readies a run. `config` is the content of loreley.json; it needs no evaluator. */
export async function prepareSimulation({ config, work, processes = 4, disk = memoryDisk(), storeOptions, ...parts }) {
  const resolved = parseConfig(JSON.stringify({ evaluator: { command: "simulated" }, ...config }), "loreley.json");
  const clock = parts.clock ?? simulatedClock();
  const fleet = parts.fleet ?? simulatedFleet({ clock, processes, work });
  const store = await Store.open(disk, storeOptions);
  const notices = [];
  const scheduler = new Scheduler({
    config: resolved,
    root: ROOT,
    store,
    fleet,
    clock,
    inbox: { peek: () => [], remove: () => {} },
    runId: "simulated",
    keep: async () => {},
    saveTexts: () => {},
    notify: (notice) => notices.push(notice),
    ...parts,
  });
  const views = new Views(resolved, { state: store.state, isLive: true });
  const simulation = {
    clock,
    fleet,
    disk,
    store,
    scheduler,
    views,
    notices,
    async run() {
      await clock.runUntil(scheduler.run().finally(() => store.close()));
      return simulation;
    },
  };
  return simulation;
}

/** Runs to the end. The result's `views` gives status(), jobs(), islands() and front(). */
export async function simulate(options) {
  return (await prepareSimulation(options)).run();
}
