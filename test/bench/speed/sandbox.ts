// What the sandbox adds to a job: a checkout, a check and a measurement that do nothing, with and without it in turns.
import { execFileSync } from "node:child_process";
import { parseConfig } from "../../../src/contract";
import { Checkout, prepareCommit } from "../../../src/evaluation";
import { createScratchDir } from "../../../src/host";
import { median } from "../../../src/search";

const JOBS = 200;
const TARGET_MS = 20;

async function main() {
  const scratch = createScratchDir();
  const dir = scratch.path;
  const git = (...args) => execFileSync("git", args, { cwd: dir, encoding: "utf8" }).trim();
  git("init", "--quiet");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--allow-empty", "-m", "Start");
  const commit = git("rev-parse", "HEAD");
  const workspace = { configPath: `${dir}/loreley.json`, dir, top: dir, prefix: "", stateDir: `${dir}/.loreley` };
  const sides = [];
  for (const sandbox of [false, true]) {
    const file = {
      objectives: [{ name: "n", direction: "max" }],
      evaluator: { check: "true", command: "echo METRIC n=1", sandbox },
      agents: [{ type: "command", command: "true" }],
    };
    const config = parseConfig(JSON.stringify(file), "loreley.json");
    sides.push({ checkout: await Checkout.open({ config, workspace }), timesMs: [] });
  }
  for (let job = 0; job < JOBS; job++) {
    for (const { checkout, timesMs } of sides) {
      const startedMs = performance.now();
      const failure = (await prepareCommit(checkout, commit, {})).failure ?? (await checkout.measure()).failure;
      if (failure) throw new Error(failure.detail);
      timesMs.push(performance.now() - startedMs);
    }
  }
  for (const { checkout } of sides) await checkout.close();
  scratch.remove();
  const added = (pick) => pick(sides[1].timesMs) - pick(sides[0].timesMs);
  const [typical, fastest] = [added(median), added((times) => Math.min(...times))];
  console.log(
    `The sandbox adds ${typical.toFixed(1)} ms to the median job, and ${fastest.toFixed(1)} ms to the fastest.`,
  );
  console.log(`The target is ${TARGET_MS} ms.`);
  process.exitCode = typical <= TARGET_MS ? 0 : 1;
}

void main();
