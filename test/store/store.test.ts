import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import initSqlJs from "sql.js";
import { describe, expect, test } from "vitest";
import { folderDisk } from "../../src/store/disk";
import { openInbox, postLetter } from "../../src/store/inbox/inbox";
import { encodeEntry, readEntries } from "../../src/store/journal";
import { runHolders, takeLock } from "../../src/store/lock/lock";
import { StoreReader } from "../../src/store/reader";
import { Store } from "../../src/store/store";
import { scratchFolder } from "../support/repository";

const plan = {
  island: "main",
  operator: "test",
  base: "b".repeat(40),
  inspirations: [],
  donorIsland: null,
  migrant: null,
  variation: { kind: "genes", genome: [1] },
};
const planned = (ordinal) => ({ kind: "planned", ordinal, plan });
const island = (id) => ({
  kind: "island",
  state: { id, objectives: [], fingerprint: "f", fitted: true, projection: null, fittedAtJobs: 0 },
  elites: [],
});
const front = (id, cell, ...commits) => ({
  kind: "cell",
  island: id,
  cell,
  front: commits.map((commit) => ({ cell, commit, ordinal: 0, scores: [1, -2], measures: [0] })),
});

const contents = (dir) =>
  Object.fromEntries(readdirSync(dir).map((name) => [name, readFileSync(join(dir, name), "base64")]));
const journalOf = (dir) =>
  join(
    dir,
    readdirSync(dir).find((name) => name.startsWith("journal")),
  );

/** A store whose writer has gone without closing it. */
async function crashedStore(jobs) {
  const dir = scratchFolder();
  const store = await Store.open(folderDisk(dir));
  for (let ordinal = 0; ordinal < jobs; ordinal++) store.commit(planned(ordinal));
  return dir;
}

async function read(dir) {
  const reader = new StoreReader(folderDisk(dir));
  await reader.refresh();
  return reader.state;
}

async function openSql(dir) {
  return new (await initSqlJs()).Database(readFileSync(join(dir, "experiment.db")));
}

describe("the journal", () => {
  test("any cut gives the whole entries before it, and any changed byte is noticed", () => {
    const values = fc.array(fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(values, fc.nat(), fc.integer({ min: 1, max: 255 }), (items, place, mask) => {
        const lines = items.map(encodeEntry);
        const bytes = Buffer.concat(lines);
        const entriesOf = (content) => readEntries({ location: "", read: () => content }, "journal").entries;
        const whole = JSON.parse(JSON.stringify(items));
        expect(entriesOf(bytes)).toEqual(whole);
        const offset = place % bytes.length;
        const before = whole.filter((_, index) => Buffer.concat(lines.slice(0, index + 1)).length <= offset);
        expect(entriesOf(bytes.subarray(0, offset))).toEqual(before);
        bytes[offset] ^= mask;
        // A changed line end joins two entries into one broken entry.
        const broken = offset === Buffer.concat(lines.slice(0, before.length + 1)).length - 1 ? 2 : 1;
        if (before.length + broken < items.length) expect(() => entriesOf(bytes)).toThrow(/is damaged/);
        else expect(entriesOf(bytes)).toEqual(before);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("a torn last entry is dropped, and writing goes on", async () => {
    const dir = await crashedStore(3);
    writeFileSync(journalOf(dir), readFileSync(journalOf(dir)).subarray(0, -5));
    expect((await read(dir)).jobs).toHaveLength(2);
    (await Store.open(folderDisk(dir))).commit(planned(2), planned(3));
    expect((await read(dir)).jobs).toHaveLength(4);
  });
});

describe("files that cannot be read are reported and left as they are", () => {
  const replaceDatabase = async (dir, sql) => {
    const database = await openSql(dir);
    database.exec(sql);
    writeFileSync(join(dir, "experiment.db"), database.export());
  };
  test.for([
    [
      "an entry in the journal's middle",
      /damaged: an entry in its middle/,
      (dir) => writeFileSync(journalOf(dir), readFileSync(journalOf(dir), "utf8").replace("test", "tent")),
    ],
    [
      "a lost entry",
      /damaged: entry 2 is missing/,
      (dir) => writeFileSync(journalOf(dir), readFileSync(journalOf(dir), "utf8").replace(/\n.*\n/, "\n")),
    ],
    [
      "another kind of file",
      /experiment.db is damaged/,
      (dir) => writeFileSync(join(dir, "experiment.db"), "Not a database. ".repeat(99)),
    ],
    ["an emptied database", /experiment.db is damaged/, (dir) => writeFileSync(join(dir, "experiment.db"), "")],
    [
      "a newer format",
      /format 99, which is newer.*\nUpgrade Loreley/,
      (dir) => replaceDatabase(dir, "PRAGMA user_version = 99"),
    ],
  ])("%s", async ([, message, spoil]) => {
    const dir = await crashedStore(3);
    await spoil(dir);
    const before = contents(dir);
    await expect(read(dir)).rejects.toThrow(message);
    await expect(Store.open(folderDisk(dir))).rejects.toThrow(message);
    expect(contents(dir)).toEqual(before);
  });
});

describe("elites", () => {
  test("a clean stop leaves one SQLite file, with a row for each elite and its whole vector", async () => {
    const dir = scratchFolder();
    const store = await Store.open(folderDisk(dir));
    store.commit(island("a"), island("b"), front("a", 4, "x", "y"), front("b", 1, "x"));
    store.commit(front("a", 4, "y", "z"));
    await store.close();
    expect(readdirSync(dir)).toEqual(["experiment.db"]);
    expect(
      (await openSql(dir)).exec("SELECT island, cell, commit_hash, scores FROM elites ORDER BY 1, 2, 3")[0].values,
    ).toEqual([
      ["a", 4, "y", "[1,-2]"],
      ["a", 4, "z", "[1,-2]"],
      ["b", 1, "x", "[1,-2]"],
    ]);
  });

  test("a commit cannot hold two cells of an island, and the refused change is stored in no part", async () => {
    const dir = scratchFolder();
    const store = await Store.open(folderDisk(dir));
    store.commit(island("a"), front("a", 4, "x"), front("a", 5, "y"));
    expect(() => store.commit(planned(0), front("a", 5, "x"))).toThrow(/UNIQUE/);
    await store.close();
    const state = await read(dir);
    expect([state.jobs, state.islands.get("a").cells.get(5)[0].commit]).toEqual([[], "y"]);
  });
});

test("readers follow a writer across its snapshots, and never go back", async () => {
  const dir = scratchFolder();
  const store = await Store.open(folderDisk(dir), { minJournalBytes: 1 });
  const follower = new StoreReader(folderDisk(dir));
  let isDone = false;
  const watch = async (look) => {
    while (!isDone) {
      const written = store.state.jobs.length;
      expect((await look()).jobs.length).toBeGreaterThanOrEqual(written);
      await new Promise(setImmediate);
    }
  };
  const watching = [watch(() => read(dir)), watch(() => follower.refresh().then(() => follower.state))];
  for (let ordinal = 0; ordinal < 600; ordinal++) {
    store.commit(planned(ordinal));
    if (ordinal % 25 === 0) await store.durable();
  }
  await store.close();
  isDone = true;
  await Promise.all(watching);
  await follower.refresh();
  expect(follower.state.jobs).toHaveLength(600);
});

describe("the lock", () => {
  test("of many that try at once, one gets it", async () => {
    const dir = join(scratchFolder(), "default");
    const attempts = await Promise.all(Array.from({ length: 6 }, () => takeLock(dir, "run")));
    const held = attempts.filter((attempt) => !attempt.heldBy);
    expect(held).toHaveLength(1);
    expect(runHolders(dir)).toEqual([{ id: held[0].id, pid: process.pid, purpose: "run" }]);
    held[0].release();
    expect(runHolders(dir)).toEqual([]);
  });

  test("a holder whose PID now belongs to another process counts as dead", async () => {
    const dir = join(scratchFolder(), "default");
    const first = await takeLock(dir, "run");
    first.release();
    writeFileSync(join(dir, "lock", first.id.replace(/-\d+-/, "-7-")), "");
    expect(await takeLock(dir, "run")).not.toHaveProperty("heldBy");
  });
});

test("a writer that stores nothing leaves the database as it was", async () => {
  const dir = await crashedStore(3);
  await (await Store.open(folderDisk(dir))).close();
  const stamp = folderDisk(dir).stamp("experiment.db");
  const before = contents(dir);
  await (await Store.open(folderDisk(dir))).close();
  expect([folderDisk(dir).stamp("experiment.db"), contents(dir)]).toEqual([stamp, before]);
});

test("a damaged request is named, with the remedy", async () => {
  const dir = scratchFolder();
  const id = await postLetter(dir, { request: { kind: "pause" }, to: [] });
  writeFileSync(join(dir, "inbox", id), "");
  expect(() => openInbox(dir).peek()).toThrow(`${id} is damaged.\nDelete it`);
});
