import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { TUNING, tuningRepository, until } from "../support/repository";

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("a detached start reports what fails, then outlives its starter, keeps the machine awake and is stopped", async () => {
  const score = `[ ! -e "$HOME/broken" ] || { echo no such table >&2; exit 3; }\n${TUNING.files["score.sh"]}`;
  const repo = tuningRepository({ budget: { jobs: 100_000 } }, { "score.sh": score });
  // Stands in for systemd's program, which holds its lock for as long as the command after its options runs.
  const [inhibit, held] = [join(repo.outside, "bin/systemd-inhibit"), join(repo.outside, "held")];
  writeFileSync(inhibit, `#!/bin/sh\necho "$1" > ${held}; shift 3; "$@"; echo released > ${held}\n`);
  chmodSync(inhibit, 0o755);
  Object.assign(repo.env, { DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${repo.outside}/no-bus` });

  writeFileSync(join(repo.env.HOME, "broken"), "");
  const failed = await repo.loreley("run", "--detach");
  expect(failed).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("no such table") });
  rmSync(join(repo.env.HOME, "broken"));

  const { pid, log } = await repo.json("run", "--detach", "--processes", "1");
  onTestFinished(() => void (isAlive(pid) && process.kill(pid, "SIGKILL")));
  const attached = repo.start(["attach", "--json"]);
  const second = await repo.loreley("run", "--detach");
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`already running in process ${pid}`) });
  await until(() => attached.output.stderr.includes("/100000 jobs"));
  if (process.platform === "linux") expect(readFileSync(held, "utf8")).toBe("--what=sleep\n");

  expect(await repo.json("stop")).toEqual({ wasRunning: true });
  expect(JSON.parse((await attached.exited).stdout)).toMatchObject({ state: "stopped" });
  expect(readFileSync(log, "utf8")).toMatch(new RegExp(`no such table.*== run, process ${pid}.*default, stopped`, "s"));
  if (process.platform === "linux") await until(() => readFileSync(held, "utf8") === "released\n");
});
