import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { COMMAND_LINES, PORT } from "./command-lines";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "loreley/agents");

/** Puts a real command line on the repository's PATH. It has a new home, a dummy key and no network but loopback. */
export function installAgent(repo, type, { env = {}, home = {} } = {}) {
  const commandLine = COMMAND_LINES[type];
  const program = join(CACHE, commandLine.folder, "node_modules/.bin", type);
  if (!existsSync(program)) throw new Error(`${program} is missing: run .ci/install-agents`);
  symlinkSync(program, join(repo.env.PATH.split(":")[0], type));
  for (const [file, content] of Object.entries({ ...commandLine.home, ...home })) {
    mkdirSync(dirname(join(repo.env.HOME, file)), { recursive: true });
    writeFileSync(join(repo.env.HOME, file), content);
  }
  const requestsFile = join(repo.outside, "requests");
  writeFileSync(requestsFile, "");

  /** Runs `command` while the scripted model answers with `steps`. */
  async function run(command, steps) {
    const isolated = [process.getuid() === 0 ? "-n" : "-rn", "sh", "-c"];
    const loopbackOnly = ['PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', "sh"];
    const model = [
      "node",
      join(import.meta.dirname, "with-model.mjs"),
      JSON.stringify({ port: PORT, steps, requestsFile }),
    ];
    const child = spawn("unshare", [...isolated, ...loopbackOnly, ...model, ...command], {
      cwd: repo.dir,
      env: { ...repo.env, ...commandLine.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const closed = once(child, "close");
    onTestFinished(async () => {
      child.kill();
      await closed;
    });
    const [stderr, , [code]] = await Promise.all([text(child.stderr), text(child.stdout), closed]);
    return { code, stderr };
  }
  return { run, requests: () => readFileSync(requestsFile, "utf8").split("\n").slice(0, -1) };
}
