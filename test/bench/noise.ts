// How much of the attainable gain `best` holds when measurements are noisy and the machine drifts. The scheduler is the
// real one; agent, library and machine are simulated. Usage: npm run bench:noise [-- SEEDS [gains|crowded|drift|genes [FIRST]]]

import { mean } from "../../src/search/arrays";
import { DRIFTS } from "./noise/machine";
import { MEASUREMENTS_PER_CALL, runChampion, runDefaults, runGenes, type Setting } from "./noise/policies";

const TARGET_SHARE = 0.9;
const GENE_JOBS = 100;
const [count = "40", part, first = "0"] = process.argv.slice(2);
const seeds = Array.from({ length: Number(count) }, (_, seed) => Number(first) + seed);

function row(...cells: unknown[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function header(...names: string[]): void {
  console.log("");
  row(...names);
  row(...names.map(() => "---"));
}

function check(isMet: boolean, target: string): void {
  if (isMet) return;
  console.error(`Missed: ${target}`);
  process.exitCode = 1;
}

async function overSeeds<Run>(run: (seed: number) => Promise<Run>): Promise<Run[]> {
  const runs: Run[] = [];
  for (const seed of seeds) runs.push(await run(seed));
  return runs;
}

async function meansOf(setting: Setting) {
  const runs = await overSeeds(async (seed) => {
    const { gain, everything, attainable, measurements } = await runDefaults(setting, seed);
    return { gain, everything, attainable, measurements };
  });
  const meanOf = (key: string) => mean(runs.map((run) => run[key]));
  return {
    gain: meanOf("gain"),
    everything: meanOf("everything"),
    attainable: meanOf("attainable"),
    measurements: meanOf("measurements") / setting.calls,
    mostMeasurements: Math.max(...runs.map((run) => run.measurements)) / setting.calls,
  };
}

function championOf(setting: Setting): number {
  return Math.max(...[false, true].map((inPairs) => mean(seeds.map((seed) => runChampion(setting, seed, inPairs)))));
}

async function gains(): Promise<void> {
  header("Edits", "Calls", "Noise", "Objectives", "Loreley", "Everything", "Champion", "Measurements a call");
  for (const isTangled of [false, true]) {
    for (const [calls, noise] of [16, 48].flatMap((calls) => [0.02, 0.05].map((noise) => [calls, noise]))) {
      for (const objectives of [1, 2]) {
        const setting = { calls, noise, objectives, isTangled, drift: "steady" } as const;
        const { gain, everything, attainable, measurements, mostMeasurements } = await meansOf(setting);
        const champion = championOf(setting);
        const shares = [gain, everything, champion].map((one) => (one / attainable).toFixed(3));
        row(isTangled ? "Tangled" : "Plain", calls, `${noise * 100}%`, objectives, ...shares, measurements.toFixed(1));
        check(gain >= TARGET_SHARE * attainable, `${TARGET_SHARE} of the attainable gain`);
        check(gain > Math.max(everything, champion), "more than both controls");
        check(mostMeasurements <= MEASUREMENTS_PER_CALL, `${MEASUREMENTS_PER_CALL} measurements a call`);
      }
    }
  }
}

/** A small library's time lies in a function or two, so its edits mostly change the same lines. */
async function crowded(): Promise<void> {
  header("Calls", "Places", "Noise", "One agent at a time", "Two at once", "Four at once", "Champion");
  for (const [calls, places] of [12, 24].flatMap((calls) => [1, 2, 24].map((places) => [calls, places]))) {
    for (const noise of [0.03, 0.08]) {
      const setting = { calls, noise, objectives: 1, isTangled: true, drift: "steady", places } as const;
      const chain = await meansOf({ ...setting, agentsAtOnce: 1 });
      const pair = await meansOf({ ...setting, agentsAtOnce: 2 });
      const team = await meansOf(setting);
      const gains = [chain.gain, pair.gain, team.gain, championOf(setting)];
      row(calls, places, `${noise * 100}%`, ...gains.map((gain) => `${(100 * (1 - Math.exp(-gain))).toFixed(1)}%`));
      check(chain.gain > Math.max(pair.gain, team.gain), "more from one agent at a time");
    }
  }
}

async function drifting(name: string, gainUnder: (drift) => Promise<number>): Promise<void> {
  const under: number[] = [];
  for (const drift of Object.keys(DRIFTS)) under.push(await gainUnder(drift));
  const shares = under.slice(1).map((gain) => gain / under[0]);
  row(name, ...shares.map((share) => share.toFixed(2)));
  check(Math.min(...shares) >= TARGET_SHARE, `${TARGET_SHARE} of the steady gain`);
}

async function main(): Promise<void> {
  console.log(`Means of ${seeds.length} seeds.`);
  if (!part || part === "gains") await gains();
  if (!part || part === "crowded") await crowded();
  if (part !== "gains" && part !== "crowded") header("Search", "Trend", "Step", "Swell");
  for (const noise of [0.02, 0.05]) {
    for (const calls of !part || part === "drift" ? [16, 48] : []) {
      const gainUnder = async (drift) => (await meansOf({ calls, noise, objectives: 1, isTangled: true, drift })).gain;
      await drifting(`${calls} calls, ${noise * 100}% noise`, gainUnder);
    }
    if (part && part !== "genes") continue;
    await drifting(`${GENE_JOBS} jobs of genes, ${noise * 100}% noise`, async (drift) =>
      mean((await overSeeds((seed) => runGenes(seed, noise, drift, GENE_JOBS))).map(({ share }) => share)),
    );
  }
}

main();
