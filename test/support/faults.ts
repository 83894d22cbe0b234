// Seeded faults for the simulated world. However a run is disturbed, it must end as the undisturbed one does.
import assert from "node:assert/strict";
import { LEASE_MS } from "../../src/scheduler/leases";
import { Random } from "../../src/search/random";
import { mendResults } from "../../src/store/home/repair";
import { StoreReader } from "../../src/store/reader";
import { memoryDisk, prepareSimulation, simulatedClock, simulatedConfig, simulatedFleet } from "./simulation";

/** Small enough that snapshots happen during a run. */
const STORE_OPTIONS = { minJournalBytes: 8000 };

/**
 * A disk on which write number `failAt` goes wrong, and every later one too. `fault` is "kill" (the write is torn),
 * "full" (torn, with ENOSPC) or "power" (what was not synced is lost too, in part or whole).
 */
function faultyDisk(files, { failAt, fault, random }) {
  const disk = memoryDisk(new Map(files));
  const content = (name) => disk.read(name);
  /** By file, how many of its bytes are synced. A file is its array of chunks, which a rename keeps. */
  const syncedBytes = new Map([...disk.files].map(([name, file]) => [file, content(name).length]));
  /** The folder as it was after each change of names that is not synced yet. */
  let folders = [new Map(disk.files)];
  let writes = 0;

  const attempt = (write, tear = () => {}) => {
    if (faulty.hasFailed || ++writes === failAt) {
      if (!faulty.hasFailed) tear();
      faulty.hasFailed = true;
      throw Object.assign(new Error(fault), { code: fault === "full" ? "ENOSPC" : "EIO" });
    }
    write();
    if (String([...disk.files.keys()]) !== String([...folders.at(-1).keys()])) folders.push(new Map(disk.files));
  };
  const torn = (bytes) => bytes.subarray(0, random.int(0, bytes.length - 1));
  // Real writes take a while, during which the scheduler goes on.
  const later = async (action) => {
    if (random.chance(0.5)) await new Promise(setImmediate);
    action();
  };
  const faulty = {
    ...disk,
    hasFailed: false,
    writeCount: () => writes,
    append: (name, bytes) =>
      attempt(
        () => disk.append(name, bytes),
        () => disk.append(name, torn(bytes)),
      ),
    write: (name, bytes) =>
      later(() =>
        attempt(
          () => disk.write(name, bytes),
          () => disk.write(name, torn(bytes)),
        ),
      ),
    sync(name) {
      const [file, length] = [disk.files.get(name), content(name).length];
      return later(() => attempt(() => syncedBytes.set(file, length)));
    },
    syncFolder() {
      const synced = folders.at(-1);
      return later(() =>
        attempt(() => {
          folders = folders.slice(Math.max(0, folders.indexOf(synced)));
        }),
      );
    },
    rename: (from, to) => later(() => attempt(() => disk.rename(from, to))),
    remove: (name) => attempt(() => disk.remove(name)),
    /** The files that the next start finds. */
    survivors() {
      const isPowerCut = faulty.hasFailed && fault === "power";
      return new Map(
        [...(isPowerCut ? random.pick(folders) : disk.files)].map(([name, file]) => {
          const bytes = Buffer.concat(file);
          return [name, [isPowerCut ? bytes.subarray(0, random.int(syncedBytes.get(file) ?? 0, bytes.length)) : bytes]];
        }),
      );
    },
  };
  return faulty;
}

/** A small experiment with failures, constraints, twins, two islands, refits and migration, under either strategy. */
function scenario(seed) {
  const config = {
    seed,
    objectives: [
      { name: "gain", direction: "max" },
      { name: "cost", direction: "min" },
    ],
    constraints: [{ name: "cost", max: 8000 }],
    genes: { "params.json": { x: { type: "int", min: 0, max: 99 }, y: { type: "int", min: 0, max: 9 } } },
    islands: ["a", "b"],
    migrationIntervalJobs: 3,
    archive: { warmupJobs: 3, refitIntervalJobs: 4 },
    maxUnfinishedJobs: 5,
    budget: { jobs: 24 },
    ...(seed % 4 === 3 && { strategy: "generational", generational: { population: 5 } }),
  };
  const find = ({ plan }) => {
    const [x, y] = plan.variation.genome ?? [50, 9];
    // Neighbouring values of x give one tree, so that twins are in flight together.
    const rounded = x - (x % 10);
    const content = [rounded, y];
    if (y === 7) return { content, genome: [x, y], failure: { reason: "check-failed", detail: "Seven fails." } };
    return { content, genome: [x, y], metrics: { gain: rounded - (y - 3) ** 2, cost: rounded ** 2 } };
  };
  return { config, find };
}

/** What must not depend on faults or timing. */
function essence({ views }) {
  const jobs = views.jobs().map(({ durationMs, host, ...job }) => job);
  return JSON.parse(
    JSON.stringify({ state: views.status().state, jobs, islands: views.islands(), front: views.front() }),
  );
}

export async function undisturbedRun(seed) {
  const { config, find } = scenario(seed);
  const disk = faultyDisk(new Map(), { failAt: Infinity, fault: "kill", random: new Random(seed, "disk") });
  const simulation = await prepareSimulation({ config, work: find, processes: 1, disk, storeOptions: STORE_OPTIONS });
  return { essence: essence(await simulation.run()), writes: disk.writeCount() };
}

/** Loses, delays and doubles reports, and silences workers, though never so often that a job is rightly given up. */
function disturbFleet(fleet, clock, random, strikes, acknowledge) {
  const deliver = (report) => send(report).then(() => acknowledge(report.ordinal));
  const send = fleet.deliver;
  const strike = (ordinal) => {
    const count = strikes.get(ordinal) ?? 0;
    strikes.set(ordinal, count + 1);
    return count < 2;
  };
  fleet.deliver = (report) => {
    const fate = random.float();
    if (fate < 0.04 && strike(report.ordinal)) return;
    if (fate < 0.1 && strike(report.ordinal))
      return void clock.after(random.int(1, 2 * LEASE_MS), () => deliver(report));
    if (fate < 0.2) clock.after(random.int(0, 500), () => deliver(report));
    deliver(report);
  };
  const silent = new Map();
  fleet.isHeard = ({ token, ordinal }) => {
    if (!silent.has(token)) silent.set(token, random.chance(0.5) && strike(ordinal));
    return !silent.get(token);
  };
}

/** Runs and restarts until the experiment has finished. `firstFailure` fixes the first life's fault. */
export async function disturbedRun(seed, firstFailure = null) {
  const { config, find } = scenario(seed);
  const random = new Random(seed, "faults", firstFailure?.failAt ?? 0);
  /** The machine fails every check from some job on, until a run has said so and the user has mended it. */
  const hasOutage = !firstFailure && random.chance(0.4);
  let soundJobs = hasOutage ? random.int(0, 30) : Infinity;
  const work = (job) => ({
    ...find(job),
    ...(soundJobs-- <= 0 && { failure: { reason: "check-failed", detail: "No space left on device" } }),
    durationMs: random.chance(0.03) ? 1.5 * LEASE_MS : random.int(1, 600),
  });
  const rot = new Random(seed, "rot");
  const acknowledged = new Set();
  const strikes = new Map();
  let files = new Map();

  for (let life = 0; life < 40; life++) {
    const isCalm = firstFailure ? life > 0 : life >= 6;
    const failure = firstFailure ?? { failAt: random.int(1, 120), fault: random.pick(["kill", "power", "full"]) };
    const disk = faultyDisk(files, { ...failure, ...(isCalm && { failAt: Infinity }), random });
    const clock = simulatedClock();
    const fleet = simulatedFleet({ clock, processes: random.int(1, 6), work, config: simulatedConfig(config) });
    try {
      const simulation = await prepareSimulation({ config, clock, fleet, disk, storeOptions: STORE_OPTIONS });
      const { state } = simulation.store;
      // After an outage, failures are given back.
      const isMeasured = (ordinal) => state.jobs[ordinal]?.result && !(hasOutage && state.jobs[ordinal].result.failure);
      for (const ordinal of acknowledged)
        assert.ok(isMeasured(ordinal), `The reported result of job ${ordinal} was lost`);
      if (!firstFailure) {
        disturbFleet(
          fleet,
          clock,
          random,
          strikes,
          (ordinal) => !disk.hasFailed && isMeasured(ordinal) && acknowledged.add(ordinal),
        );
        if (random.chance(0.5)) slowDown(clock, random);
        if (!isCalm) interfere(simulation, random);
      }
      await simulation.run();
      if (!disk.hasFailed && simulation.views.status().state === "finished") {
        const reader = new StoreReader(disk);
        await reader.refresh();
        for (const part of ["jobs", "facts"]) {
          assert.deepEqual(reader.state[part], JSON.parse(JSON.stringify(state[part])), "The disk differs from memory");
        }
        return essence(simulation);
      }
    } catch (error) {
      const isOutage = /root .*No space left/s.test(error.message);
      if (!isOutage && (!disk.hasFailed || !/Cannot write/.test(error.message))) throw error;
      if (isOutage && !disk.hasFailed) soundJobs = Infinity;
    }
    files = disk.survivors();
    if (!firstFailure && rot.chance(0.3)) files = await rotAndRepair(files, rot, acknowledged);
  }
  throw new Error("The experiment never finished");
}

/** Flips one bit, and repairs if a reader notices. `git clean -x` may have taken the journal's copy away. */
async function rotAndRepair(files, random, acknowledged) {
  const names = [...files.keys()].filter((name) => !name.endsWith(".tmp") && files.get(name)[0].length > 100);
  if (names.length === 0) return files;
  const name = random.pick(names);
  const bytes = Buffer.concat(files.get(name));
  bytes[random.int(100, bytes.length - 1)] ^= 1 << random.int(0, 7);
  const home = memoryDisk(new Map([...files, [name, [bytes]]]));
  const isCleaned = name !== "experiment.db" && random.chance(0.5);
  try {
    await new StoreReader(home).refresh();
    // A broken last entry is taken for a torn one, and its job runs again.
    if (name !== "experiment.db") acknowledged.clear();
  } catch (error) {
    if (error.code !== "damaged") throw error;
    const { lostResults, mayHoldWrongValue } = await mendResults(home, memoryDisk(isCleaned ? new Map() : files));
    assert.ok(!mayHoldWrongValue && (isCleaned || lostResults === 0), "The repair lost what the copy had");
    if (isCleaned) acknowledged.clear();
  }
  return home.files;
}

/** Makes the scheduler's own work slow, so that results and requests arrive while the strategy is thinking. */
function slowDown(clock, random) {
  const { now } = clock;
  clock.now = () => {
    clock.offsetMs += Number(random.chance(0.2));
    return now();
  };
  clock.yieldToEvents = () => new Promise((resume) => clock.after(random.int(0, 100), resume));
}

/** What a user and a laptop do to a run. */
function interfere({ clock, scheduler }, random) {
  const sometime = (chance, action) => random.chance(chance) && clock.after(random.int(0, 4000), action);
  sometime(0.5, () => {
    clock.offsetMs += random.pick([-1, 1]) * random.int(1, 8 * 3_600_000);
  });
  // A freeze: no timer fires and no job goes on for longer than any lease.
  sometime(0.3, () => clock.freeze(random.int(LEASE_MS, 100 * LEASE_MS)));
  sometime(0.2, () => scheduler.request({ kind: "stop", now: random.chance(0.5) }));
  sometime(0.2, () => {
    scheduler.request({ kind: "pause" });
    clock.after(random.int(0, 3000), () => scheduler.request({ kind: "resume" }));
  });
}

export async function checkSeed(seed) {
  try {
    assert.deepEqual(await disturbedRun(seed), (await undisturbedRun(seed)).essence);
  } catch (error) {
    throw new Error(`Seed ${seed} failed; \`npm run simulate -- 1 ${seed}\` repeats it.\n${error.message}`, {
      cause: error,
    });
  }
}
