// How often verify is wrong, and what measuring again gains in a search. All noise is synthetic and seeded.
// Usage: npm run bench:verify [-- VERIFICATIONS [SEARCHES [FIRST_SEED]]]
import { mean } from "../../src/search/arrays";
import { deviationOf } from "../../src/search/statistics/spread";
import { compareSearches, SEARCHES } from "./verify/remeasuring";
import { claimsGain, MACHINES, simulateVerify } from "./verify/verdicts";

const MAX_FALSE_CLAIMS = 0.05;
const MIN_CONFIRMED = 0.9;
/** As large as a typical step of the search, and well above it. */
const SEARCH_NOISES = [0.02, 0.05];

const [verifications = 1000, searches = 50, firstSeed = 0] = process.argv.slice(2).map(Number);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

async function overSeeds(count, run) {
  const results = [];
  for (let seed = firstSeed; seed < firstSeed + count; seed++) results.push(await run(seed));
  return results;
}

function report(line, isMet) {
  console.log(`  ${line}${isMet ? "" : "  MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

async function benchVerdicts() {
  console.log(`verify, ${verifications} experiments in each line and column:`);
  for (const machine of Object.keys(MACHINES)) {
    for (const [candidates, objectives] of [
      [1, 1],
      [5, 2],
    ]) {
      const run = (gain) =>
        overSeeds(verifications, (seed) => simulateVerify({ seed, machine, candidates, objectives, gain }));
      const [idle, gaining] = [await run(0), await run(0.05)];
      const claimed = mean(idle.map((results) => Number(results.some(claimsGain))));
      const confirmed = mean(gaining.map(([first]) => Number(first.verdict === "improved")));
      const rounds = mean(gaining.map(([first]) => first.rounds));
      report(
        `${machine.padEnd(17)} ${candidates} x ${objectives}: a gain claimed in pure noise ${percent(claimed)}, ` +
          `a 5% gain confirmed ${percent(confirmed)} in ${rounds.toFixed(1)} rounds`,
        claimed <= MAX_FALSE_CLAIMS && confirmed >= MIN_CONFIRMED,
      );
    }
  }
}

function describeSearches(pairs) {
  const average = (side, field) => mean(pairs.map((pair) => pair[side][field])).toFixed(2);
  const gains = pairs.map(({ again, once }) => again.trueValue - once.trueValue);
  const error = deviationOf(gains, 0) / Math.sqrt(gains.length);
  const text =
    `measuring again ${average("again", "trueValue")}, once ${average("once", "trueValue")}, ` +
    `difference ${mean(gains).toFixed(2)} (standard error ${error.toFixed(2)}), ` +
    `evaluations ${average("again", "evaluations")} and ${average("once", "evaluations")}`;
  return { text, gain: mean(gains) };
}

async function benchRemeasuring() {
  console.log(`The final elite's true value, where the root's is 100, ${searches} experiments in each line:`);
  const all = [];
  for (const noise of SEARCH_NOISES) {
    for (const name of Object.keys(SEARCHES)) {
      for (const machine of Object.keys(MACHINES)) {
        const pairs = await overSeeds(searches, (seed) => compareSearches(name, { machine, noise, seed }));
        console.log(`  ${`${percent(noise)}, ${name}, ${machine}:`.padEnd(42)}${describeSearches(pairs).text}`);
        all.push(...pairs);
      }
    }
  }
  const { text, gain } = describeSearches(all);
  report(`${`all ${all.length}:`.padEnd(42)}${text}`, gain > 0);
}

benchVerdicts().then(benchRemeasuring);
