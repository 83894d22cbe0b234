// The real scheduler and store in a simulated world: a disk in memory, a clock that skips idle time, and a fleet whose
// jobs are function calls. It needs no test runner, so benchmarks use it too.

import { createHash } from "node:crypto";
import { parseConfig } from "../../src/contract/config/parse";
import { repeatRuns } from "../../src/evaluation/measure";
import { Scheduler } from "../../src/scheduler/scheduler";
import { NO_FACTS } from "../../src/search/standings/facts";
import { Store } from "../../src/store/store";
import { Views } from "../../src/views/views";
import { toEdit, withEdits } from "../../src/worker/candidate";
import { measureJob } from "../../src/worker/measure";

export const hashOf = (...parts) => createHash("sha1").update(JSON.stringify(parts)).digest("hex");
export const ROOT = hashOf("root");
const HOST = "simulated";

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
    freeze(durationMs) {
      for (const timer of timers) timer.dueMs += durationMs;
    },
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
 * trees, or `{failure}`, or `{setback}`; and optionally `genome`, `change`, `usage`, `durationMs`, and a graft's
 * `applied` and `clashes`. `metrics` may be a function, which is told for each run whether it is a screen. The baseline is the job
 * with the ordinal -1. Jobs that measure a candidate again do not reach `work`.
 */
export function simulatedFleet({ clock, processes, work, config, evaluators = new Map(), measurementMs = 0 }) {
  const running = new Map();
  let listener = null;
  const finish = (job) => {
    running.get(job.ordinal)?.();
    running.delete(job.ordinal);
  };
  const fleet = {
    /** The ordinals of the jobs that were measured, in order. */
    evaluated: [],
    /** How often the evaluator ran. */
    measurements: 0,
    screens: 0,
    /** Hands a report to the scheduler. A test may replace it, to lose, delay or double reports. */
    deliver: (report) => listener.report(report),
    /** Whether a job's heartbeats arrive. */
    isHeard: (_job) => true,
    start: async (given) => {
      listener = given;
    },
    freeSlots: () => processes - running.size,
    dispatch(job) {
      const { ordinal, token } = job;
      const beat = () =>
        fleet.isHeard(job) && listener.heartbeat({ ordinal, token, at: { host: HOST, worker: 0, stage: "measuring" } });
      const stops = [clock.every(2000, beat)];
      const stop = () => stops.forEach((cancel) => void cancel());
      running.set(ordinal, stop);
      const wait = (delayMs) =>
        new Promise((resume) => running.get(ordinal) === stop && stops.push(clock.after(delayMs, resume)));
      simulateJob(job, wait).then((report) => {
        if (running.get(ordinal) !== stop) return;
        finish(job);
        fleet.deliver(report);
        listener.freed();
      });
    },
    cancel: finish,
    close: async () => {
      for (const ordinal of [...running.keys()]) finish({ ordinal });
    },
  };
  async function simulateJob(job, wait) {
    const { ordinal, token, plan } = job;
    const isAgain = plan.variation.kind === "remeasure";
    const found = isAgain ? { durationMs: 1 } : await work(job);
    const candidate = found.content === undefined ? null : toCandidate(job, found);
    const commit = isAgain ? plan.base : (candidate?.commit ?? null);
    const isNew = !candidate || ordinal < 0 || (await listener.claim(job, candidate.tree, commit));
    if (candidate && found.metrics && !evaluators.has(commit)) evaluators.set(commit, found.metrics);
    const durationMs = found.durationMs ?? 100;
    await wait(durationMs);

    if (isNew && commit) fleet.evaluated.push(ordinal);
    const isMeasured = isNew && commit && !found.failure && evaluators.has(commit);
    const measured = isMeasured ? await measureJob(config, job, commit, measurerOf(commit)) : NO_FACTS;
    const { measurements } = measured;
    const inFull = measurements.filter(({ purpose }) => purpose === "search");
    if (isMeasured && measurementMs)
      await wait(measurementMs * (inFull.length + Number(Boolean(inFull[0]?.reference))));
    const edits = candidate?.edits.includes(ordinal) ? [toEdit(job, candidate, null)] : [];
    const checks = (found.clashes ?? []).map((clash) => {
      return {
        commit: plan.base,
        name: "applies",
        result: "failed",
        detail: null,
        ran: null,
        job: ordinal,
        timeMs: 0,
        clash,
      };
    });
    const facts = { candidates: candidate ? [candidate] : [], edits, measurements, checks };
    const failure = (isNew && found.failure) || measured.failure || null;
    const result = { host: HOST, durationMs, commit, failure, summary: null, usage: found.usage ?? null, facts };
    return { ordinal, token, setback: found.setback ?? null, log: "", prompt: null, result };
  }

  function measurerOf(first) {
    let loaded = first;
    return {
      host: HOST,
      now: () => 0,
      log() {},
      async switchTo(commit) {
        loaded = commit;
        return null;
      },
      measure({ isScreen, repeats = config.evaluator.repeats, isEnough }) {
        const runOnce = async () => {
          fleet[isScreen ? "screens" : "measurements"]++;
          const evaluator = evaluators.get(loaded);
          const metrics = typeof evaluator === "function" ? evaluator(isScreen) : evaluator;
          const measurement = { metrics, nonFinite: [], directions: {}, units: {}, summary: null };
          return { measurement, runMs: isScreen ? RUN_MS.screen : RUN_MS.full };
        };
        return repeatRuns(runOnce, repeats, isEnough);
      },
    };
  }

  return fleet;
}

/** What a run says it took. The simulated clock does not wait for it. */
export const RUN_MS = { full: 1000, screen: 100 };

/** The commit that the simulated fleet makes of a job. */
export function commitOf({ ordinal, plan }, content) {
  return plan.variation.kind === "commit" ? plan.variation.commit : hashOf("commit", ordinal, plan.base, content);
}

function toCandidate(job, { content, genome, change = null, applied }) {
  const { ordinal, plan, inherited } = job;
  const { kind, tuning } = plan.variation;
  const isEdit = kind === "agent" || (kind === "commit" && change !== null);
  const added = kind === "graft" ? (applied ?? plan.variation.edits) : isEdit ? [ordinal] : [];
  return {
    commit: commitOf(job, content),
    tree: hashOf("tree", content),
    origin: ordinal < 0 ? "root" : kind === "commit" ? "add" : "job",
    job: ordinal < 0 ? null : ordinal,
    parent: ordinal < 0 ? null : plan.base,
    subject: `Job ${ordinal}`,
    files: [],
    genome: genome ?? plan.variation.genome ?? [],
    change,
    edits: withEdits(job, added).edits,
    tuning: ordinal < 0 || isEdit || kind === "graft" ? (tuning ?? inherited.tuning) : ordinal,
  };
}

/** `config` is the content of loreley.json; it needs no evaluator. */
export function simulatedConfig(config) {
  return parseConfig(JSON.stringify({ evaluator: { command: "simulated" }, ...config }), "loreley.json");
}

/** Opens the store on `disk` and readies a run. A run that resumes under noise needs the `evaluators` of the one before. */
export async function prepareSimulation(options) {
  const {
    config,
    work,
    processes = 4,
    disk = memoryDisk(),
    storeOptions,
    evaluators,
    measurementMs,
    ...parts
  } = options;
  const resolved = simulatedConfig(config);
  const clock = parts.clock ?? simulatedClock();
  const fleet = parts.fleet ?? simulatedFleet({ clock, processes, work, config: resolved, evaluators, measurementMs });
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
