import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { Random } from "../../src/search/random";
import { folderDisk } from "../../src/store/disk";
import { StoreReader } from "../../src/store/reader";
import { tuningRepository, until } from "../support/repository";

/** Notes each evaluation as it starts, then takes a random time: the shell's PID decides it. */
const command = 'echo "$LORELEY_JOB" >> "$HOME/evaluations"; sleep "0.0$(($$ % 9))"; sh score.sh';

export function experiment(jobs, maxUnfinishedJobs) {
  const search = {
    seed: 7,
    islands: ["a", "b"],
    migrationIntervalJobs: 5,
    archive: { warmupJobs: 8, refitIntervalJobs: 6 },
  };
  return tuningRepository({ ...search, evaluator: { command }, maxUnfinishedJobs, budget: { jobs } });
}

export async function outcome(repo) {
  const jobs = (await repo.json("jobs")).map(({ commit, base, inspirations, operator, reason }) => ({
    commit,
    base,
    inspirations,
    operator,
    reason,
  }));
  return { jobs, elites: await repo.json("elites") };
}

export function evaluationsOf(repo) {
  const path = join(repo.env.HOME, "evaluations");
  return existsSync(path)
    ? readFileSync(path, "utf8")
        .trim()
        .split("\n")
        .map(Number)
        .filter((ordinal) => ordinal >= 0)
    : [];
}

/** The processes whose environment holds this repository's TMPDIR. */
function processesOf(repo) {
  const environmentOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "latin1");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc").filter(
    (name) => /^\d+$/.test(name) && environmentOf(name).includes(`TMPDIR=${repo.temp}\0`),
  );
}

/** Kills a run so many times, and expects it to end as an undisturbed one does. */
export async function expectToSurviveKills({ kills, jobs }) {
  const PROCESSES = 2;
  const calm = experiment(jobs, 6);
  await calm.json("run", "--processes", "4");

  const repo = experiment(jobs, 6);
  const random = new Random(1);
  const reader = new StoreReader(folderDisk(repo.path(".git/loreley/default")));
  const reported = async () => {
    await reader.refresh();
    return reader.state.jobs.flatMap(({ ordinal, result }) => (result ? [ordinal] : []));
  };
  let startUpMs = 1000;
  for (let kill = 0; kill < kills; kill++) {
    const [stored, evaluatedBefore, startedAt] = [await reported(), evaluationsOf(repo).length, Date.now()];
    const run = repo.start(["run", "--processes", String(PROCESSES)]);
    // Some kills fall into the start, with its lock and snapshot; the others among the jobs.
    if (kill % 3 === 1) {
      await sleep(random.float() * startUpMs);
    } else {
      await until(() => evaluationsOf(repo).length > evaluatedBefore || run.child.exitCode !== null);
      startUpMs = Date.now() - startedAt;
      await sleep(random.int(0, 100));
    }
    const seen = await reported();
    run.child.kill("SIGKILL");
    await run.exited;
    const storedNow = await reported();
    expect(storedNow).toEqual(expect.arrayContaining(seen));
    const evaluated = evaluationsOf(repo).slice(evaluatedBefore);
    expect(evaluated.filter((ordinal) => stored.includes(ordinal))).toEqual([]);
    expect(evaluated.filter((ordinal) => !storedNow.includes(ordinal)).length).toBeLessThanOrEqual(PROCESSES);
    if (process.platform === "linux") await until(() => processesOf(repo).length === 0);
  }
  expect((await repo.json("status")).state).not.toBe("running");
  expect(readdirSync(repo.temp).filter((name) => !name.includes("lock"))).toEqual([]);

  await repo.json("run", "--processes", "3");
  expect(await outcome(repo)).toEqual(await outcome(calm));
  expect(readdirSync(repo.path(".git/loreley/default/lock"))).toEqual([]);
  expect(repo.git("fsck", "--no-dangling")).toBe("");
}
