import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Arms } from "../../src/live/arms";
import { folderDisk } from "../../src/store/disk";
import { listSegments } from "../../src/store/outcomes/entries";
import { ArmsJournal } from "../../src/store/outcomes/journal";
import { ArmsReader, eachOutcome } from "../../src/store/outcomes/reader";
import { levelsRepository } from "../records/project";
import { scratchFolder, until } from "../support/repository";
import { serve } from "./serve";

const POLICY = {
  goal: { merit: { offset: 0, terms: [] }, limits: [] },
  maxArms: 8,
  trialShare: 0.2,
  knownMetrics: () => ({}),
};
const offer = (arms, id) => arms.adopt(POLICY, { source: "", arms: [{ id, commit: id, genes: {} }], waiting: [] });
const SUCCESS = { success: true, metrics: {}, timeMs: 0 };

function armsFolder(limits?) {
  const stateDir = scratchFolder();
  mkdirSync(join(stateDir, "arms"));
  const disk = folderDisk(join(stateDir, "arms"));
  const open = async (faults = {}) =>
    Arms.open("default", await ArmsJournal.open(Object.assign(faults, { ...disk, ...faults }), limits), POLICY);
  return { stateDir, disk, open };
}

test("no acknowledged outcome is lost or counted twice across kill -9", async () => {
  const repo = levelsRepository();
  const [sent, acknowledged] = [[], new Set()];
  let server = await serve(repo);
  for (let round = 1; round <= 3; round++) {
    const { post } = server;
    const client = async () => {
      for (;;) {
        const { decision_id } = (await post("/arms/select")).body;
        sent.push(decision_id);
        if ((await post("/arms/outcome", { decision_id, success: true })).body.recorded) acknowledged.add(decision_id);
      }
    };
    const clients = Promise.allSettled(Array.from({ length: 8 }, client));
    await until(() => acknowledged.size >= 60 * round);
    await server.kill();
    await clients;
    server = await serve(repo);
  }
  const counts = async () =>
    (await server.get("/arms")).body.arms.map(({ successes, failures }) => [successes, failures]);
  const [[survivors]] = await counts();
  expect(survivors).toBeGreaterThanOrEqual(acknowledged.size);
  expect(new Set(sent).size).toBe(sent.length);

  for (const decision_id of sent) {
    const { status, body } = await server.post("/arms/outcome", { decision_id, success: false });
    expect(status).toBe(200);
    if (acknowledged.has(decision_id)) expect(body).toEqual({ recorded: false, duplicate: true });
  }
  expect(await counts()).toEqual([[survivors, sent.length - survivors]]);
});

test("an outcome is acknowledged only after its sync, which many share, and so is its repetition", async () => {
  const disk = {};
  const arms = await armsFolder().open(disk);
  await offer(arms, "a");
  const [syncs, receipts] = [[], []];
  disk.sync = () => new Promise((resolve) => syncs.push(resolve));
  const [first, ...others] = Array.from({ length: 3 }, () => arms.select().decision);
  const all = Promise.all([first, first, ...others].map(async (id) => receipts.push(await arms.record(id, SUCCESS))));
  await until(() => syncs.length > 0);
  expect(receipts).toEqual([]);
  syncs[0]();
  // The other outcomes came while the first one's sync was under way.
  await until(() => syncs.length > 1);
  expect(receipts.filter((receipt) => receipt === "recorded")).toHaveLength(1);
  syncs[1]();
  await all;
  expect(syncs).toHaveLength(2);
  expect(receipts.sort()).toEqual(["duplicate", "recorded", "recorded", "recorded"]);
  expect(arms.list()).toMatchObject([{ successes: 3 }]);
});

test("a full disk acknowledges nothing, and its torn entry is dropped", async () => {
  const { disk, open } = armsFolder();
  const faulty = {};
  const arms = await open(faulty);
  await offer(arms, "a");
  const { decision } = arms.select();
  faulty.append = (name, bytes) => {
    disk.append(name, bytes.subarray(0, 30));
    throw Object.assign(new Error("full"), { code: "ENOSPC" });
  };
  for (const _attempt of [1, 2]) await expect(arms.record(decision, SUCCESS)).rejects.toThrow(/disk is full/);
  expect(await (await open()).record(decision, SUCCESS)).toBe("recorded");
  expect((await open()).list()).toMatchObject([{ successes: 1 }]);

  const [segment] = listSegments(disk);
  appendFileSync(join(disk.location, segment), Buffer.concat([Buffer.from("x\n"), disk.read(segment)]));
  await expect(open()).rejects.toThrow(/is damaged/);
});

test("the journal stays bounded, keeps its counts, and refuses a decision that it may have forgotten", async () => {
  const { stateDir, disk, open } = armsFolder({ segmentBytes: 500, segments: 3 });
  const arms = await open();
  const reader = new ArmsReader(stateDir);
  await offer(arms, "a");
  const ids = Array.from({ length: 41 }, () => arms.select().decision);
  for (const [index, id] of ids.slice(0, 40).entries()) {
    await arms.record(id, { ...SUCCESS, metrics: { index } });
    expect([reader.refresh(), reader.refresh(), reader.pool.active[0].successes]).toEqual([true, false, index + 1]);
  }
  expect(listSegments(disk)).toHaveLength(3);
  const kept = [];
  await eachOutcome(stateDir, ({ metrics }) => kept.push(metrics.index));
  expect(kept).toEqual([...ids.keys()].slice(40 - kept.length, 40));

  const again = await open();
  await offer(again, "b");
  const receipts = await Promise.all([ids[0], ids[39], ids[40]].map((id) => again.record(id, SUCCESS)));
  expect(receipts).toEqual(["expired", "duplicate", "recorded"]);
  await offer(again, "a");
  expect(again.list()).toMatchObject([{ id: "a", successes: 41 }]);
});
