import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { watchLockWaits, withEvaluatorLock } from "../../src/host/evaluator-lock";
import { currentProcess, printIdentity } from "../../src/host/process-identity";
import { createScratchDir, sweepScratch } from "../../src/host/scratch";
import { scratchFolder, until } from "../support/repository";

let temp = "";
beforeEach(() => {
  temp = scratchFolder();
  vi.stubEnv("TMPDIR", temp);
  return () => void vi.unstubAllEnvs();
});

const deadProcess = () => printIdentity({ ...currentProcess(), pid: spawnSync("true").pid });

function contenders() {
  const inside = new Map();
  const enter = (name, mode, signal) =>
    withEvaluatorLock({ mode, signal }, () => new Promise((leave) => inside.set(name, leave)));
  const leave = (name) => {
    inside.get(name)();
    inside.delete(name);
  };
  const holders = () => until(() => inside.size > 0 && [...inside.keys()]);
  return { enter, leave, holders };
}

test("shared holders overlap, an exclusive one is alone, and nobody jumps the queue", async () => {
  const { enter, leave, holders } = contenders();
  const done = [
    enter("a", "shared"),
    enter("b", "shared"),
    enter("c", "exclusive"),
    enter("d", "shared"),
    enter("e", "exclusive"),
  ];
  for (const turn of [["a", "b"], ["c"], ["d"], ["e"]]) {
    expect(await holders()).toEqual(turn);
    turn.forEach(leave);
  }
  await Promise.all(done);
});

test("a waiter that gives up leaves the queue", async () => {
  const { enter, leave, holders } = contenders();
  const abort = new AbortController();
  const [first, second] = [enter("a", "exclusive"), enter("b", "exclusive", abort.signal)];
  const third = enter("c", "shared");
  abort.abort(new Error("stop"));
  await expect(second).rejects.toThrow("stop");
  leave("a");
  expect(await holders()).toEqual(["c"]);
  leave("c");
  await Promise.all([first, third]);
});

test("a dead holder holds nothing", async () => {
  await withEvaluatorLock({ mode: "shared" }, async () => {});
  const dir = join(temp, readdirSync(temp)[0]);
  writeFileSync(join(dir, `${deadProcess()}.00.exclusive.0`), "");
  await withEvaluatorLock({ mode: "exclusive" }, async () => {});
  expect(readdirSync(dir)).toEqual([]);
});

test("a wait for another program names its process, and a wait for our own work is not told", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const told = [];
  const stopWatching = watchLockWaits((message) => told.push(message));
  const { enter, leave, holders } = contenders();
  const done = [enter("a", "exclusive"), enter("b", "exclusive")];
  vi.advanceTimersByTime(60_000);
  expect(told).toEqual([]);
  const other = join(temp, readdirSync(temp)[0], `${printIdentity(currentProcess())}.00.exclusive.0.4242`);
  writeFileSync(other, "");
  vi.advanceTimersByTime(60_000);
  expect(told).toEqual([expect.stringContaining("process 4242")]);
  stopWatching();
  vi.useRealTimers();
  rmSync(other);
  leave("a");
  await holders();
  leave("b");
  await Promise.all(done);
});

test("a sweep removes the scratch folders of dead processes, and no others", () => {
  const mine = createScratchDir();
  const [dead, foreign] = [`loreley-${deadProcess()}-0123abcd`, "loreley-notes"].map((name) => join(temp, name));
  for (const path of [join(dead, "0/read-only/inner"), foreign]) mkdirSync(path, { recursive: true });
  spawnSync("chmod", ["-R", "a-w", dead]);
  sweepScratch();
  expect([mine.path, dead, foreign].map(existsSync)).toEqual([true, false, true]);
  mine.remove();
  expect(readdirSync(temp)).toEqual(["loreley-notes"]);
});
