// As much of GitHub Actions as docs/nightly.md uses. Each job gets a new folder, a new home and a shallow clone.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "yaml";
import type { makeRepository } from "../../support/repository";

export interface Hub {
  repo: ReturnType<typeof makeRepository>;
  remote: string;
  /** The folder of each key, the oldest first. */
  caches: Map<string, string>;
  /** Scripts that take the place of the step "Install". */
  programs: Record<string, string>;
  /** Replaces the workflow's own. */
  env: Record<string, string>;
}

/** Throws when a step fails. */
export function runWorkflow(text: string, { repo, remote, caches, programs, env }: Hub) {
  const workflow = parse(text);
  for (const [name, script] of Object.entries(programs))
    writeFileSync(join(repo.outside, "bin", name), script, { mode: 0o755 });
  const run = mkdtempSync(join(repo.outside, "run-"));
  const [artifacts, summary, output] = ["artifacts", "summary", "output"].map((name) => join(run, name));
  writeFileSync(summary, "");
  const github = {
    sha: repo.git("-C", remote, "rev-parse", "main"),
    run_id: basename(run),
    run_attempt: 1,
    token: "t",
  };
  const needs = {};

  for (const [name, job] of Object.entries(workflow.jobs)) {
    const [cwd, temp, home] = ["work", "temp", "home"].map((folder) => join(run, name, folder));
    for (const folder of [cwd, temp, home]) mkdirSync(folder, { recursive: true });
    const context = { github, needs, steps: {}, runner: { temp }, secrets: {} };
    const read = (path: string) => path.split(".").reduce((value, key) => value?.[key], context) ?? "";
    const expand = (values = {}) =>
      Object.fromEntries(
        Object.entries(values).map(([key, value]) => [
          key,
          `${value}`.replace(/\$\{\{ (.*?) }}/g, (_, at) => read(at)),
        ]),
      );
    const holds = (condition = "always()") =>
      condition.split(" && ").every((part) => {
        const [path, value] = part.split(" == ");
        return part === "always()" || `'${read(path)}'` === value;
      });
    const copy = (from: string, to: string) => cpSync(from, to, { recursive: true, preserveTimestamps: true });
    const actions = {
      checkout: () => repo.git("clone", "--quiet", "--depth=1", `file://${remote}`, cwd),
      "setup-node": () => {},
      "cache/restore": ({ path, "restore-keys": prefix }) => {
        const key = [...caches.keys()].findLast((known) => known.startsWith(prefix));
        if (key) copy(caches.get(key), path);
      },
      "cache/save": ({ path, key }) => caches.has(key) || caches.set(key, path),
      "upload-artifact": ({ path, name }) => copy(path, join(artifacts, name)),
      "download-artifact": ({ path, name }) => copy(join(artifacts, name), path),
    };
    if (!holds(job.if)) continue;

    for (const step of job.steps) {
      if (!holds(step.if) || step.name === "Install") continue;
      writeFileSync(output, "");
      const variables = {
        ...repo.env,
        ...expand({ ...workflow.env, ...step.env }),
        ...env,
        HOME: home,
        RUNNER_TEMP: temp,
        GITHUB_OUTPUT: output,
        GITHUB_STEP_SUMMARY: summary,
        GITHUB_REF_NAME: "main",
        GITHUB_REPOSITORY: "owner/name",
      };
      if (step.uses) actions[/^actions\/(.*)@/.exec(step.uses)[1]](expand(step.with));
      else execFileSync("bash", ["-eo", "pipefail", "-c", step.run], { cwd, env: variables, stdio: "pipe" });
      const lines = readFileSync(output, "utf8").split("\n");
      context.steps[step.id] = { outputs: Object.fromEntries(lines.map((line) => line.split("="))) };
    }
    needs[name] = { outputs: expand(job.outputs) };
  }
  return { jobs: Object.keys(needs), artifacts, summary: readFileSync(summary, "utf8") };
}
