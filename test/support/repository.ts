import { execFileSync, spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { devNull, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inject, onTestFinished } from "vitest";

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(probe, timeoutMs = 90_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(50)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Still false after ${timeoutMs} ms: ${probe}`);
}

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "loreley-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** Two objectives in conflict over `x`, and a `y` that is best at 3. The evaluator is a shell script, which starts fast. */
export const TUNING = {
  files: {
    "params.env": "X=50\nY=9\n",
    "score.sh": '. ./params.env\necho "METRIC gain=$((X - (Y - 3) * (Y - 3)))"\necho "METRIC cost=$((X * X))"\n',
  },
  config: {
    objectives: [
      { name: "gain", direction: "max" },
      { name: "cost", direction: "min" },
    ],
    evaluator: { command: "sh score.sh" },
    genes: { "params.env": { X: { type: "int", min: 0, max: 100 }, Y: { type: "int", min: 0, max: 10 } } },
    archive: { warmupJobs: 4 },
    budget: { jobs: 12 },
  },
};

/** A repository with the `TUNING` experiment; `config` replaces top-level keys and `files` adds or replaces files. */
export function tuningRepository(config = {}, files = {}) {
  return makeRepository({ ...TUNING.files, ...files }, { ...TUNING.config, ...config });
}

/**
 * A repository with `files` committed and `config` as its uncommitted loreley.json, in which the built command line
 * runs. It has a home and a temporary folder of its own, and sees none of this machine's settings or keys.
 */
export function makeRepository(files, config?, { folder = "repo", initArgs = [] } = {}) {
  const repo = openFolder(folder);
  repo.git("init", "--quiet", "--initial-branch=main", ...initArgs);
  repo.commit(files);
  if (config) repo.configure(config);
  return repo;
}

/**
 * `npm test` must pass without bubblewrap, and a scripted model knows no challenge. For the sandbox, a challenger or
 * their defaults, a config has the key, if only as undefined.
 */
export function unconfined(config) {
  if (!config.agents?.length || !config.evaluator) return config;
  return { challenger: false, ...config, evaluator: { sandbox: false, ...config.evaluator } };
}

/** Like `makeRepository`, for a folder that is still empty. */
export function openFolder(folder = "repo") {
  const outside = scratchFolder();
  const [dir, home, temp] = [folder, "home", "tmp"].map((name) => join(outside, name));
  for (const path of [dir, home, temp]) mkdirSync(path, { recursive: true });
  const env = {
    PATH: process.platform === "win32" ? process.env.PATH : toolPath(outside),
    HOME: home,
    TMPDIR: temp,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: devNull,
  };
  const identity = { NAME: "Test", EMAIL: "test@example.com", DATE: "2024-01-01T00:00:00Z" };
  const gitEnv = { ...env };
  for (const role of ["AUTHOR", "COMMITTER"]) {
    for (const [field, value] of Object.entries(identity)) gitEnv[`GIT_${role}_${field}`] = value;
  }

  const repo = {
    dir,
    /** For files that the test keeps out of the repository. */
    outside,
    /** The TMPDIR of the commands that run here. */
    temp,
    env,
    /** A test may set the command line that runs, in place of the one that was just built. */
    program: undefined,
    path: (file) => join(dir, file),
    read: (file) => readFileSync(join(dir, file), "utf8"),
    exists: (file) => existsSync(join(dir, file)),
    write(files) {
      for (const [file, content] of Object.entries(files)) {
        mkdirSync(dirname(join(dir, file)), { recursive: true });
        writeFileSync(join(dir, file), content);
      }
    },
    git: (...args) => execFileSync("git", args, { cwd: dir, env: gitEnv, encoding: "utf8", stdio: "pipe" }).trimEnd(),
    commit(files, message = "Add files") {
      repo.write(files);
      repo.git("add", "--force", "--", ...Object.keys(files));
      repo.git("commit", "--quiet", "--allow-empty", "--message", message);
      return repo.git("rev-parse", "HEAD");
    },
    configure: (config, file = "loreley.json") => repo.write({ [file]: JSON.stringify(unconfined(config), null, 2) }),

    /** Starts the command line. `output` grows while it runs; `exited` gives {code, signal, stdout, stderr}. */
    start(args, options = {}) {
      const child = spawn(process.execPath, [repo.program ?? join(inject("packageDir"), "dist/cli.js"), ...args], {
        cwd: options.cwd ?? dir,
        env: { ...env, ...options.env },
      });
      const output = { stdout: "", stderr: "" };
      for (const stream of ["stdout", "stderr"]) {
        child[stream].setEncoding("utf8").on("data", (text) => {
          output[stream] += text;
        });
      }
      child.stdin.end(options.input);
      const exited = new Promise((resolve) =>
        child.on("close", (code, signal) => resolve({ code, signal, ...output })),
      );
      onTestFinished(async () => {
        child.kill("SIGKILL");
        await exited;
      });
      return { child, output, exited };
    },
    loreley: (...args) => repo.start(args).exited,
    /** What a command that must succeed prints with --json. */
    async json(...args) {
      const { code, stdout, stderr } = await repo.loreley(...args, "--json");
      if (code !== 0) throw new Error(`loreley ${args.join(" ")} exited with ${code}:\n${stderr}`);
      return JSON.parse(stdout);
    },
  };
  return repo;
}

/** Node and git through links of their own, then the system's tools: no folder that could hold a coding agent. */
function toolPath(outside) {
  const bin = join(outside, "bin");
  mkdirSync(bin);
  const folders = process.env.PATH.split(delimiter);
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(folders.map((folder) => join(folder, "git")).find(existsSync), join(bin, "git"));
  return [bin, "/usr/bin", "/bin"].join(delimiter);
}
