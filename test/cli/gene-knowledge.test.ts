import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { TUNING, tuningRepository } from "../support/repository";

const { X, Y } = TUNING.config.genes["params.env"];
const SMALL = { ...TUNING.config, objectives: [{ name: "gain", direction: "max" }], budget: { jobs: 3 } };
const start = (values) => ({ "params.env": values });

test("startFrom comes first, and a value that leaves its range or breaks a new rule is no longer best", async () => {
  const config = { ...SMALL, startFrom: [start({ X: 100, Y: 3 }), start({ X: 90, Y: 4 }), start({ X: 60 })] };
  const repo = tuningRepository(config);
  expect((await repo.json("run")).best.objectives.gain).toBe(100);
  const jobs = await repo.json("jobs");
  expect(jobs.map(({ operator, metrics }) => `${operator} ${metrics.gain}`)).toEqual([
    "start 100",
    "start 89",
    "start 24",
  ]);

  const narrowed = { ...SMALL, genes: start({ X: { ...X, max: 95 }, Y }) };
  repo.configure(narrowed);
  expect((await repo.json("diff", "best")).patch).toContain("+X=90");
  repo.configure({ ...narrowed, rules: ["Y != 4"] });
  await repo.json("rebuild");
  expect((await repo.json("jobs")).map(({ detail }) => detail)).toEqual([
    '"X" is 100, which its gene does not allow.',
    "It breaks the rule Y != 4.",
    null,
  ]);
  repo.configure(SMALL);
  await repo.json("rebuild");
  expect((await repo.json("status")).best.objectives.gain).toBe(100);
});

test("a flag that is taken out of its gene is not handed over, also after a rebuild", async () => {
  const files = { Makefile: "CFLAGS = -g\n", "score.sh": 'echo "METRIC gain=$(wc -c < Makefile)"\n' };
  const withOptions = (...options) => ({ ...SMALL, genes: { Makefile: { CFLAGS: { type: "flags", options } } } });
  const repo = tuningRepository(withOptions("-ffast-math", "-flto"), files);
  await repo.json("run");
  repo.configure(withOptions("-flto"));
  await repo.json("rebuild");
  expect((await repo.json("diff", "best")).patch).toContain("+CFLAGS = -g -flto\n");
});

test("the remedy for genes that the pinned root lacks leads to a run that starts from the earlier best", async () => {
  const repo = tuningRepository({ ...SMALL, startFrom: [start({ X: 97, Y: 3 })], budget: { jobs: 1 } });
  await repo.json("run");
  repo.commit({ "params.env": "X=50\nY=9\nZ=1\nW=1\n" });
  const grown = { ...SMALL, genes: start({ X, Y, Z: Y, W: Y }), budget: { jobs: 1 } };
  repo.configure(grown);
  const { findings } = JSON.parse((await repo.loreley("doctor", "--json")).stdout);
  const remedies = findings.filter(({ topic }) => topic === "genes").map(({ remedy }) => remedy);
  expect(remedies).toEqual(
    [0, 1].map(() => expect.stringContaining('"name": "default-2" and "startFrom": ["default"]')),
  );
  expect((await repo.loreley("rebuild")).stderr).toContain('"name": "default-2"');

  repo.configure({ ...grown, name: "default-2", startFrom: ["defualt"] });
  expect((await repo.loreley("run")).stderr).toContain("no other experiment of that name");
  // As when the earlier experiment was stored by the last release, or brought from another clone.
  rmSync(repo.path(".git/loreley/default"), { recursive: true });
  repo.configure({ ...grown, name: "default-2", startFrom: ["default"] });
  expect((await repo.json("run")).best.objectives.gain).toBe(97);
});

test("a commit can be added before the first run", async () => {
  const repo = tuningRepository({ ...SMALL, root: "main" });
  repo.git("switch", "--quiet", "--create", "mine");
  const commit = repo.commit({ "params.env": "X=120\nY=3\n" });
  expect((await repo.json("add", "HEAD")).job).toMatchObject({ commit, metrics: { gain: 120 } });
  expect(await repo.json("run")).toMatchObject({ best: { commit }, jobs: { total: 3 } });
});

test("importance, the front and the report speak of single flags and keys, beside the root's", async () => {
  const files = {
    Makefile: "CFLAGS = -g -O2\n",
    "w.json": '{"w": {"a": 1, "b": 1}}\n',
    "score.sh": `echo "METRIC gain=$((100 + 20 * $(grep -c flto Makefile) + $(sed 's/.*"a": //; s/,.*//' w.json)))"\n`,
  };
  const genes = {
    Makefile: { CFLAGS: { type: "flags", options: ["-flto", "-fno-plt"] } },
    "w.json": { w: { type: "map", keys: ["a", "b"], of: { type: "int", min: 1, max: 9 } } },
  };
  const startFrom = [{ Makefile: { CFLAGS: ["-flto"] }, "w.json": { w: { a: 9, b: 1 } } }];
  const repo = tuningRepository({ ...SMALL, genes, startFrom, archive: {}, budget: { jobs: 20 } }, files);
  expect(await repo.json("importance")).toEqual([]);
  await repo.json("run");

  const [flags, weights] = await repo.json("importance");
  expect(flags).toMatchObject({ objective: "gain", file: "Makefile", key: "CFLAGS" });
  expect(flags.share + weights.share).toBeCloseTo(1, 9);
  expect(flags.parts[0].effect.map(({ change }) => change)).toEqual([0, expect.closeTo(20 / 101, 2)]);
  expect((await repo.loreley("importance")).stdout).toMatch(/CFLAGS -flto +\d+% +█+ +off +on \(\+\d+\.\d%\)\nw\.a /);

  for (const { change } of await repo.json("front")) expect(change).toMatch(/^Set -flto on, .*w\.a=9/);
  const { markdown } = await repo.json("report");
  expect(markdown).toContain("| Makefile | CFLAGS -flto | off | on |\n");
  expect(markdown).toContain("| w.json | w.a | 1 | 9 |\n");
  expect(markdown).toMatch(/## Which genes matter\n.*\| CFLAGS -flto \| █/s);
});
