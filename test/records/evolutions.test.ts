import { expect, test } from "vitest";
import { openFolder } from "../support/repository";
import { LEVELS, levelsRepository } from "./project";

const levelOf = (job) => job.genes["config.json"].level;

test("new records bring new scores for all, also for what had no evidence", async () => {
  const repo = levelsRepository({}, LEVELS.rows(4, 5));
  const first = await repo.json("run", "--processes", "1");
  expect(first).toMatchObject({
    state: "finished",
    baseline: { quality: 18, support: 1 },
    best: { objectives: { quality: 20 } },
  });
  const before = await repo.json("jobs");
  const unknown = before.filter((job) => levelOf(job) > 5);
  expect(unknown.length).toBeGreaterThan(0);
  for (const job of unknown) expect(job).toMatchObject({ reason: "no-evidence", metrics: null });

  const peak = levelOf(unknown[0]);
  repo.write({ "records.csv": LEVELS.rows(peak) });
  const second = await repo.json("run", "--processes", "1");
  expect(second).toMatchObject({
    state: "finished",
    baseline: { quality: 22 - peak },
    best: { commit: unknown[0].commit },
  });
  expect(second.generations[0].history[0].best).toBe(20);
  for (const job of await repo.json("jobs")) expect(job.metrics.quality).toBe(20 - Math.abs(levelOf(job) - peak));
});

test("each snapshot has the whole budget, and the same records in another form are no new one", async () => {
  const genes = { "config.json": { level: { type: "float", min: 0, max: 9 } } };
  const evaluator = { records: { file: "records.csv", minSupport: 1 } };
  const repo = levelsRepository({ genes, evaluator, budget: { jobs: 3 } });
  const run = async () => (await repo.json("run", "--processes", "1")).jobs.total;
  expect(await run()).toBe(3);
  const [header, ...rows] = LEVELS.rows(7).replaceAll(",", ";").split("\n");
  repo.write({ "records.csv": [header, ...rows.reverse()].join("\r\n") });
  expect(await run()).toBe(3);
  repo.write({ "records.csv": LEVELS.rows(3) });
  expect(await run()).toBe(6);

  repo.configure({ ...LEVELS.config, genes, evaluator, objectives: [{ name: "quality", direction: "min" }] });
  expect((await repo.loreley("rebuild")).code).toBe(0);
  const qualities = (await repo.json("jobs")).map(({ metrics }) => metrics.quality);
  expect((await repo.json("front"))[0].objectives.quality).toBe(Math.min(...qualities));
});

test.each(["generational", "map-elites"])(
  "%s finds the best of a few configurations that chance would miss",
  async (strategy) => {
    const genes = { "config.json": { level: { type: "int", min: 0, max: 1_000_000 } } };
    const rows = "level,quality\n2,1\n123456,3\n654321,2\n";
    const repo = levelsRepository({ genes, strategy, generational: { population: 3 }, budget: { jobs: 10 } }, rows);
    const { best, generations } = await repo.json("run", "--processes", "1");
    expect(best).toMatchObject({ ordinal: 0, objectives: { quality: 3 } });
    if (strategy === "generational") expect(generations[0].history[0].best).toBe(3);
  },
);

test("a root that the records do not know is refused with the remedy, and so is a queue", async () => {
  const repo = levelsRepository({}, LEVELS.rows(0, 1));
  expect(await repo.loreley("run")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/too little about the root.*2 records from records.csv.*\n.*raise "radius"/),
  });
  const queued = await repo.loreley("scheduler", "--queue", "redis://127.0.0.1:0");
  expect(queued).toMatchObject({ code: 2, stderr: expect.stringContaining("cannot use a queue") });
});

test("a template runs as it is created", async () => {
  const repo = openFolder();
  expect((await repo.loreley("init", ".", "--template", "team-composition")).code).toBe(0);
  const { baseline, best, warnings } = await repo.json("run", "--processes", "1", "--max-jobs", "20");
  expect(warnings).toEqual([]);
  expect(best.objectives.fitness).toBeGreaterThan(baseline.fitness);
  expect(repo.git("status", "--porcelain")).toBe("");
});
