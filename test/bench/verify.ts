// How often verify is wrong. All noise is synthetic and seeded.
// Usage: npm run bench:verify [-- TRIALS [FIRST_SEED]]
import { mean } from "../../src/search/arrays";
import { claimsGain, MACHINES, simulateFlaky, simulateVerify } from "./verify/verdicts";

const MAX_FALSE_CLAIMS = 0.05;
const MIN_CONFIRMED = 0.9;

const [verifications = 1000, firstSeed = 0] = process.argv.slice(2).map(Number);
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
      const claimed = mean(idle.map(({ results }) => Number(results.some(claimsGain))));
      const confirmed = mean(gaining.map(({ results: [first] }) => Number(first.verdict === "improved")));
      const rounds = mean(gaining.map(({ results: [first] }) => first.rounds));
      const spent = mean(gaining.map(({ measurements }) => measurements));
      report(
        `${machine.padEnd(17)} ${candidates} x ${objectives}: a gain claimed in pure noise ${percent(claimed)}, ` +
          `a 5% gain confirmed ${percent(confirmed)} in ${rounds.toFixed(1)} rounds, ${spent.toFixed(0)} measurements in all`,
        claimed <= MAX_FALSE_CLAIMS && confirmed >= MIN_CONFIRMED,
      );
    }
  }
}

async function benchFlaky() {
  const results = await overSeeds(verifications, simulateFlaky);
  const found = mean(results.map(({ verdict }) => Number(verdict === "trade-off")));
  report(`a pass rate that falls from 100% to 70% beside a gain is found in ${percent(found)}`, found >= MIN_CONFIRMED);
}

benchVerdicts().then(benchFlaky);
