import { describe, expect, test } from "vitest";
import { agentsNamed, StoredSearch } from "../archive/stored-search";

const FLOAT = { "p.json": { x: { type: "float", min: 0, max: 1 } } };
const BOOL = { "p.json": { on: { type: "bool" } } };

/** Every child is worse than its base, so nothing is grafted, and lies in a cell of its own where there is room. */
function runJobs(search, count) {
  return Array.from({ length: count }, () => {
    const job = search.ask();
    search.tell(job, [-1 - job.ordinal], { change: [Math.sin(job.ordinal), Math.cos(3 * job.ordinal)] });
    return job;
  });
}

describe("islands", () => {
  test("take turns by the number of jobs so far, also after a restart", () => {
    const search = new StoredSearch({ islands: ["x", "y", "z"], archive: { warmupJobs: 1 } });
    const jobs = [2, 2, 3].flatMap((count) => {
      search.restore();
      return runJobs(search, count);
    });
    expect(jobs.map(({ island }) => island).join("")).toBe("xyzxyzx");
  });

  test("start no normal job until every one is ready", () => {
    const search = new StoredSearch({ islands: ["x", "y"], archive: { warmupJobs: 2 } });
    const jobs = [0, 1, 2, 3].map(() => search.ask());
    for (const job of jobs.slice(0, 3)) search.tell(job, [1 + job.ordinal]);
    expect(search.ask()).toBe("wait");
    search.tell(jobs[3], null);
    expect(search.ask().island).toBe("x");
  });

  test("get one attempt at a time while they are empty after warm-up", () => {
    const search = new StoredSearch({ islands: ["x", "y"], archive: { warmupJobs: 1 } }, { rootIsValid: false });
    const [first, second] = [search.ask(), search.ask()];
    search.tell(first, [-1]);
    expect(search.ask()).toBe("wait");
    search.tell(second, null);
    for (const scores of [null, null, [-1]]) {
      const attempt = search.ask();
      expect(attempt).toMatchObject({ island: "y", base: "root", inspirations: [] });
      expect(search.ask()).toBe("wait");
      search.tell(attempt, scores);
    }
    expect([search.ask().base, search.ask().base].sort()).toEqual(["c0", "c4"]);
  });

  test("that are added later warm up first, and one that is removed may still be told", () => {
    const search = new StoredSearch({ islands: ["x", "old"], archive: { warmupJobs: 2 } });
    runJobs(search, 5);
    const stray = search.ask();
    search.restore({ islands: ["x", "new"], archive: { warmupJobs: 2 } });
    expect(search.tell(stray, [5])).toEqual({ admitted: false, improved: false, changes: [] });
    expect(runJobs(search, 4).map(({ island }) => island)).toEqual(["new", "new", "x", "new"]);
  });
});

describe("warm-up", () => {
  test("starts from the root, shares its jobs between agents and genes, and numbers the agents' ideas", () => {
    const file = { genes: FLOAT, agents: agentsNamed("one", "two"), archive: { warmupJobs: 5 } };
    const search = new StoredSearch(file, { root: { genome: [0.5] } });
    const jobs = [0, 1, 2, 3, 4].map(() => search.ask());
    expect(jobs.map(({ operator, variation }) => `${operator} ${variation.idea ?? variation.kind}`)).toEqual([
      "one 0",
      "warm-up genes",
      "two 1",
      "warm-up genes",
      "one 2",
    ]);
    expect(jobs.every(({ base }) => base === "root")).toBe(true);
    expect(search.ask()).toBe("wait");
  });

  test("is not shortened by the user's own commit", () => {
    const search = new StoredSearch({ archive: { warmupJobs: 1 } });
    search.add([1], {}, { operator: "user", variation: { kind: "commit", commit: "c0" } });
    expect(search.island().state.fitted).toBe(false);
    search.tell(search.ask(), null);
    expect(search.commits()).toEqual(["c0"]);
  });
});

describe("agentsAtOnce", () => {
  test("of one makes each call start from what the last has found, without a warm-up beside it", () => {
    const search = new StoredSearch({ agentsAtOnce: 1, archive: { exploit: 0.01 } });
    const bases = [1, 2, 3].map((score) => {
      const job = search.ask(false, { agentsAtOnce: 1 });
      expect(search.ask(false, { agentsAtOnce: 1 })).toBe("wait");
      search.tell(job, [score]);
      return job.base;
    });
    expect(bases).toEqual(["root", "c0", "c1"]);
  });

  test("holds in a longer warm-up too, and leaves the other jobs to the genes", () => {
    const search = new StoredSearch({ genes: FLOAT, archive: { warmupJobs: 8 } }, { root: { genome: [0.5] } });
    const jobs = Array.from({ length: 8 }, () => search.ask(false, { agentsAtOnce: 2 }));
    expect(jobs.map(({ variation }) => variation.kind[0]).join("")).toBe("agaggggg");
  });
});

describe("a space with two values", () => {
  test("ends with elites on every island, although warm-up cannot", () => {
    const search = new StoredSearch({ genes: BOOL, agents: [], islands: ["x", "y"] }, { root: { genome: [false] } });
    const job = search.ask();
    expect(search.ask()).toBe("wait");
    expect(search.tell(job, [1]).admitted).toBe(true);
    expect(search.ask()).toBe("done");
    expect([search.commits("x"), search.commits("y")]).toEqual([["c0", "root"], ["root"]]);
  });

  test("leaves the jobs to an agent once it is spent", () => {
    const search = new StoredSearch({ genes: BOOL }, { root: { genome: [false] } });
    const kinds = Array.from({ length: 20 }, () => {
      const job = search.ask();
      search.tell(job, null);
      return job.variation.kind;
    });
    expect(kinds.filter((kind) => kind !== "agent")).toEqual(["genes"]);
  });
});

describe("migration", () => {
  const MIGRATING = { islands: ["x", "y"], migrationIntervalJobs: 4, archive: { warmupJobs: 2, refitIntervalJobs: 0 } };

  test("comes at each island's own interval, even one that the number of islands divides", () => {
    const jobs = runJobs(new StoredSearch(MIGRATING), 24).filter(({ migrant }) => migrant);
    expect(jobs.map(({ ordinal, island }) => `${ordinal}${island}`)).toEqual(["6x", "7y", "14x", "15y", "22x", "23y"]);
  });

  test("lends one elite of the donor as an inspiration, and copies nothing", () => {
    const search = new StoredSearch({ ...MIGRATING, migrationIntervalJobs: 1 });
    const jobs = runJobs(search, 60);
    const home = (commit) => jobs[Number(commit.slice(1))]?.island;
    for (const { island, base, inspirations, donorIsland, migrant } of jobs.slice(4)) {
      expect(donorIsland).toBe(island === "x" ? "y" : "x");
      expect(search.commits(donorIsland)).toContain(migrant);
      expect([base, ...inspirations].filter((commit) => home(commit) === donorIsland)).toEqual([migrant]);
      expect(new Set([base, ...inspirations]).size).toBe(inspirations.length + 1);
    }
    expect(Math.max(...jobs.map(({ inspirations }) => inspirations.length))).toBe(3);
    expect(search.commits("x").filter((commit) => home(commit) === "y")).toEqual([]);
  });

  test("does not lend the job its own base", () => {
    const search = new StoredSearch({ ...MIGRATING, migrationIntervalJobs: 1, archive: { warmupJobs: 0 } });
    expect(search.ask()).toMatchObject({ base: "root", inspirations: [], donorIsland: null, migrant: null });
  });

  test.each([{ migrationIntervalJobs: 0 }, { inspirations: 0 }, { islands: ["x"] }])("is off with %j", (file) => {
    const jobs = runJobs(new StoredSearch({ ...MIGRATING, ...file }), 24);
    expect(jobs.filter(({ migrant, donorIsland }) => migrant || donorIsland)).toEqual([]);
  });
});

describe("agents as arms", () => {
  /** The share of the jobs that go to the one agent whose every other edit improves the front. */
  function shareOf(winner, search, count) {
    let won = 0;
    for (let turn = 0; turn < count; turn++) {
      const job = search.ask();
      if (job.operator === winner) won++;
      search.tell(job, job.operator === winner && won % 2 === 0 ? [1 + job.ordinal] : null);
    }
    return won / count;
  }

  test("the one that improves the front takes nearly all jobs, and loses them when another does", () => {
    const search = new StoredSearch({ agents: agentsNamed("one", "two") });
    expect(shareOf("two", search, 200)).toBeGreaterThan(0.9);
    shareOf("one", search, 200);
    expect(shareOf("one", search, 200)).toBeGreaterThan(0.9);
  });

  test("may be replaced between runs", () => {
    const search = new StoredSearch({ agents: agentsNamed("one", "two") });
    shareOf("two", search, 50);
    search.restore({ agents: agentsNamed("one", "three") });
    expect(shareOf("three", search, 100)).toBeGreaterThan(0.9);
  });
});
