// The home in the git folder and its copy in .loreley, under real git.
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { holdArmsJournal, isRunning, repairExperiment, withStore } from "../../src/store";
import { updateCopy } from "../../src/store/home/copy";
import { eachOutcome } from "../../src/store/outcomes/reader";
import { loadExperiment, readExperiment } from "../../src/views";
import { tuningRepository } from "../support/repository";

/** Hints stand in for results: they take the same way through the journal and the database. */
function project() {
  const repo = tuningRepository();
  repo.commit({ "loreley.json": repo.read("loreley.json") });
  const load = (dir = repo.dir) => loadExperiment(join(dir, "loreley.json"));
  const hint = (store, text) =>
    store.commit({ kind: "header", header: { hints: [...store.state.header.hints, text] } });
  return {
    ...repo,
    load,
    hint,
    home: repo.path(".git/loreley/default"),
    copy: repo.path(".loreley/default"),
    store: async (text, dir?) => withStore(await load(dir), "edit", async (store) => hint(store, text)),
    stored: async (dir?) => (await readExperiment(await load(dir))).state.header.hints,
    async post(...serials) {
      const held = await holdArmsJournal(await load());
      await held.journal.append({
        kind: "offered",
        source: "",
        arms: [{ id: "a", commit: "c", genes: {} }],
        waiting: [],
      });
      for (const serial of serials)
        await held.journal.append({ kind: "outcome", serial, arm: "a", success: true, metrics: {}, timeMs: 0 });
      await held.release();
    },
    async posted() {
      const serials = [];
      await eachOutcome((await load()).workspace.stateDir, ({ serial }) => serials.push(serial));
      return serials;
    },
  };
}

/** Changes one byte in place, and gives the file's new content. */
function spoil(path, text) {
  const bytes = readFileSync(path);
  bytes[bytes.lastIndexOf(text)] ^= 1;
  writeFileSync(path, bytes);
  return bytes;
}

test("results and outcomes outlast `git clean -ffdx`, and the copy comes back", async () => {
  const repo = project();
  await repo.store("one");
  await repo.post(1, 2);
  repo.git("clean", "-ffdx");
  expect([await repo.stored(), await repo.posted()]).toEqual([["one"], [1, 2]]);
  expect(readdirSync(repo.copy).sort()).toEqual(["arms", "experiment.db"]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("`git stash pop` works after more was stored, and takes nothing back", async () => {
  const repo = project();
  await repo.store("one");
  await repo.post(1);
  repo.git("stash", "--all");
  await repo.store("two");
  await repo.post(2);
  repo.git("stash", "pop");
  expect([await repo.stored(), await repo.posted()]).toEqual([
    ["one", "two"],
    [1, 2],
  ]);
});

test("a folder that is put in place of the copy is taken over, and what it replaces is kept", async () => {
  const repo = project();
  const backup = join(repo.outside, "backup");
  await repo.store("one");
  await repo.post(1);
  cpSync(repo.copy, backup, { recursive: true });
  await repo.store("two");
  rmSync(repo.copy, { recursive: true });
  cpSync(backup, repo.copy, { recursive: true });
  expect(await repo.stored()).toEqual(["one"]);
  const replaced = readdirSync(repo.home).find((name) => name.startsWith("replaced"));
  expect(readFileSync(join(repo.home, replaced, "experiment.db"), "latin1")).toContain('["one","two"]');

  const other = project();
  cpSync(backup, other.copy, { recursive: true });
  expect([await other.stored(), await other.posted()]).toEqual([["one"], [1]]);
});

test("a repository that is copied during a run is free, and one that is moved ends the run and has it all", async () => {
  const repo = project();
  const [copied, moved] = ["copied", "moved"].map((name) => join(repo.outside, name));
  const run = withStore(await repo.load(), "run", async (store) => {
    repo.hint(store, "one");
    cpSync(repo.dir, copied, { recursive: true });
    expect([isRunning(await repo.load()), isRunning(await repo.load(copied))]).toEqual([true, false]);
    await repo.store("there", copied);
    renameSync(repo.dir, moved);
    repo.hint(store, "two");
  });
  await expect(run).rejects.toThrow("was moved or deleted");
  expect([await repo.stored(copied), await repo.stored(moved)]).toEqual([["one", "there"], ["one"]]);
  expect(readdirSync(repo.outside)).not.toContain("repo");
});

test("a copy that was interrupted is not taken for a backup", async () => {
  const repo = project();
  await repo.store("one");
  await withStore(await repo.load(), "edit", async (store) => {
    // The logs come after the database, and cannot be copied onto a file.
    repo.write({ ".git/loreley/default/logs/job-0.log": "", ".loreley/default/logs": "" });
    repo.hint(store, "two");
  });
  const interrupted = readFileSync(join(repo.copy, "experiment.db"));
  await repo.store("three");
  writeFileSync(join(repo.copy, "experiment.db"), interrupted);
  expect(await repo.stored()).toEqual(["one", "two", "three"]);
});

describe("damage", () => {
  test("in the copy changes no result, and the file is kept", async () => {
    const repo = project();
    await repo.store("one");
    const damaged = spoil(join(repo.copy, "experiment.db"), 'one"]');
    expect(await repo.stored()).toEqual(["one"]);
    const kept = readdirSync(repo.copy).find((name) => name.includes("damaged"));
    expect(readFileSync(join(repo.copy, kept)).equals(damaged)).toBe(true);
  });

  test.for([
    [true, "one"],
    [false, "nne"],
  ])("to one bit of the database is noticed and repaired (with a copy: %s)", async ([hasCopy, value]) => {
    const repo = project();
    await repo.store("one");
    const damaged = spoil(join(repo.home, "experiment.db"), 'one"]');
    if (!hasCopy) repo.git("clean", "-fdx");
    await expect(repo.stored()).rejects.toThrow(/fails its checksum.*\n.*loreley repair/);
    const { keptIn, mayHoldWrongValue } = await repairExperiment(await repo.load());
    expect([await repo.stored(), mayHoldWrongValue]).toEqual([[value], !hasCopy]);
    expect(readFileSync(join(keptIn, "experiment.db")).equals(damaged)).toBe(true);
    expect((await repairExperiment(await repo.load())).keptIn).toBeNull();
  });

  test.for([
    [true, ["one", "two", "three"], [1, 2, 3]],
    [false, ["one"], [1, 3]],
  ])("to the journals costs only what no copy has (with a copy: %s)", async ([hasCopy, hints, serials]) => {
    const repo = project();
    const crashed = join(repo.outside, "crashed");
    await repo.post(1, 2, 3);
    const experiment = await repo.load();
    await withStore(experiment, "edit", async (store) => {
      for (const text of ["one", "two", "three"]) repo.hint(store, text);
      await updateCopy(experiment.workspace, "");
      cpSync(repo.dir, crashed, { recursive: true });
    });
    rmSync(repo.dir, { recursive: true });
    renameSync(crashed, repo.dir);
    rmSync(join(repo.home, "lock"), { recursive: true });
    spoil(
      join(
        repo.home,
        readdirSync(repo.home).find((name) => name.startsWith("journal")),
      ),
      'two"]',
    );
    spoil(join(repo.home, "arms/outcomes-000000001.log"), 'serial":2');
    if (!hasCopy) repo.git("clean", "-fdx");
    await expect(repo.stored()).rejects.toThrow("is damaged");
    expect(await repairExperiment(await repo.load())).toMatchObject({ lostOutcomeEntries: hasCopy ? 0 : 1 });
    expect([await repo.stored(), await repo.posted()]).toEqual([hints, serials]);
  });
});
