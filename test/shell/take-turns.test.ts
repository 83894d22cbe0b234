import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withEvaluatorLock } from "../../src/host";
import { runCommand } from "../../src/shell";
import { scratchFolder, until } from "../support/repository";

test.runIf(process.platform === "linux")(
  "an agent's busy process waits for a measurement, and the next measurement waits for its turn",
  async () => {
    const cwd = scratchFolder();
    vi.stubEnv("TMPDIR", cwd);
    onTestFinished(() => vi.unstubAllEnvs());
    const pidIn = (file) => existsSync(join(cwd, file)) && readFileSync(join(cwd, file), "utf8").trim();
    const isSuspended = (pid) => readFileSync(`/proc/${pid}/stat`, "utf8").includes(") T ");
    const command = "echo $$ > agent; sleep 4; sh -c 'echo $$ > busy; until [ -e done ]; do :; done'; echo ended";

    const agent = runCommand({ command, cwd, timeoutMs: 100_000, takesTurns: true });
    const busy = await withEvaluatorLock({ mode: "exclusive" }, async () => {
      const pid = await until(() => pidIn("busy"));
      await until(() => isSuspended(pid));
      expect(isSuspended(pidIn("agent"))).toBe(false);
      return pid;
    });
    await until(() => !isSuspended(busy));

    const onWait = vi.fn(() => writeFileSync(join(cwd, "done"), ""));
    await withEvaluatorLock({ mode: "exclusive", onWait }, async () => expect(onWait).toHaveBeenCalled());
    expect(String((await agent).stdout)).toBe("ended\n");
  },
);
