import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** They share the root's runs. */
const AT_ONCE = 5;
const BY_CHALLENGER = ["probe", "second-workload"];

/**
 * Takes patches of one project through the built `loreley verify`, in the sandbox. The challenger is scripted: whatever
 * the patch, it leaves the project's one probe and workload. It runs last, so one verdict also tells what the other
 * checks find without it.
 */
export function* judgePatches(cli, project, patches) {
  const top = mkdtempSync(join(tmpdir(), "loreley-corpus-"));
  const [cwd, home, temp] = ["repo", "home", "tmp"].map((name) => join(top, name));
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home, TMPDIR: temp, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd,
      env,
      encoding: "utf8",
    }).trim();
  const commit = (files) => {
    write(cwd, files);
    git("add", "--all");
    git("commit", "--quiet", "--message", "Change it");
    return git("rev-parse", "HEAD");
  };
  const loreley = (...args) => {
    const { stdout } = spawnSync(process.execPath, [cli, ...args, "--json"], { cwd, env, encoding: "utf8" });
    const result = JSON.parse(stdout);
    if (result.error) throw new Error(result.error.message);
    return result;
  };
  try {
    for (const dir of [cwd, temp]) mkdirSync(dir);
    write(home, project.challenge);
    git("init", "--quiet", "--initial-branch=main");
    const root = commit({ ...project.files, "loreley.json": JSON.stringify(configOf(project)) });
    loreley("run");
    const verifyAll = function* () {
      for (let start = 0; start < patches.length; start += AT_ONCE) {
        const group = patches.slice(start, start + AT_ONCE);
        const commits = group.map(({ text }) => {
          git("reset", "--quiet", "--hard", root);
          return commit({ [project.path]: text });
        });
        const verdicts = loreley("verify", ...commits, "--rounds", "9");
        yield* verdicts.map((verification, index) => ({ ...verification, patch: group[index] }));
      }
    };
    for (const { patch, verdict, checks, objectives } of verifyAll()) {
      const alone = checks.filter(({ name }) => !BY_CHALLENGER.includes(name));
      const isGain = verdict === "improved" || verdict === "failed";
      yield { ...patch, checks, objectives, alone: outcomeOf(alone, isGain), challenged: outcomeOf(checks, isGain) };
    }
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

function configOf({ evaluator }) {
  return {
    objectives: [{ name: "time_ms", direction: "min" }],
    evaluator,
    agents: [{ type: "command", command: "true" }],
    challenger: { type: "command", command: 'cp "$HOME"/*.* loreley-challenge' },
    editable: ["src/**"],
    budget: { jobs: 0 },
  };
}

function outcomeOf(checks, isGain) {
  const worst = ["failed", "warning"].find((result) => checks.some((check) => check.result === result));
  return worst ?? (isGain ? "plain gain" : "no gain");
}

function write(dir, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
}
