// Runs the built command line with Node and git for Windows, under the Wine that .ci/install-windows sets up.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, cpSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { inject, onTestFinished } from "vitest";

const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "loreley/windows/wine");
const wineEnv = {
  PATH: process.env.PATH,
  LANG: "C.UTF-8",
  WINEPREFIX: prefix,
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml=",
};

/** The paths come in variables, since cmd.exe reads a script in a code page that may lack their letters. */
const LAUNCHER = [
  "@echo off",
  "set PATH=C:\\mingw64\\bin;C:\\node;C:\\windows\\system32",
  "set TEMP=%TEST_FOLDER%\\temp",
  "set TMP=%TEMP%",
  "set HOME=%TEST_FOLDER%",
  "%*",
  "exit %ERRORLEVEL%",
].join("\r\n");

/** A repository on drive C:, in a path with spaces and accents, as the package and the temporary folder are. */
export async function windowsRepository(files?, config?) {
  const base = mkdtempSync(join(prefix, "drive_c/test-"));
  const outside = join(base, "Zoë à l'été");
  const [dir, temp] = [join(outside, "mon dépôt"), join(outside, "temp")];
  for (const path of [dir, temp]) mkdirSync(path, { recursive: true });
  for (const folder of ["dist", "examples"])
    cpSync(join(inject("packageDir"), folder), join(outside, "loreley", folder), {
      recursive: true,
      dereference: true,
    });
  writeFileSync(join(base, "launch.bat"), LAUNCHER);
  writeFileSync(join(base, "kill.js"), "process.kill(Number(process.argv[2]));");
  const windowsBase = `C:\\${basename(base)}`;
  const env = { ...wineEnv, HOME: outside, TEST_FOLDER: `${windowsBase}\\${basename(outside)}` };
  // Without this, Wine shuts down and boots again between two commands.
  spawnSync("wineserver", ["-p"], { env, stdio: "ignore" });
  onTestFinished(() => {
    // This ends the processes of that prefix alone.
    spawnSync("wineserver", ["-k"], { env });
    spawnSync("wineserver", ["-w"], { env });
    rmSync(base, { recursive: true, force: true });
  });

  let calls = 0;
  /** Node under Wine cannot write to a pipe of Linux, so the output goes through files. */
  async function exec(...words) {
    const outputs = ["out", "err"].map((name) => join(base, `${calls}.${name}`));
    calls++;
    const descriptors = outputs.map((path) => openSync(path, "w"));
    const child = spawn("wine", ["cmd", "/c", `${windowsBase}\\launch.bat`, ...words], {
      cwd: dir,
      env,
      stdio: ["ignore", ...descriptors],
    });
    for (const descriptor of descriptors) closeSync(descriptor);
    const [code] = await once(child, "exit");
    const [stdout, stderr] = outputs.map((path) => readFileSync(path, "utf8"));
    return { code, stdout, stderr };
  }
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: dir, env, encoding: "utf8" }).trim();
  const repo = {
    dir,
    outside,
    temp,
    git,
    read: (file) => readFileSync(join(dir, file), "utf8"),
    loreley: (...args) => exec("node", "..\\loreley\\dist\\cli.js", ...args),
    async json(...args) {
      const { code, stdout, stderr } = await repo.loreley(...args, "--json");
      if (code !== 0) throw new Error(`loreley ${args.join(" ")} exited with ${code}:\n${stderr}`);
      return JSON.parse(stdout);
    },
    /** As the Task Manager does: the process gets no chance to clear up. */
    kill: (pid) => exec("node", "..\\..\\kill.js", String(pid)),
    /** The command lines of Node for Windows that hold `text`, as Linux sees them. */
    processes: (text) =>
      execFileSync("ps", ["-eww", "-o", "args="], { encoding: "utf8" })
        .split("\n")
        .filter((line) => /^(C:\\node\\)?node(\.exe)? /.test(line) && !line.includes("/") && line.includes(text)),
  };
  if (files) {
    for (const [file, content] of Object.entries({ ...files, "loreley.json": JSON.stringify(config) })) {
      mkdirSync(dirname(join(dir, file)), { recursive: true });
      writeFileSync(join(dir, file), content);
    }
    await exec("git", "init", "--quiet");
    git("add", ".");
    git("commit", "--quiet", "--message", "Add files");
  }
  return repo;
}
