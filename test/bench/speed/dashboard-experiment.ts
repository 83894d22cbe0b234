// A large experiment, made quickly: the real scheduler, store and commits, with a formula in place of the workers.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { FleetListener } from "../../../src/fleet/fleet";
import { Keeper } from "../../../src/git/keeping/keeper";
import { Scheduler } from "../../../src/scheduler/scheduler";
import { systemClock } from "../../../src/scheduler/system-clock";
import { openInbox } from "../../../src/store/inbox/inbox";
import { withStore } from "../../../src/store/lock/holding";
import { loadExperiment } from "../../../src/views/load";
import { factsOf } from "../../support/facts";

const KEYS = ["A", "B", "C", "D", "E", "F"];
const ROOT_GENOME = KEYS.map(() => 500);
const OBJECTIVES = [
  { name: "speed", direction: "max" },
  { name: "size", direction: "min" },
  { name: "memory", direction: "min" },
  { name: "energy", direction: "min" },
];

/** Valid both in the shell and in JavaScript, so that real workers can carry on where the seeding ends. */
const FORMULAS = {
  speed: "3000000 + 900 * A - (B - 300) * (B - 300) - (C - 650) * (C - 650)",
  size: "200000 + A * A + (D - 200) * (D - 200) + (E - 800) * (E - 800)",
  memory: "200000 + (F - 700) * (F - 700) + 300 * B",
  energy: "200000 + (C - 300) * (C - 300) + 200 * F",
};
const measure = new Function(...KEYS, `return {${Object.entries(FORMULAS).map((entry) => entry.join(": "))}}`);
const paramsOf = (genome) => KEYS.map((key, index) => `${key}=${genome[index]}\n`).join("");

export function writeConfig(dir, objectives, jobs) {
  const config = {
    objectives: OBJECTIVES.slice(0, objectives),
    evaluator: { command: "sh score.sh" },
    genes: { "params.env": Object.fromEntries(KEYS.map((key) => [key, { type: "int", min: 0, max: 1000 }])) },
    islands: ["east", "west"],
    budget: { jobs },
  };
  writeFileSync(join(dir, "loreley.json"), JSON.stringify(config));
}

export async function seedExperiment(dir, objectives, jobs) {
  mkdirSync(dir, { recursive: true });
  const settings = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"];
  const git = (...args) => execFileSync("git", [...settings, ...args], { cwd: dir, encoding: "utf8" }).trim();
  const lines = Object.entries(FORMULAS).map(([name, formula]) => `echo "METRIC ${name}=$((${formula}))"\n`);
  writeFileSync(join(dir, "score.sh"), `. ./params.env\n${lines.join("")}`);
  writeFileSync(join(dir, "params.env"), paramsOf(ROOT_GENOME));
  git("init", "--quiet", "--initial-branch=main");
  git("add", ".");
  git("commit", "--quiet", "--no-verify", "--message", "Root");
  writeConfig(dir, objectives, jobs);

  const experiment = await loadExperiment(join(dir, "loreley.json"));
  const root = git("rev-parse", "HEAD");
  const commits = [root];
  await withStore(experiment, "run", (store, lock) =>
    new Scheduler({
      config: experiment.config,
      root,
      store,
      fleet: formulaFleet(dir, root, git("rev-parse", "HEAD^{tree}")),
      clock: systemClock,
      inbox: openInbox(experiment.workspace.stateDir),
      runId: lock.id,
      keep: async (commit) => void commits.push(commit),
      saveTexts() {},
      notify() {},
    }).run(),
  );
  // Other git commands see the commits only once the import has ended.
  const keeper = await Keeper.open(experiment, root);
  await Promise.all(commits.map((commit) => keeper.keep(commit)));
  await keeper.close();
}

function formulaFleet(dir, root, rootTree) {
  const importer = spawn("git", ["fast-import", "--quiet"], { cwd: dir, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(importer.stdout)[Symbol.asyncIterator]();
  const marks = new Map([[root, root]]);
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  let listener: FleetListener;

  async function commit({ ordinal, plan }) {
    const { genome } = plan.variation;
    const [mark, subject] = [`:${ordinal + 1}`, `Set ${paramsOf(genome).trim().replaceAll("\n", ", ")}`];
    importer.stdin.write(
      `commit refs/heads/seeded\nmark ${mark}\ncommitter Bench <bench@example.com> ${ordinal} +0000\n${data(subject)}` +
        `from ${marks.get(plan.base)}\nM 644 inline params.env\n${data(paramsOf(genome))}\nget-mark ${mark}\nls ${mark} ""\n`,
    );
    const [hash, listing] = (await Promise.all([answers.next(), answers.next()])).map(({ value }) => value);
    marks.set(hash, mark);
    return { commit: hash, tree: listing.split(/\s/)[2], subject, files: ["params.env"], genome, change: null };
  }

  async function run(job) {
    const { ordinal, token } = job;
    const unchanged = { commit: root, tree: rootTree, subject: "Root", files: [], genome: ROOT_GENOME, change: null };
    const candidate = ordinal < 0 ? unchanged : await commit(job);
    const lineage = ordinal < 0 ? {} : { job: ordinal, parent: job.plan.base };
    const facts = factsOf({ ...candidate, ...lineage }, [measure(...candidate.genome)]);
    const result = {
      host: "bench",
      durationMs: 50,
      commit: candidate.commit,
      failure: null,
      summary: null,
      usage: null,
      facts,
    };
    await listener.report({ ordinal, token, result, setback: null, log: "", prompt: null });
  }

  return {
    async start(given) {
      listener = given;
    },
    size: () => 8,
    freeSlots: () => 8,
    dispatch: (job) => setImmediate(() => run(job).catch(listener.fail)),
    cancel() {},
    async close() {
      importer.stdin.end();
      await once(importer, "exit");
    },
  };
}
