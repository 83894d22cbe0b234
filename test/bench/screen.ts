// What `evaluator.screen` saves, and what it costs in gain. The scheduler is the real one; the rest is simulated.
// Usage: npm run bench:screen [-- SEEDS [FIRST [ROW]]]

import { mean, sum } from "../../src/search/arrays";
import { runAgent, runTuning, type Setting } from "./screen/runs";
import { TUNING_PROBLEMS, tuningProblem } from "./tuning/problems";

const JOBS = 200;
const CALLS = 48;
const TARGET_TIME = 0.5;
const [count = "4", first = "100", only] = process.argv.slice(2);
const seeds = Array.from({ length: Number(count) }, (_, seed) => Number(first) + seed);

type Run = (setting: Setting, seed: number) => Promise<{ gain: number; time: number }>;
const tuning = (objectives: number): [string, Run][] =>
  TUNING_PROBLEMS.flatMap((name) => {
    const problem = tuningProblem(name, 0);
    if (problem.objectives(problem.root).length !== objectives) return [];
    return [[name, (how, seed) => runTuning(name, how, seed, JOBS)]];
  });
const agent: [string, Run][] = [["agent", (how, seed) => runAgent(how, seed, CALLS)]];

const ROWS: Record<string, { problems: [string, Run][]; setting: Setting }> = {
  genes: { problems: tuning(1), setting: { screen: "good" } },
  agent: { problems: agent, setting: { screen: "good" } },
  unrelated: { problems: tuning(1), setting: { screen: "unrelated" } },
  "two-objectives": { problems: tuning(2), setting: { screen: "good" } },
  drift: { problems: tuning(1), setting: { screen: "good", drift: "step" } },
};

const known = new Map<string, { gain: number; time: number }[]>();

async function overSeeds([name, run]: [string, Run], setting: Setting) {
  const key = JSON.stringify([name, setting]);
  const runs = known.get(key) ?? [];
  for (const seed of seeds.slice(runs.length)) {
    const { gain, time } = await run(setting, seed);
    runs.push({ gain, time });
  }
  known.set(key, runs);
  return runs;
}

/** Each seed's gain and time with the screen, as shares of the means without it. `lead` is the seed's difference. */
async function compare(problem: [string, Run], setting: Setting) {
  const plain = await overSeeds(problem, { drift: setting.drift });
  const [gain, time] = [mean(plain.map((run) => run.gain)), mean(plain.map((run) => run.time))];
  const screened = await overSeeds(problem, setting);
  return screened.map((run, seed) => ({ lead: (run.gain - plain[seed].gain) / gain, time: run.time / time }));
}

function summarise(name: string, shares: { lead: number; time: number }[]) {
  const [lead, time] = [mean(shares.map((one) => one.lead)), mean(shares.map((one) => one.time))];
  const margin = 2 * Math.sqrt(sum(shares.map((one) => (one.lead - lead) ** 2)) / (shares.length - 1) / shares.length);
  console.log(`| ${name} | ${(1 + lead).toFixed(2)} ± ${margin.toFixed(2)} | ${time.toFixed(2)} |`);
  return { isSameGain: lead + margin >= 0, time };
}

async function main(): Promise<void> {
  console.log(
    `Over the same run without a screen; ${seeds.length} seeds.\n\n| Run | Gain | Time |\n| --- | --- | --- |`,
  );
  for (const [row, { problems, setting }] of Object.entries(ROWS)) {
    if (only && row !== only) continue;
    const all = [];
    for (const problem of problems) {
      const shares = await compare(problem, setting);
      if (row === "genes") summarise(`genes: ${problem[0]}`, shares);
      all.push(...shares);
    }
    const { isSameGain, time } = summarise(row, all);
    if (row !== "genes" || (isSameGain && time <= TARGET_TIME)) continue;
    console.error("Missed: the same gain in at most half the time");
    process.exitCode = 1;
  }
}

main();
