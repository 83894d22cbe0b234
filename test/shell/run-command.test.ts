import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { runCommand } from "../../src/shell/run-command";

const run = (command, rest = {}) => runCommand({ command, cwd: tmpdir(), timeoutMs: 60_000, ...rest });

test("gives the exit code and both streams", async () => {
  const result = await run("cat; echo err >&2; exit 3", { input: "in" });
  expect([result.exitCode, `${result.stdout}`, `${result.stderr}`]).toEqual([3, "in", "err\n"]);
});

test("a missing program is exit code 127", async () => {
  expect((await run({ file: "no-such-program", args: [] })).exitCode).toBe(127);
});

test("a command that ignores SIGTERM still times out", async () => {
  expect((await run("trap '' TERM; sleep 600", { timeoutMs: 200 })).timedOut).toBe(true);
});
