import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";

import { OutputTail } from "../../src/shell/output-tail";
import { runCommand } from "../../src/shell/run-command";
import { isRunning } from "../fleet/harness";
import { scratchFolder, until } from "../support/repository";

const run = (command, rest = {}) => runCommand({ command, cwd: scratchFolder(), timeoutMs: 60_000, ...rest });
const ended = (pid) => until(() => !isRunning(Number(`${pid}`)));

/** Starts a process that leaves its group, and prints its id. */
const daemon = (stdio) =>
  `node -e 'const child = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "${stdio}" }); child.unref(); console.log("" + child.pid)'`;

test("gives the exit code and both streams, also when they are opened by name", async () => {
  const result = await run("cat /dev/stdin > /dev/stdout; echo err > /dev/stderr; exit 3", { input: "in" });
  expect([result.exitCode, `${result.stdout}`, `${result.stderr}`]).toEqual([3, "in", "err\n"]);
});

test("commands that run at once or in turn never see each other's output", async () => {
  for (const round of ["a", "b"]) {
    const words = [1, 2, 3, 4].map((index) => round + index);
    const results = await Promise.all(words.map((word) => run(`printf ${word}; printf ${word} >&2`)));
    expect(results.map(({ stdout, stderr }) => `${stdout}${stderr}`)).toEqual(words.map((word) => word + word));
  }
});

test("standard input is empty, and input that is not read does no harm", async () => {
  expect(`${(await run("cat; echo done")).stdout}`).toBe("done\n");
  expect((await run("true", { input: "x".repeat(1_000_000) })).exitCode).toBe(0);
});

test("output that a background process passes on after the command has ended is kept", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(`${(await run("(sleep 0.1; echo late) &")).stdout}`).toBe("late\n");
});

test("a program's arguments are not interpreted", async () => {
  expect(`${(await run({ file: "printf", args: ["%s", "$HOME; 'a'"] })).stdout}`).toBe("$HOME; 'a'");
});

test("a missing program or folder and a killed command have a shell's exit codes", async () => {
  expect((await run({ file: "no-such-program", args: [] })).exitCode).toBe(127);
  expect((await run("true", { cwd: join(scratchFolder(), "gone") })).exitCode).toBe(127);
  expect((await run("kill -9 $$")).exitCode).toBe(137);
});

test("the environment has PWD and the caller's variables, and nothing of the editor's or an enclosing git's", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["ELECTRON_RUN_AS_NODE", "GIT_DIR", "DROPPED", "INHERITED"]) vi.stubEnv(name, "1");
  const cwd = scratchFolder();
  const { stdout } = await run({ file: "env", args: [] }, { cwd, env: { DROPPED: undefined, ADDED: "2" } });
  expect(`${stdout}`.split("\n")).toEqual(expect.arrayContaining([`PWD=${cwd}`, "ADDED=2", "INHERITED=1"]));
  expect(`${stdout}`).not.toMatch(/^(ELECTRON_RUN_AS_NODE|GIT_DIR|DROPPED)=/m);
});

test("a timeout ends a command that ignores SIGTERM", async () => {
  expect((await run("trap '' TERM; sleep 600", { timeoutMs: 300 })).timedOut).toBe(true);
});

test("an abort kills the tree and rejects with its reason", async () => {
  const abort = new AbortController();
  let pid = "";
  const onOutput = (chunk) => {
    pid += chunk;
    abort.abort(new Error("stop"));
  };
  await expect(run("sleep 600 & echo $!; wait", { signal: abort.signal, onOutput })).rejects.toThrow("stop");
  await ended(pid);
});

test("what a command leaves in the background dies with it, unless it is adopted", async () => {
  await ended((await run("sleep 600 & echo $!")).stdout);
  const adoptBackground = vi.fn();
  const { stdout } = await run("sleep 600 & echo $!", { adoptBackground });
  expect(isRunning(Number(`${stdout}`))).toBe(true);
  await adoptBackground.mock.calls[0][0]();
  await ended(stdout);
});

test.runIf(process.platform === "linux").each(["inherit", "ignore"])("a daemon is found (stdio: %s)", async (stdio) => {
  const result = await run(daemon(stdio));
  expect(result).toMatchObject({ exitCode: 0, timedOut: false });
  await ended(result.stdout);
});

test("a daemon that cannot be found and holds the pipe neither hangs the call nor reaches the next one", async () => {
  const pid = Number(`${(await run(`env -u LORELEY_MARKS ${daemon("inherit")}`)).stdout}`);
  onTestFinished(() => void process.kill(pid, "SIGKILL"));
  expect(isRunning(pid)).toBe(true);
  expect(`${(await run("echo next")).stdout}`).toBe("next\n");
});

test("a tail is the end of its stream, cut at an even offset", () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array({ maxLength: 30 })), (chunks) => {
      const tail = new OutputTail(16);
      for (const chunk of chunks) tail.add(Buffer.from(chunk));
      const all = Buffer.concat(chunks);
      expect(tail.bytes()).toEqual(all.subarray(2 * Math.ceil(Math.max(0, all.length - 16) / 2)));
    }),
    { seed: 1 },
  );
});
