import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { parseConfig } from "../../src/contract/config/parse";
import { createLocalFleet } from "../../src/fleet/local-fleet";
import { TUNING, unconfined, until } from "../support/repository";

/** A fleet factory takes the test's repository and {experiment, processes, env}; it may be async. */
export function localFleet(repo, { env, ...options }) {
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const workerScript = join(inject("packageDir"), "dist/worker.js");
  return createLocalFleet({ ...options, workerScript, env: { ...unset, ...repo.env, ...env } });
}

export function experimentIn(top, config = {}, prefix = "") {
  const dir = join(top, prefix).replace(/\/$/, "");
  const stateDir = join(dir, ".loreley/default");
  return {
    config: parseConfig(JSON.stringify(unconfined({ ...TUNING.config, ...config })), "loreley.json"),
    workspace: { configPath: join(dir, "loreley.json"), dir, top, prefix, stateDir, copyDir: stateDir },
  };
}

/** Starts a fleet on the `TUNING` experiment, with a listener that records what it hears in place of the scheduler. */
export async function startFleet(createFleet, repo, config = {}, options = {}) {
  const { processes = 1, env = {}, top = repo.dir, prefix = "", claim = () => true } = options;
  const root = repo.git("-C", top, "rev-parse", "HEAD");
  const experiment = experimentIn(top, config, prefix);
  // In a run, the store makes this folder.
  mkdirSync(experiment.workspace.stateDir, { recursive: true });
  writeFileSync(join(experiment.workspace.stateDir, ".gitignore"), "*\n");
  const fleet = await createFleet(repo, { experiment, processes, env });
  const heard = { heartbeats: [], claims: [], reports: [], failures: [] };
  await fleet.start({
    heartbeat: (heartbeat) => heard.heartbeats.push(heartbeat),
    async claim(lease, tree, commit) {
      heard.claims.push({ ...lease, tree, commit });
      return claim();
    },
    report: async (report) => void heard.reports.push(report),
    freed() {},
    warn() {},
    fail: (error) => heard.failures.push(error),
  });
  onTestFinished(() => fleet.close());

  let nextOrdinal = 0;
  async function dispatch(variation, { base = root, ...rest } = {}) {
    const ordinal = rest.ordinal ?? nextOrdinal++;
    const briefed = { metrics: {}, margins: {}, evaluatorSummary: null };
    const job = {
      ordinal,
      token: `token-${ordinal}`,
      seed: 7,
      root,
      plan: { island: "main", operator: "test", base, inspirations: [], donorIsland: null, migrant: null, variation },
      briefing:
        variation.kind === "agent"
          ? {
              baseline: {},
              base: briefed,
              noise: {},
              notebook: [],
              shown: [],
              faults: [],
              hasCompany: false,
              hints: [],
            }
          : null,
      inherited: { edits: [], tuning: null },
      graft: null,
      rounds: 1,
      yardstick: null,
      shortcuts: null,
      reference: null,
      ...rest,
    };
    await until(() => fleet.freeSlots() > 0 && (fleet.dispatch(job) ?? true));
    return job;
  }
  async function run(variation, rest) {
    const { token } = await dispatch(variation, rest);
    const report = await until(() => {
      if (heard.failures.length > 0) throw heard.failures[0];
      return heard.reports.find((candidate) => candidate.token === token);
    });
    const { candidates = [], measurements = [], checks = [] } = report.result.facts ?? {};
    const found = { candidate: candidates[0] ?? null, measurement: measurements[0] ?? null, measurements, checks };
    return { ...report, ...report.result, ...found };
  }
  return {
    fleet,
    root,
    heard,
    dispatch,
    run,
    genes: (genome, rest) => run({ kind: "genes", genome }, rest),
    commit: (commit = root, rest = {}) => run({ kind: "commit", commit }, rest),
    agent: (rest) => run({ kind: "agent", agent: "command", idea: null }, rest),
  };
}

export function isRunning(pid) {
  try {
    if (process.platform === "linux") return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The lines of a file that the test's commands append to; they find it as `$HOME/<name>`. */
export function notes(repo, name) {
  const path = join(repo.env.HOME, name);
  return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
}

export function scratchFolders(repo) {
  return readdirSync(repo.temp).filter((name) => /^loreley-\d/.test(name));
}
